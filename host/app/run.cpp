#include <algorithm>

#include <fmt/format.h>

#include "host/app/commands.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/json_output.hpp"
#include "host/app/runner.hpp"
#include "host/app/scene_inputs.hpp"
#include "host/cpu/host_memory.hpp"
#include "host/io/digest.hpp"
#include "host/io/sweep_files.hpp"
#include "sim/core/error.hpp"

namespace biotope {
namespace {

uint64_t last_step(const RunOptions& options, const World& world) {
  if (!options.until) {
    return world.step() + options.steps.value_or(read_settings<RunSettings>(world.scene()).steps);
  }
  if (*options.until < world.step()) {
    throw InputError(fmt::format("--until {} is in the past: this checkpoint is at step {}",
                                 *options.until, world.step()));
  }
  return *options.until;
}

void check_outputs(const RunOptions& options, const Scene& scene) {
  const auto settings = read_settings<RunSettings>(scene);
  if (settings.dump_every > 0 && scene.world != "particles") {
    throw InputError(fmt::format(
        "dumps are for particles; in the {} world use --checkpoint-every with --keep-checkpoints",
        scene.world));
  }
  if (!options.out.empty()) {
    if (!read_manifest(options.out)) return;
    throw InputError(fmt::format("'{}' holds a sweep; choose another --out", options.out));
  }
  for (const char* key : {"dump_every", "checkpoint_every"}) {
    if (options.source.changes.contains(key) && to_text(scene.settings.at(key).value) != "0") {
      throw InputError(fmt::format("{} needs a folder to write to; add --out DIR", key));
    }
  }
}

RunStart start_of(const Simulation& simulation, const Source& source, uint64_t last) {
  RunStart run{simulation.run_id,
               simulation.world->step(),
               simulation.timeline->whole_run(),
               simulation.provenance,
               static_cast<double>(free_host_bytes()),
               simulation.forked,
               simulation.checkpoint};
  run.scene.settings["steps"] = {static_cast<int64_t>(last)};
  if (simulation.resumed) return run;
  for (const auto& [key, path] : input_files(run.scene, source.changes)) run.inputs.push_back(path);
  return run;
}

std::string format_profile(const std::vector<StageTime>& stages, uint64_t steps) {
  double total = 0;
  for (const StageTime& stage : stages) total += stage.seconds;
  std::vector<std::vector<std::string>> rows{{"stage", "calls", "ms a step", "share"}};
  for (const StageTime& stage : stages) {
    const double per_step = stage.seconds / static_cast<double>(std::max<uint64_t>(steps, 1));
    rows.push_back({stage.name, fmt::format("{}", stage.calls),
                    fmt::format("{:.4f}", 1e3 * per_step),
                    fmt::format("{:.1f}%", total > 0 ? 100 * stage.seconds / total : 0)});
  }
  return '\n' + format_columns(rows);
}

void report_json(const World& world, const RunResult& result, const std::vector<StageTime>& stages,
                 bool profile) {
  Json metrics = Json::object();
  for (const Metric& metric : result.metrics) metrics[metric.name] = json_of(metric.value);
  Json report{{"world", world.scene().world},
              {"backend", world.device().backend()},
              {"device", world.device().name()},
              {"seed", world.scene().seed},
              {"step", world.step()},
              {"seconds", result.seconds},
              {"digest", result.digest},
              {"metrics", metrics}};
  if (profile) report["profile"] = Json::object();
  for (const StageTime& stage : stages) {
    report["profile"][stage.name] = {{"seconds", stage.seconds}, {"calls", stage.calls}};
  }
  print_json(report);
}

void report_text(const World& world, const RunResult& result, uint64_t steps) {
  std::vector<std::vector<std::string>> rows{
      {"world", fmt::format("{}, seed {}", world.scene().world, world.scene().seed)},
      {"device", world.device().name()},
      {"step", fmt::format("{} (time {:.6g})", world.step(), world.time())}};
  if (steps > 0) {
    rows.push_back(
        {"speed", fmt::format("{:.1f} steps a second ({:.2f} s)",
                              static_cast<double>(steps) / result.seconds, result.seconds)});
  }
  rows.push_back({"digest", result.digest});
  for (const Metric& metric : result.metrics) {
    const auto* whole = std::get_if<int64_t>(&metric.value);
    rows.push_back({metric.name, whole != nullptr ? fmt::format("{}", *whole)
                                                  : fmt::format("{:.7g}", metric.number())});
  }
  print_result(format_columns(rows));
}

}  // namespace

int run_command(const RunOptions& options) {
  const OpenedDevice opened = open_device(options.device);
  const Simulation simulation = start_simulation(*opened.device, options.source);
  World& world = *simulation.world;
  check_outputs(options, world.scene());
  if (options.phylogeny) simulation.timeline->follow_descent();
  const uint64_t first = world.step();
  const uint64_t last = last_step(options, world);

  catch_interrupts();
  std::optional<RunFolder> folder;
  if (!options.out.empty()) {
    folder.emplace(options.out, start_of(simulation, options.source, last),
                   RunFolderOptions{options.force, options.keep_checkpoints});
  }
  print_notice(opened.choice);
  print_notices(simulation.notices);

  opened.device->set_profiling(options.profile);
  const RunResult result = run_until(last, simulation, folder ? &*folder : nullptr, options.batch);
  const std::vector<StageTime> stages = opened.device->take_stage_times();
  if (options.json) {
    report_json(world, result, stages, options.profile);
  } else {
    report_text(world, result, world.step() - first);
    if (options.profile) print_result(format_profile(stages, world.step() - first));
  }
  return world.step() < last ? interrupt_exit_code() : 0;
}

}  // namespace biotope
