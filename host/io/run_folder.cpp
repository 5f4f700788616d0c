#include "host/io/run_folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/csv.hpp"
#include "host/io/particles/gsd.hpp"
#include "host/io/particles/xyz.hpp"
#include "host/io/pedigree.hpp"
#include "host/io/quoting.hpp"
#include "host/io/scene_file.hpp"
#include "host/io/stats_file.hpp"
#include "host/io/sweep_files.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScene = "scene.toml";
constexpr const char* kStats = "stats.csv";
constexpr const char* kXyz = "dump.xyz";
constexpr const char* kGsd = "dump.gsd";
constexpr const char* kPhylogeny = "phylogeny.csv";
constexpr const char* kAgentDumps[] = {"dump.csv", "dump-predators.csv"};
constexpr const char* kTablesByStep[] = {kAgentDumps[0], kAgentDumps[1], kCladesFile};
constexpr const char* kOutputs[] = {kScene,         kStats,      kXyz,
                                    kGsd,           kPhylogeny,  kAgentDumps[0],
                                    kAgentDumps[1], kCladesFile, "state.ckpt"};
constexpr int kAppend = O_WRONLY | O_CREAT | O_APPEND;

constexpr std::string_view kCannotRepeat =
    "# This run depends on an older checkpoint, or on a program's arrays or edits";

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

/// The run that wrote a scene.toml; empty if a person did.
std::string run_named_in(std::string_view scene) {
  for (const std::string_view line : split(scene, '\n')) {
    const auto words = words_of(line);
    if (words.size() == 3 && words[0] == "#" && words[1] == "run" && words[2].size() == 16)
      return std::string(words[2]);
  }
  return "";
}

/// The lines of comment that a person has added.
std::string notes_in(std::string_view scene) {
  std::string notes;
  for (const std::string_view line : split(scene, '\n')) {
    const bool is_ours = !run_named_in(line).empty() || line.starts_with(kCannotRepeat);
    if (trim(line).starts_with('#') && !is_ours) notes.append(line).push_back('\n');
  }
  return notes;
}

bool is_same_file(const Path& one, const Path& other) {
  std::error_code ignored;
  return fs::equivalent(one, other, ignored);
}

