#include "host/app/sweep/sweep_folder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/sweep/gpus.hpp"
#include "host/app/sweep/launcher.hpp"
#include "host/app/sweep/results.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/registry.hpp"

namespace biotope::sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReport = "result.json";

/// Runs start from a copy, so that editing the source does not change a sweep that is under way.
Path copy_of_source(const Path& folder, const Origin& origin) {
  return folder / (origin.checkpoint.empty() ? "source.toml" : "source.ckpt");
}

/// The keys that a scene sets, with values of the types that the world gives them.
SettingMap resolved_keys_of(const Scene& scene) {
  SettingMap settings = resolve(scene).scene().settings;
  std::erase_if(settings, [&](const auto& entry) { return !scene.settings.contains(entry.first); });
  return settings;
}

/// Whether a sweep of version 1 is this one, going by the seeds and scenes of the runs that it
/// began.
bool has_planned_runs(const Path& folder, const SweepManifest& manifest, const Plan& plan) {
  if (manifest.varied != plan.keys ||
      fs::exists(folder_of_run(folder, plan.combinations.size() * manifest.replicates)))
    return false;
  for (size_t run = 0; run < plan.runs(); ++run) {
    const Path path = folder_of_run(folder, run) / "scene.toml";
    if (!fs::exists(path)) continue;
    const Scene theirs = parse_scene(read_text(path), path);
    const Scene ours = planned_scene(plan.origin, plan.combination_of(run).changes);
    const auto differs = [&](const auto& entry) {
      const auto found = ours.settings.find(entry.first);
      return found == ours.settings.end() || found->second.value != entry.second.value;
    };
    if (theirs.seed != plan.seed_of(run) || std::ranges::any_of(resolved_keys_of(theirs), differs))
      return false;
  }
  return true;
}

std::string choose_backend(const std::string& wanted, const SweepArguments& options) {
  if (wanted == "cpu") return wanted;
  const Gpus gpus =
      launched_ranks() > 1 ? find_one_gpu(options.only_device, 0) : find_gpus(options.only_device);
  if (gpus.usable.empty() && (wanted == "cuda" || options.only_device > 0)) {
    throw InputError(fmt::format("CUDA cannot be used: {} (or use --backend cpu)", gpus.reason));
  }
  if (wanted == "auto") {
    print_notice(gpus.usable.empty()
                     ? "using the CPU: " + gpus.reason
                     : fmt::format("using CUDA: found GPU {}", fmt::join(gpus.usable, ", ")));
  }
  return gpus.usable.empty() ? "cpu" : "cuda";
}

}  // namespace

SweepFolder::SweepFolder(Plan plan, const SweepArguments& options)
    : plan_(std::move(plan)), folder_(options.out), outcomes_(plan_.runs()) {
  // Read first: it may be one of the runs that --force deletes.
  const Origin& origin = plan_.origin;
  Scene scene = origin.start.scene;
  scene.settings = plan_.inputs.pointed_at_copies(scene.settings, folder_);
  const std::string source =
      origin.checkpoint.empty() ? format_scene(scene) : read_file(origin.checkpoint);
  if (options.force && plan_.inputs.any_within(folder_ / "runs")) {
    throw InputError(
        "this sweep reads a file of the runs that --force would delete; copy it elsewhere");
  }
  claim_folder(options);
  write_file(copy_of_source(folder_, origin), source);
  plan_.inputs.copy_into(folder_);
  recall_finished();
  write_results();
  if (waiting() < plan_.runs()) {
    print_notice(
        fmt::format("{} of {} runs are done already", plan_.runs() - waiting(), plan_.runs()));
  }
  progress_.emplace(waiting(), "runs");
}

void SweepFolder::claim_folder(const SweepArguments& options) {
  auto earlier = options.force ? std::nullopt : read_manifest(folder_);
  if (earlier && earlier->version == 1 && has_planned_runs(folder_, *earlier, plan_))
    earlier->id = plan_.id;
  const bool continues = earlier && plan_.extend(*earlier);
  const bool settled = continues && options.device.backend == "auto";
  backend_ = choose_backend(settled ? earlier->backend : options.device.backend, options);

  lock_folder(folder_, lock_);
  const auto present = [&](const char* name) { return fs::exists(folder_ / name); };
  if (options.force && present("sweep.json")) {
    fs::remove_all(folder_ / "runs");
  } else if (continues && earlier->backend != backend_) {
    throw InputError(
        fmt::format("'{}' was begun with --backend {}; go on with that, or start again "
                    "with --force",
                    options.out, earlier->backend));
  } else if (earlier && !continues) {
    throw InputError(fmt::format(
        "'{}' holds another sweep; repeat its command to continue it, choose another --out, or "
        "replace it with --force",
        options.out));
  } else if (!earlier && std::ranges::any_of(std::array{"runs", kSweepResults, "source.toml",
                                                        "source.ckpt", "state.ckpt"},
                                             present)) {
    throw InputError(
        fmt::format("'{}' holds files that are not a sweep's; choose another --out", options.out));
  }
  write_manifest(folder_, plan_.manifest(backend_));
}

