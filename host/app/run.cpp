#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/advance.hpp"
#include "host/app/commands.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/json_output.hpp"
#include "host/io/quoting.hpp"

namespace biotope {
namespace {

uint64_t last_step(const RunArguments& options, const World& world) {
  if (!options.last) {
    return world.step() + options.steps.value_or(read_settings<RunSettings>(world.scene()).steps);
  }
  if (*options.last < world.step()) {
    throw InputError(fmt::format("--until {} is in the past: this checkpoint is at step {}",
                                 *options.last, world.step()));
  }
  return *options.last;
}

void check_outputs(const RunArguments& options, const Scene& scene) {
  check_can_dump(scene);
  if (!options.out.empty()) return;
  for (const char* key : {"dump_every", "checkpoint_every"}) {
    if (options.source.changes.contains(key) && to_text(scene.settings.at(key).value) != "0") {
      throw InputError(fmt::format("{} needs a folder to write to; add --out DIR", key));
    }
  }
}

struct RunResult {
  double seconds;  ///< Stepping only.
  std::string digest;
  Metrics metrics;
};

void explain_stop(const Simulation& simulation, const std::string& out, uint64_t last) {
  const Path path = out.empty() ? rescue_path(simulation.state().run) : Path(out) / "state.ckpt";
  if (out.empty()) simulation.save(path);
  print_notice(fmt::format("stopped at step {}; continue with `biotope run {} --until {}{}`",
                           simulation.step(), shell_word(path.string()), last,
                           out.empty() ? "" : " --out " + shell_word(path.parent_path().string())));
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

Json json_report(const World& world, const RunResult& result, const std::vector<StageTime>& stages,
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
  return report;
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

/// Returns the last step.
uint64_t start_run(Simulation& simulation, const RunArguments& options) {
  const World& world = simulation.state().world();
  check_outputs(options, world.scene());
  RecordOptions recording = options;
  const uint64_t last = last_step(options, world);
  recording.until = last;
  catch_interrupts();
  if (!options.out.empty()) simulation.record(options.out, recording);
  return last;
}

/// A GPU should not be waited for every few steps.
BatchSizer batches_for(const Simulation& simulation, const RunArguments& options) {
  if (options.batch > 0) return BatchSizer::fixed(options.batch);
  return BatchSizer(BatchSizer::kResponsive, simulation.backend() == "cuda" ? 32 : 1);
}

}  // namespace

std::string run_quietly(const RunArguments& options) {
  Simulation simulation = open_simulation(options.device, options.source);
  const uint64_t last = start_run(simulation, options);
  BatchSizer batches = batches_for(simulation, options);
  while (simulation.step() < last && interrupting_signal() == 0) {
    batches.take(simulation.step(), last - simulation.step(),
                 [&](uint64_t some) { simulation.advance(some); });
  }
  simulation.finish_recording();
  if (simulation.step() < last) return "";
  const Simulation::State& state = simulation.state();
  const RunResult result{state.stepping_seconds, simulation.digest(), simulation.metrics()};
  return json_text(json_report(state.world(), result, {}, false));
}

int run_command(const RunArguments& options) {
  Simulation simulation = open_simulation(options.device, options.source);
  const Simulation::State& state = simulation.state();
  const World& world = state.world();
  const uint64_t first = world.step();
  const uint64_t last = start_run(simulation, options);
  print_notice(state.backend_choice);
  print_notices(simulation.take_notices());

  state.device().set_profiling(options.profile);
  BatchSizer batches = batches_for(simulation, options);
  const bool completed = advance_interruptibly(simulation, last - first, batches, true);
  simulation.finish_recording();
  if (!completed) explain_stop(simulation, options.out, last);
  const RunResult result{state.stepping_seconds, simulation.digest(), simulation.metrics()};
  print_notices(simulation.take_notices());

  const std::vector<StageTime> stages = state.device().take_stage_times();
  if (options.json) {
    print_json(json_report(world, result, stages, options.profile));
  } else {
    report_text(world, result, world.step() - first);
    if (options.profile) print_result(format_profile(stages, world.step() - first));
  }
  return world.step() < last ? interrupt_exit_code() : 0;
}

}  // namespace biotope
