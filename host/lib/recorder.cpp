#include "host/lib/recorder.hpp"

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/cpu/host_memory.hpp"
#include "host/io/formats.hpp"
#include "host/io/sweep_files.hpp"
#include "sim/engine/registry.hpp"

namespace biotope {
namespace {

constexpr double kCheckpointSeconds = 600;

RunStart start_of(const Run& run, uint64_t until) {
  // A checkpoint that has been gone on from says nothing of what a folder should hold.
  const bool as_opened = run.world->step() == run.first_step;
  RunStart start{.id = run.run_id,
                 .step = run.world->step(),
                 .scene = run.timeline->whole_run(),
                 .provenance = as_opened ? run.provenance : run.timeline->provenance(),
                 .room = static_cast<double>(free_host_bytes()),
                 .forked = run.forked,
                 .checkpoint = run.checkpoint,
                 .inputs = run.inputs};
  start.scene.settings["steps"] = {static_cast<int64_t>(until)};
  return start;
}

const Path& checked_folder(const Path& folder, Run& run, const RecordOptions& options) {
  check_can_dump(run.world->scene());
  if (read_manifest(folder))
    throw InputError(fmt::format("'{}' holds a sweep; choose another --out", folder.string()));
  if (options.phylogeny) run.timeline->follow_descent();
  return folder;
}

}  // namespace

void check_can_dump(const Scene& scene) {
  const auto settings = read_settings<RunSettings>(scene);
  if (settings.dump_every == 0 || can_export(scene.world, "dump.xyz")) return;
  if (!world_type(scene.world).records_agents) {
    throw InputError(fmt::format(
        "the {} world has no dumps; use --checkpoint-every with --keep-checkpoints", scene.world));
  }
  if (settings.dump_format == DumpFormat::kGsd) {
    throw InputError(
        fmt::format("dump_format is for particles; the {} world is dumped as CSV", scene.world));
  }
}

Recorder::Recorder(const Path& folder, Run& run, const RecordOptions& options)
    : settings_(read_settings<RunSettings>(run.world->scene())),
      until_(std::max(options.until, run.world->step())),
      folder_(checked_folder(folder, run, options), start_of(run, until_), options) {
  record(run, false);
}

uint64_t Recorder::steps_until_due(uint64_t step, uint64_t most) const {
  for (const uint64_t every :
       {settings_.log_every, settings_.dump_every, settings_.checkpoint_every}) {
    if (every > 0) most = std::min(most, every - step % every);
  }
  return most;
}

void Recorder::record(const Run& run, bool ending) {
  const uint64_t step = run.world->step();
  const auto due = [&](uint64_t every) { return every > 0 && step % every == 0; };
  if ((ending || due(settings_.log_every) || !folder_.has_stats()) && logged_step_ != step) {
    folder_.log(*run.world, run.world->measure());
    if (const PhylogenyTracker* phylogeny = run.timeline->phylogeny())
      folder_.log_clades(step, phylogeny->clades());
    logged_step_ = step;
  }
  if (due(settings_.dump_every) && dumped_step_ != step &&
      world_type(run.world->scene().world).records_agents) {
    folder_.dump_agents(step, run.world->agent_records());
    dumped_step_ = step;
  }
  const bool overdue =
      settings_.checkpoint_every == 0 && since_saving_.seconds() > kCheckpointSeconds;
  const bool dumps = due(settings_.dump_every) && dumped_step_ != step;
  const bool saves = (ending || !saved_step_ || overdue || due(settings_.checkpoint_every)) &&
                     (saved_step_ != step || changed_);
  if (!dumps && !saves) return;
  const Snapshot snapshot = run.timeline->snapshot();
  if (dumps) {
    folder_.dump(snapshot, settings_.dump_format);
    dumped_step_ = step;
  }
  if (!saves) return;
  if (changed_ || step > until_) folder_.write_scene(start_of(run, std::max(until_, step)));
  folder_.save(snapshot);
  saved_step_ = step;
  changed_ = false;
  since_saving_ = {};
}

std::string Recorder::last_good_checkpoint() const {
  if (!saved_step_) return "";
  return fmt::format("; the last good checkpoint is '{}', at step {}",
                     folder_.checkpoint_path().string(), *saved_step_);
}

}  // namespace biotope