bool is_output(const std::string& name) {
  return std::ranges::count(kOutputs, name) > 0 ||
         (name.starts_with("state-") && name.ends_with(".ckpt"));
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

RunFolder::RunFolder(Path folder, const RunStart& run, RecordOptions options)
    : folder_(std::move(folder)), id_(run.id), options_(options) {
  lock_folder(folder_, lock_);
  const std::string scene = has(kScene) ? read_text(folder_ / kScene) : "";
  const Holding held = holding(run);
  if (has(kScene) && run_named_in(scene).empty()) {
    throw InputError(fmt::format(
        "'{}' was not written by a run, and would be replaced; rename it, or choose another --out",
        (folder_ / kScene).string()));
  }
  for (const Path& input : run.inputs) {
    const Path real = fs::weakly_canonical(input);
    if (!is_same_file(real.parent_path(), folder_) || !is_output(real.filename())) continue;
    throw InputError(fmt::format(
        "this run reads '{}', and would replace it; copy it elsewhere, or choose another --out",
        input.string()));
  }
  if (held > Holding::kItsPast && !options_.force) refuse(held, run);

  if (held == Holding::kAnotherRun) {
    remove_output(run);
    fs::remove(folder_ / kScene);
  } else {
    drop_from(run.step);
  }
  remove_leftovers();
  write_scene(run);
  stats_.emplace(folder_ / kStats, kAppend);
}

void RunFolder::write_scene(const RunStart& run) {
  const std::string scene = has(kScene) ? read_text(folder_ / kScene) : "";
  const std::string caveat =
      run.provenance.start ? ""
                           : fmt::format("{}, so this scene does not repeat it.\n", kCannotRepeat);
  write_file(folder_ / kScene, fmt::format("# run {}\n{}{}{}", id_, caveat, notes_in(scene),
                                           format_scene(run.scene)));
}

bool RunFolder::has(const char* name) const { return fs::exists(folder_ / name); }

RunFolder::Holding RunFolder::holding(const RunStart& run) const {
  if (std::ranges::none_of(kOutputs, [&](const char* name) { return has(name); }))
    return Holding::kNothing;
  if (run.checkpoint.empty()) return Holding::kAnotherRun;
  if (is_same_file(run.checkpoint, checkpoint_path()))
    return run.forked ? Holding::kAnotherRun : Holding::kItsPast;
  std::optional<Checkpoint> latest;
  try {
    latest = read_checkpoint(checkpoint_path(), run.room);
  } catch (const InputError&) {
    // It is missing or damaged, and a kept checkpoint is the way to go on.
    const bool ours = has(kScene) && run_named_in(read_text(folder_ / kScene)) == id_;
    return ours ? Holding::kItsPast : Holding::kAnotherRun;
  }
  if (latest->run != id_) return Holding::kAnotherRun;
  const uint64_t step = latest->snapshot.clock.step;
  const Provenance theirs = Provenance::of(latest->snapshot).value_or(Provenance{});
  if (step <= run.step && run.provenance.continues(theirs, step)) return Holding::kItsPast;
  return step >= run.step && theirs.continues(run.provenance, run.step) ? Holding::kItsFuture
                                                                        : Holding::kAnotherRun;
}

void RunFolder::refuse(Holding held, const RunStart& run) const {
  const bool can_continue = has("state.ckpt") && !is_same_file(run.checkpoint, checkpoint_path());
  const std::string advice =
      fmt::format("continue it with `biotope run {} --out {}`, ",
                  shell_word(checkpoint_path().string()), shell_word(folder_.string()));
  throw InputError(fmt::format(
      "'{}' holds {}; {}choose another --out, or replace it with --force", folder_.string(),
      held == Holding::kItsFuture ? fmt::format("what this run did after step {}", run.step)
                                  : "another run",
      can_continue ? advice : ""));
}

void RunFolder::drop_from(uint64_t step) {
  // Everything is read, and so may be refused, before anything is cut.
  const EarlierStats stats =
      has(kStats) ? EarlierStats::before(folder_ / kStats, step) : EarlierStats{};
  const uint64_t xyz_length = has(kXyz) ? xyz_length_before(folder_ / kXyz, step) : 0;
  if (has(kGsd) && !gsd_.emplace(folder_ / kGsd).drop_from(step)) {
    gsd_.reset();
    fs::remove(folder_ / kGsd);
  }
  if (has(kXyz)) File(folder_ / kXyz, kAppend).truncate(xyz_length);
  for (const char* name : kTablesByStep) {
    if (has(name)) File(folder_ / name, kAppend).truncate(csv_length_before(folder_ / name, step));
  }
  if (has(kStats) && read_file(folder_ / kStats).starts_with(stats.text)) {
    File(folder_ / kStats, kAppend).truncate(stats.text.size());
  } else if (has(kStats)) {
    write_file(folder_ / kStats, stats.text);
  }
  columns_ = stats.columns;
  has_header_ = !columns_.empty();
  if (!options_.force) return;
  for (const auto& [its_step, path] : numbered_checkpoints(folder_)) {
    if (its_step > step) fs::remove(path);
  }
}

void RunFolder::remove_output(const RunStart& run) {
  // The latest checkpoint stays until the new one replaces it: the run may be starting from it.
  for (const char* name : {kStats, kXyz, kGsd, kPhylogeny}) fs::remove(folder_ / name);
  for (const char* name : kTablesByStep) fs::remove(folder_ / name);
  for (const auto& [step, path] : numbered_checkpoints(folder_)) {
    const bool is_source = !run.checkpoint.empty() &&
                           fs::weakly_canonical(run.checkpoint) == fs::weakly_canonical(path);
    if (!is_source) fs::remove(path);
  }
}

void RunFolder::remove_leftovers() {
  for (const auto& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename().string();
    const auto names_it = [&](const char* output) { return name.starts_with(output); };
    if (Replacement::is_leftover(name) && std::ranges::any_of(kOutputs, names_it))
      fs::remove(entry);
  }
}

void RunFolder::log(const World& world, const Metrics& metrics) {
  const std::string header = has_header_ ? "" : stats_header(metrics);
  append_whole(*stats_, [&] {
    stats_->write(header + stats_row(world.step(), world.time(), metrics, columns_));
  });
  has_header_ = true;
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

void RunFolder::append(const char* name, uint64_t step, const TableData& table) {
  File& file = tables_.try_emplace(name, folder_ / name, kAppend).first->second;
  append_whole(file, [&] { append_csv(file, step, table); });
}

void RunFolder::dump_agents(uint64_t step, const std::vector<TableData>& groups) {
  for (size_t i = 0; i < groups.size(); ++i)
    append(std::to_array(kAgentDumps).at(i), step, groups[i]);
}

void RunFolder::log_clades(uint64_t step, const TableData& clades) {
  append(kCladesFile, step, clades);
}

void RunFolder::save(const Snapshot& snapshot) {
  // First, so that no checkpoint on disk is ever ahead of the rows and frames before it.
  stats_->sync();
  if (xyz_) xyz_->sync();
  if (gsd_) gsd_->sync();
  for (auto& [name, file] : tables_) file.sync();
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

std::optional<Scene> recorded_scene(const Path& checkpoint, const std::string& id) {
  const Path path = checkpoint.parent_path() / kScene;
  if (!fs::is_regular_file(path)) return std::nullopt;
  const std::string text = read_text(path);
  if (run_named_in(text) != id) return std::nullopt;
  return parse_scene(text, path);
}

void refuse_to_overwrite_run(const Path& path) {
  std::error_code ignored;
  const Path real = fs::weakly_canonical(fs::absolute(path), ignored);
  const Path folder = real.parent_path();
  const std::string name = real.filename();
  const bool of_run = is_output(name) && fs::exists(folder / kScene, ignored) &&
                      fs::exists(folder / "state.ckpt", ignored);
  const bool of_sweep = (name == kSweepResults || name == "source.toml" || name == "source.ckpt") &&
                        fs::exists(folder / "sweep.json", ignored);
  if (!of_run && !of_sweep) return;
  throw InputError(fmt::format("'{}' belongs to the {} in that folder; choose another name",
                               path.string(), of_run ? "run" : "sweep"));
}

}  // namespace biotope
