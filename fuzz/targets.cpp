#include "fuzz/targets.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "fuzz/damage.hpp"
#include "fuzz/exercise.hpp"
#include "fuzz/specimens.hpp"
#include "host/cpu/backend.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/formats.hpp"
#include "host/io/particles/molecule_file.hpp"
#include "host/io/scene_file.hpp"
#include "host/io/script.hpp"
#include "sim/engine/text.hpp"

namespace biotope::fuzz {
namespace {

using Seeds = std::vector<std::string>;

constexpr std::string_view kSet = "\n--set ";
constexpr size_t kMostChanges = 4;

/// What the product says of bad input, or of a run that fails.
template <class Work>
std::string refusal_in(const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  } catch (const RunError& error) {
    return error.what();
  }
  return "";
}

void run_scene(const Scene& scene, const SettingMap& changes, const Path& folder) {
  CpuBackend device(1);
  exercise_and_reopen(start_run(device, scene, changes), folder);
}

void run_from(const Scene& scene, const Path& file, std::string_view input) {
  write_file(file, input);
  run_scene(scene, {{"from", {file.string()}}}, file.parent_path());
}

void run_checkpoint(const Path& path) {
  refusal_in([&] { export_all(open_origin(path).start); });
  CpuBackend device(1);
  exercise(start_run(device, Source{path}));
}

/// With room for any seed, and a reach that fits the box of any.
Scene empty_box() { return {"particles", 1, {{"capacity", {int64_t{300}}}, {"range", {1.0}}}}; }

Seeds exports(const std::string& world, const Path& file, const std::string& table = "") {
  Seeds seeds;
  for (const Specimen& one : specimens()) {
    // Only an Ewald sum takes a box as small as such a specimen's.
    if (one.scene.world != world || one.state.find("ewald") != nullptr) continue;
    export_file(file, one.state, {.table = table});
    seeds.push_back(read_file(file));
  }
  return seeds;
}

// Scenes: TOML, and then lines of "--set KEY=VALUE".

Seeds scene_seeds(const Path& /*folder*/) {
  Seeds seeds;
  for (const Specimen& one : specimens()) {
    seeds.push_back(format_scene(one.scene));
    seeds.push_back(fmt::format("{}{}seed=5", format_scene(one.state.scene), kSet));
  }
  seeds.push_back(fmt::format(
      "{0}{1}schedule.a.key=dt{1}schedule.a.until=9{1}schedule.a.every=1{1}schedule.a.to=.001",
      format_scene(specimen("storm").scene), kSet));
  return seeds;
}

/// Keeps the fuzzer from wandering about the machine.
void refuse_paths(const SettingMap& settings) {
  for (const auto& [key, setting] : settings) {
    const bool names_file = key == "from" || key.ends_with(".file") || key.ends_with(".table");
    if (names_file && to_text(setting.value).find('/') != std::string::npos) {
      throw InputError("the fuzzer may not name a path");
    }
  }
}

void run_scene_text(std::string_view input, const Path& folder) {
  const size_t end = std::min(input.find(kSet), input.size());
  write_file(folder / "input.toml", input.substr(0, end));
  const Scene scene = parse_scene(read_text(folder / "input.toml"), "input.toml");
  Source source;
  for (const std::string_view line : split(input.substr(end), '\n')) {
    if (line.size() >= kSet.size()) source.set(std::string(line.substr(kSet.size() - 1)));
  }
  refuse_paths(scene.settings);
  refuse_paths(source.changes);
  run_scene(scene, source.changes, folder);
}

// These begin with a byte that picks a specimen.

Seeds one_for_each_specimen(const Path& /*folder*/) {
  Seeds seeds;
  for (size_t k = 0; k < specimens().size(); ++k) seeds.emplace_back(1, static_cast<char>(k));
  return seeds;
}

void run_extremes(std::string_view input, const Path& folder) {
  Choices choices(input);
  const Specimen& one = choices.one_of(specimens());
  Source source;
  for (size_t k = 0; k < kMostChanges && choices.any_left(); ++k) {
    source.set(draw_assignment(one.scene, choices));
  }
  write_file(folder / "input.txt", one.name + ' ' + format_settings(source.changes));
  refuse_paths(source.changes);
  run_scene(one.scene, source.changes, folder);
}

void run_damaged(std::string_view input, const Path& folder, bool with_scene) {
  Choices choices(input);
  const Specimen& one = choices.one_of(specimens());
  Snapshot state = one.state;
  if (with_scene && choices.any_left()) {
    const auto [key, setting] = parse_assignment(draw_assignment(one.state.scene, choices));
    state.scene.settings[key] = setting;
  }
  for (size_t k = 0; k < kMostChanges && choices.any_left(); ++k) damage(state, choices);
  write_checkpoint(folder / "input.ckpt", state, "fuzz");
  run_checkpoint(folder / "input.ckpt");
}

Seeds script_seeds(const Path& folder) {
  Seeds seeds = one_for_each_specimen(folder);
  for (size_t k = 0; k < seeds.size(); ++k) {
    const Specimen& one = specimens()[k];
    const auto add = [&](uint64_t step, Edit edit) {
      edit.at = {2, 3, 0};
      edit.subject = {one.table, 1};
      seeds[k] += format_action({step, edit}, one.brushes);
    };
    seeds[k] += format_action({0, SettingMap{{"log_every", {int64_t{5}}}}}, {});
    if (one.brushes.empty()) continue;
    const auto last = static_cast<uint32_t>(one.brushes.size() - 1);
    add(0, {.kind = Edit::Kind::kBrush, .radius = 2, .brush = last, .amount = 3, .serial = 1});
    if (one.scene.world != "ecosystem") add(1, {.kind = Edit::Kind::kMove});
    add(1, {.kind = Edit::Kind::kRemove, .whole = one.state.find("reactions") != nullptr});
    if (one.state.find("reactions") != nullptr) add(1, {.kind = Edit::Kind::kBond, .other = 2});
    if (one.scene.world == "particles")
      add(1, {.kind = Edit::Kind::kStir, .radius = 3, .speed = 1e-4F});
    add(2, {.kind = Edit::Kind::kErase, .radius = 1.5});
  }
  return seeds;
}

void run_script(std::string_view input, const Path& folder) {
  if (input.empty()) return;
  Scene scene = Choices(input).one_of(specimens()).scene;
  scene.settings["script"] = {std::string(input.substr(1))};
  write_file(folder / "input.toml", format_scene(scene));
  run_scene(scene, {}, folder);
}

// A checkpoint's own bytes, all but its checksum.

Seeds checkpoint_seeds(const Path& folder) {
  Seeds seeds;
  for (const Specimen& one : specimens()) {
    write_checkpoint(folder / "seed.ckpt", one.state, "fuzz");
    seeds.push_back(read_file(folder / "seed.ckpt"));
    seeds.back().resize(seeds.back().size() - sizeof(uint64_t));
  }
  return seeds;
}

void run_sealed(std::string_view input, const Path& folder) {
  write_file(folder / "input.ckpt", sealed(input));
  run_checkpoint(folder / "input.ckpt");
}

// Molecules and champions.

Seeds molecule_seeds(const Path& /*folder*/) {
  Seeds seeds;
  for (const Specimen& one : specimens()) {
    if (one.state.find("reactions") != nullptr) seeds.push_back(format_molecule(one.state, 0));
  }
  return seeds;
}

/// As a file dropped on the window, and as a scene's molecule, in a chain if it has a link.
void run_molecule(std::string_view input, const Path& folder) {
  const Path file = folder / "input.toml";
  write_file(file, input);
  if (!is_molecule_file(file)) throw InputError("it is no molecule");
  refusal_in([&] {
    CpuBackend device(1);
    exercise(resume_run(device, {with_molecule(specimen("soup").state, file), "soup"}));
  });
  SettingMap changes{
      {"count", {int64_t{100}}}, {"density", {0.004}}, {"molecule.m.file", {file.string()}}};
  if (input.find("link") != std::string_view::npos) changes["molecule.chain.sequence"] = {"m m m"};
  run_scene(empty_box(), changes, folder);
}

Seeds champion_seeds(const Path& folder) {
  Seeds seeds;
  for (const Specimen& one : specimens()) {
    if (one.scene.world != "machines" || one.state.find("map") != nullptr) continue;
    export_file(folder / "seed.toml", one.state, {.generation = 0});
    seeds.push_back(read_file(folder / "seed.toml"));
  }
  return seeds;
}

Seeds pair_table_seeds(const Path& /*folder*/) {
  return {"r,energy,force\n0.5,2,6\n0.75,0.8,3\n1,0,0\n",
          "# UNITS: lj\nSOFT\nN 3 R 0.5 1\n\n1 0.5 2 6\n2 0.75 0.8 3\n3 1 0 0\n"};
}

void run_pair_table(std::string_view input, const Path& folder) {
  write_file(folder / "input.table", input);
  run_scene(empty_box(),
            {{"count", {int64_t{64}}}, {"pair.soft.table", {(folder / "input.table").string()}}},
            folder);
}

constexpr Target kTargets[] = {
    {"xyz", [](const Path& folder) { return exports("particles", folder / "seed.xyz"); },
     [](std::string_view input, const Path& folder) {
       run_from(empty_box(), folder / "input.xyz", input);
     }},
    {"lammps", [](const Path& folder) { return exports("particles", folder / "seed.data"); },
     [](std::string_view input, const Path& folder) {
       run_from(empty_box(), folder / "input.data", input);
     }},
    {"pair-table", pair_table_seeds, run_pair_table},
    {"molecule", molecule_seeds, run_molecule},
    {"champion", champion_seeds,
     [](std::string_view input, const Path& folder) {
       run_from(specimen("machines").scene, folder / "input.toml", input);
     }},
    {"brains",
     [](const Path& folder) {
       export_file(folder / "seed.csv", specimen("foragers").state, {.table = "brains"});
       return Seeds{read_file(folder / "seed.csv")};
     },
     [](std::string_view input, const Path& folder) {
       run_from(specimen("foragers").scene, folder / "input.csv", input);
     }},
    {"scene", scene_seeds, run_scene_text},
    {"extremes", one_for_each_specimen, run_extremes},
    {"script", script_seeds, run_script},
    {"checkpoint", checkpoint_seeds, run_sealed},
    {"tables", one_for_each_specimen,
     [](std::string_view input, const Path& folder) { run_damaged(input, folder, false); }},
    {"mismatch", one_for_each_specimen,
     [](std::string_view input, const Path& folder) { run_damaged(input, folder, true); }}};

}  // namespace

std::string Target::refusal_of(std::string_view input, const Path& folder) const {
  return refusal_in([&] { run(input, folder); });
}

std::span<const Target> targets() { return kTargets; }

}  // namespace biotope::fuzz
