#include "host/io/run_folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <fstream>
#include <map>

#include <fmt/format.h>

#include "host/io/checkpoint.hpp"
#include "host/io/csv.hpp"
#include "host/io/csv_table.hpp"
#include "host/io/gsd.hpp"
#include "host/io/pedigree.hpp"
#include "host/io/quoting.hpp"
#include "host/io/scene_file.hpp"
#include "host/io/xyz.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace biotope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScene = "scene.toml";
constexpr const char* kStats = "stats.csv";
constexpr const char* kXyz = "dump.xyz";
constexpr const char* kGsd = "dump.gsd";
constexpr const char* kPhylogeny = "phylogeny.csv";
constexpr const char* kOutputs[] = {kScene, kStats, kXyz, kGsd, kPhylogeny, "state.ckpt"};
constexpr int kAppend = O_WRONLY | O_CREAT | O_APPEND;

std::string id_line(const std::string& id) { return fmt::format("# run {}\n", id); }

std::map<uint64_t, Path> numbered_checkpoints(const Path& folder) {
  constexpr std::string_view kPrefix = "state-";
  std::map<uint64_t, Path> found;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string stem = entry.path().stem().string();
    if (entry.path().extension() != ".ckpt" || !stem.starts_with(kPrefix)) continue;
    if (const auto step = parse_number<uint64_t>(stem.substr(kPrefix.size()))) {
      found[*step] = entry.path();
    }
  }
  return found;
}

/// The bytes of stats.csv up to its first row at or after `step`, or up to a torn line.
uint64_t stats_length_before(const Path& path, uint64_t step) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  std::getline(file, line);
  uint64_t read = line.size() + 1;
  uint64_t kept = 0;
  while (std::getline(file, line) && !file.eof()) {
    if (parse_number<uint64_t>(split(line, ',').front()).value_or(step) >= step) break;
    read += line.size() + 1;
    kept = read;
  }
  if (file.bad()) throw RunError(fmt::format("cannot read '{}'", path.string()));
  return kept;
}

std::vector<std::string> stats_columns(const Path& path) {
  std::string header;
  std::getline(std::ifstream(path, std::ios::binary), header);
  std::string_view rest = header;
  size_t line = 1;
  return take_record(rest, ',', line);
}

/// Appends all of a record or, if the disk fills, none of it.
template <class Write>
void append_whole(File& file, const Write& write) {
  const uint64_t size = file.size();
  try {
    write();
  } catch (const RunError&) {
    if (file.size() != size) file.truncate(size);
    throw;
  }
}

}  // namespace

RunFolder::RunFolder(Path folder, std::string id, const Scene& scene, uint64_t start,
                     RunFolderOptions options)
    : folder_(std::move(folder)), id_(std::move(id)), options_(std::move(options)) {
  lock_folder(folder_, lock_);
  Scene recorded = scene;
  if (claim(start)) {
    // Its values stay those of the start, and not what a schedule has made of them since.
    const Scene first = parse_scene(read_text(folder_ / kScene), folder_ / kScene);
    for (const auto& [key, setting] : first.settings) {
      if (!options_.changes.contains(key)) recorded.settings[key] = setting;
    }
  }
  write_file(folder_ / kScene, id_line(id_) + format_scene(recorded));
  stats_.emplace(folder_ / kStats, kAppend);
  if (has_stats()) columns_ = stats_columns(folder_ / kStats);
}

bool RunFolder::claim(uint64_t start) {
  const auto present = [&](const char* name) { return fs::exists(folder_ / name); };
  const bool ours =
      options_.resuming && present(kScene) && read_text(folder_ / kScene).starts_with(id_line(id_));
  if (ours) {
    if (present(kGsd) && !gsd_.emplace(folder_ / kGsd).drop_from(start)) {
      gsd_.reset();
      fs::remove(folder_ / kGsd);
    }
    if (present(kStats)) {
      File(folder_ / kStats, kAppend).truncate(stats_length_before(folder_ / kStats, start));
    }
    if (present(kXyz)) {
      File(folder_ / kXyz, kAppend).truncate(xyz_length_before(folder_ / kXyz, start));
    }
  } else if (options_.force) {
    remove_output();
  } else if (std::ranges::any_of(kOutputs, present)) {
    throw InputError(fmt::format(
        "'{0}' holds another run; continue it with `biotope run {1} --out {2}`, choose another "
        "--out, or replace it with --force",
        folder_.string(), shell_word(checkpoint_path().string()), shell_word(folder_.string())));
  }
  for (const auto& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename().string();
    const auto names_it = [&](const char* output) { return name.starts_with(output); };
    if (Replacement::is_leftover(name) && std::ranges::any_of(kOutputs, names_it))
      fs::remove(entry);
  }
  return ours;
}

void RunFolder::remove_output() {
  // The latest checkpoint stays until the new one replaces it: the run may be starting from it.
  for (const char* name : {kStats, kXyz, kGsd, kPhylogeny}) fs::remove(folder_ / name);
  for (const auto& [step, path] : numbered_checkpoints(folder_)) fs::remove(path);
}

void RunFolder::log(const World& world, const Metrics& metrics) {
  Metrics logged = metrics;
  if (!columns_.empty()) {
    std::erase_if(logged,
                  [&](const Metric& one) { return std::ranges::count(columns_, one.name) == 0; });
  }
  const std::string header = has_stats() ? "" : stats_header(logged);
  append_whole(*stats_,
               [&] { stats_->write(header + stats_row(world.step(), world.time(), logged)); });
}

void RunFolder::dump(const Snapshot& snapshot, DumpFormat format) {
  if (format == DumpFormat::kGsd) {
    if (gsd_) return gsd_->append(gsd_frame(snapshot));
    write_gsd(folder_ / kGsd, snapshot);
    gsd_.emplace(folder_ / kGsd);
    return;
  }
  if (!xyz_) xyz_.emplace(folder_ / kXyz, kAppend);
  append_whole(*xyz_,
               [&] { write_xyz(snapshot, [&](std::string_view text) { xyz_->write(text); }); });
}

void RunFolder::save(const Snapshot& snapshot) {
  // First, so that no checkpoint on disk is ever ahead of the rows and frames before it.
  stats_->sync();
  if (xyz_) xyz_->sync();
  if (gsd_) gsd_->sync();
  write_checkpoint(checkpoint_path(), snapshot, id_);
  if (const TableData* pedigree = snapshot.find(Pedigree::kTable)) {
    write_phylogeny(folder_ / kPhylogeny, *pedigree);
  }
  if (options_.keep_checkpoints > 0) keep_numbered_copy(snapshot.clock.step);
}

void RunFolder::keep_numbered_copy(uint64_t step) {
  const Path copy = folder_ / fmt::format("state-{:09}.ckpt", step);
  fs::remove(copy);
  std::error_code no_links;
  fs::create_hard_link(checkpoint_path(), copy, no_links);
  if (no_links) write_file(copy, read_file(checkpoint_path()));

  auto kept = numbered_checkpoints(folder_);
  kept.erase(kept.upper_bound(step), kept.end());
  for (; kept.size() > options_.keep_checkpoints; kept.erase(kept.begin())) {
    fs::remove(kept.begin()->second);
  }
}

}  // namespace biotope