void SweepFolder::recall_finished() {
  for (size_t run = 0; run < plan_.runs(); ++run) {
    const Path path = folder_of_run(folder_, run) / kReport;
    std::string report = fs::exists(path) ? read_file(path) : "";
    if (is_final_report(report, plan_, run)) {
      outcomes_[run].report = std::move(report);
    } else {
      waiting_.push_back(run);
    }
  }
}

std::optional<Job> SweepFolder::take() {
  if (waiting_.empty() || interrupting_signal() != 0) return std::nullopt;
  const size_t run = waiting_.front();
  waiting_.pop_front();
  // Absolute, since another rank may have been started in another folder.
  const Path folder = fs::absolute(folder_);
  const Path out = folder_of_run(folder, run);
  const Combination& combination = plan_.combination_of(run);
  std::vector<std::string> arguments{"run", "--json", "--backend", backend_, "--out", out};
  const auto add = [&](const char* flag, const auto& value) {
    arguments.insert(arguments.end(), {flag, fmt::to_string(value)});
  };
  add("--until", combination.last_step);
  if (plan_.phylogeny) arguments.emplace_back("--phylogeny");
  std::error_code ignored;
  if (fs::exists(out / "state.ckpt", ignored)) {
    arguments.push_back(out / "state.ckpt");
    return Job{run, arguments};
  }
  arguments.insert(arguments.end(), {copy_of_source(folder, plan_.origin), "--force"});
  add("--seed", plan_.seed_of(run));
  for (const auto& [key, setting] : plan_.inputs.pointed_at_copies(combination.changes, folder)) {
    add("--set", key + '=' + format_value(setting.value));
  }
  return Job{run, arguments};
}

void SweepFolder::record(Outcome outcome) {
  const size_t run = outcome.run;
  if (!outcome.report.empty() && !is_final_report(outcome.report, plan_, run)) {
    outcome = {run, "", "its folder holds another run; delete that and start the sweep again"};
  }
  if (!outcome.report.empty()) write_file(folder_of_run(folder_, run) / kReport, outcome.report);
  if (!outcome.error.empty()) print_notice(describe(run) + " failed: " + outcome.error);
  outcomes_[run] = std::move(outcome);
  progress_->show(++recorded_);
}

void SweepFolder::keep_results_fresh() {
  // However many runs there are, the table takes a small share of the time.
  if (written_ < recorded_ && since_writing_.seconds() > 20 * writing_seconds_) write_results();
}

void SweepFolder::write_results() {
  const Stopwatch watch;
  write_file(folder_ / kSweepResults, format_results(plan_, backend_, outcomes_));
  writing_seconds_ = watch.seconds();
  since_writing_ = {};
  written_ = recorded_;
}

std::string SweepFolder::describe(size_t run) const {
  std::string text = fmt::format("run {}", run);
  for (size_t i = 0; i < plan_.keys.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? " with " : ", ", plan_.keys[i],
                        to_text(plan_.combination_of(run).values[i]));
  }
  return text;
}

int SweepFolder::close() {
  progress_.reset();
  write_results();
  size_t done = 0;
  size_t failed = 0;
  for (const Outcome& outcome : outcomes_) {
    done += outcome.report.empty() ? 0 : 1;
    failed += outcome.error.empty() ? 0 : 1;
  }
  print_result(fmt::format("wrote {}: {} of {} runs done{}, on {}\n",
                           (folder_ / kSweepResults).string(), done, plan_.runs(),
                           failed > 0 ? fmt::format(", {} failed", failed) : "", backend_));
  if (done + failed < plan_.runs()) {
    print_notice("stopped; repeat the command to continue");
    return std::max(interrupt_exit_code(), 1);
  }
  return failed > 0 ? 1 : 0;
}

}  // namespace biotope::sweep
