#include "host/lib/run.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/cpu/host_memory.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "host/io/run_folder.hpp"
#include "host/io/scene_file.hpp"
#include "host/lib/particle_arrays.hpp"
#include "host/lib/scene_inputs.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

namespace fs = std::filesystem;

Origin open_checkpoint(const Path& path) {
  Checkpoint checkpoint = read_checkpoint(path, static_cast<double>(free_host_bytes()));
  checkpoint.snapshot.scene = resolve(checkpoint.snapshot.scene).scene();
  return {std::move(checkpoint.snapshot), path, checkpoint.run};
}

Provenance provenance_of(const Origin& origin) {
  if (auto stored = Provenance::of(origin.start)) return *stored;
  // Version 0.1 stored none, but its folder's scene.toml is how it began.
  std::optional<Scene> start = recorded_scene(origin.checkpoint, origin.run_id);
  const bool scripted = start && start->settings.contains("script") &&
                        !to_text(start->settings["script"].value).empty();
  return {scripted ? std::nullopt : std::move(start), ""};
}

/// The script that does at `step` what resuming with other values does.
std::string script_of_changes(const Scene& before, const Scene& after, uint64_t step,
                              bool reschedules) {
  SettingMap changes = after.settings;
  std::erase_if(changes, [&](const auto& entry) {
    const auto old = before.settings.find(entry.first);
    return is_outside_world(entry.first) ||
           (old != before.settings.end() && old->second.value == entry.second.value);
  });
  if (after.seed != before.seed) changes["seed"] = {std::to_string(after.seed)};
  if (reschedules) overlay(Schedule(after).changes_at(step), changes);
  return changes.empty() ? "" : format_action({step, changes}, {});
}

Run resume(Device& device, Origin origin, const Source& source) {
  Snapshot& snapshot = origin.start;
  Scene scene = retuned(snapshot.scene, source.changes);
  scene.seed = source.seed.value_or(scene.seed);

  Run run{nullptr, origin.run_id, true};
  try {
    run.world = build_world(device, snapshot);
    run.provenance = provenance_of(origin);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin.checkpoint, error.what()));
  }
  run.checkpoint = origin.checkpoint;
  run.first_step = snapshot.clock.step;
  run.forked = scene.seed != snapshot.scene.seed;
  if (run.forked || !source.changes.empty()) run.world->retune(scene);
  const bool reschedules = std::ranges::any_of(
      source.changes, [](const auto& change) { return change.first.starts_with("schedule."); });
  Provenance provenance = run.provenance;
  provenance.history += script_of_changes(snapshot.scene, scene, snapshot.clock.step, reschedules);
  snapshot.scene = scene;
  if (run.forked) run.run_id = run_id(snapshot);
  run.timeline =
      std::make_unique<Timeline>(*run.world, snapshot, std::move(provenance), reschedules);
  run.start = source.replayable ? std::move(snapshot) : Snapshot{scene};
  return run;
}

}  // namespace

void Source::set(const std::string& assignment) {
  auto [key, setting] = parse_assignment(assignment);
  if (key == "world") throw InputError("--set cannot change the world; start from another scene");
  if (key == "seed") {
    seed = parse_seed(trim(assignment.substr(assignment.find('=') + 1)), "--set");
  } else {
    changes.insert_or_assign(key, std::move(setting));
  }
}

Origin open_origin(const std::string& name) {
  if (auto scene = built_in_scene(name)) return {{std::move(*scene)}};
  std::error_code ignored;
  const Path path = name;
  if (fs::is_directory(path / "runs", ignored) && !fs::exists(path / "state.ckpt", ignored)) {
    throw InputError(fmt::format("'{}' holds a sweep; name one of its runs, such as '{}'", name,
                                 (path / "runs" / "0000").string()));
  }
  if (fs::is_directory(path, ignored)) return open_checkpoint(path / "state.ckpt");
  if (is_checkpoint(path)) return open_checkpoint(path);
  if (!path.has_extension() && !fs::exists(path, ignored)) {
    throw InputError(fmt::format("there is no scene or file '{}'{} (`biotope scenes` lists them)",
                                 name, suggestion(name, built_in_scene_names())));
  }
  if (extension_of(path) == ".xyz" || extension_of(path) == ".data") {
    throw InputError(
        fmt::format("'{0}' is not a scene; start from it with `plasma --from {0}`", name));
  }
  return {{read_scene_file(path)}};
}

Scene planned_scene(const Origin& origin, const SettingMap& changes) {
  Scene scene = origin.start.scene;
  if (!origin.checkpoint.empty()) return retuned(scene, changes);
  std::vector<std::string> notices;
  complete_scene(scene, changes, notices);
  return resolve(scene).scene();
}

Run start_run(Device& device, Scene scene, const SettingMap& changes,
              const std::optional<ParticleArrays>& particles) {
  SetUp context;
  std::optional<Snapshot> imported;
  if (particles) imported = import_arrays(*particles, changes, scene);
  if (auto from_file = complete_scene(scene, changes, context.notices))
    imported = std::move(from_file);
  context.imported = imported ? &*imported : nullptr;
  context.room = static_cast<double>(std::min(device.free_bytes(), free_host_bytes()));
  context.for_gpu = device.backend() == "cuda";
  const Snapshot start = world_type(scene.world).set_up(resolve(scene).scene(), context);
  Run run{build_world(device, start), run_id(start), false, std::move(context.notices)};
  run.provenance.start = start.scene;
  // With these, a checkpoint would depend on how long its first command was to run, and what that
  // logged.
  std::erase_if(run.provenance.start->settings, [](const auto& entry) {
    return is_outside_world(entry.first) || entry.first == "script";
  });
  if (particles) run.provenance.start.reset();  // No scene holds the arrays.
  run.timeline = std::make_unique<Timeline>(*run.world, start, run.provenance, true);
  run.start = {start.scene};
  for (const auto& [key, path] : input_files(start.scene, changes)) run.inputs.push_back(path);
  return run;
}

Run resume_run(Device& device, Origin origin) {
  return resume(device, std::move(origin), {.name = "", .replayable = true});
}

Run rebuild_run(const Run& run, Snapshot edited) {
  Provenance provenance = Provenance::of(edited).value_or(Provenance{});
  provenance.start.reset();
  provenance.history += fmt::format("{} columns {}\n", edited.clock.step, digest(edited));
  edited.table(Provenance::kTable) = provenance.table();
  Run rebuilt =
      resume(run.world->device(), {std::move(edited), "the edit is refused", run.run_id}, {});
  rebuilt.world->refresh();
  rebuilt.checkpoint = run.checkpoint;
  return rebuilt;
}

Run start_run(Device& device, const Source& source) {
  const bool blank = source.particles && source.name == "particles";
  Origin origin = blank ? Origin{{Scene{.world = source.name}}} : open_origin(source.name);
  if (source.particles && !origin.checkpoint.empty())
    throw InputError("a checkpoint has particles of its own; start from a scene, or edit them");
  if (!origin.checkpoint.empty()) return resume(device, std::move(origin), source);
  Scene& scene = origin.start.scene;
  scene.seed = source.seed.value_or(scene.seed);
  return start_run(device, std::move(scene), source.changes, source.particles);
}

Path rescue_path(const Run& run) {
  return fmt::format("{}-{}-{}.ckpt", run.world->scene().world, run.run_id.substr(0, 6),
                     run.world->step());
}

}  // namespace biotope
