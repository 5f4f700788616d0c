#include "host/app/runner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/app/console.hpp"
#include "host/app/interrupt.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "sim/core/error.hpp"

namespace biotope {
namespace {

/// Short enough that Ctrl-C and the progress bar feel immediate.
constexpr double kBatchSeconds = 0.2;
constexpr double kCheckpointSeconds = 600;

class Runner {
 public:
  Runner(const Simulation& simulation, RunFolder* folder)
      : world_(*simulation.world),
        timeline_(*simulation.timeline),
        run_id_(simulation.run_id),
        folder_(folder),
        settings_(read_settings<RunSettings>(world_.scene())),
        // A GPU should not be waited for every few steps.
        least_batch_(world_.device().backend() == "cuda" ? 32 : 1),
        batch_(least_batch_) {}

  RunResult run(uint64_t last) {
    const uint64_t first = world_.step();
    ProgressBar progress(last - first, "steps");
    const auto going_on = [&] { return world_.step() < last && interrupting_signal() == 0; };
    while (going_on()) {
      record(false);
      step_batch(last);
      progress.show(world_.step() - first);
    }
    record(true);
    if (world_.step() < last) explain_stop(last);
    return {seconds_, digest(snapshot()), world_.measure()};
  }

  [[nodiscard]] std::string last_good_checkpoint() const {
    if (!saved_step_) return "";
    return fmt::format("; the last good checkpoint is '{}', at step {}",
                       folder_->checkpoint_path().string(), *saved_step_);
  }

 private:
  [[nodiscard]] bool due(uint64_t every) const { return every > 0 && world_.step() % every == 0; }

  const Snapshot& snapshot() {
    if (!snapshot_) snapshot_ = timeline_.snapshot();
    return *snapshot_;
  }

  void record(bool ending) {
    print_notices(world_.take_notices());
    if (folder_ == nullptr) return;
    if (ending || due(settings_.log_every) || !folder_->has_stats()) {
      folder_->log(world_, world_.measure());
    }
    if (due(settings_.dump_every)) folder_->dump(snapshot());
    const bool overdue = settings_.checkpoint_every == 0 && unsaved_.seconds() > kCheckpointSeconds;
    if (ending || !saved_step_ || overdue || due(settings_.checkpoint_every)) {
      folder_->save(snapshot());
      saved_step_ = world_.step();
      unsaved_ = {};
    }
  }

  void step_batch(uint64_t last) {
    snapshot_.reset();
    uint64_t steps = std::min(batch_, last - world_.step());
    for (const uint64_t every :
         {settings_.log_every, settings_.dump_every, settings_.checkpoint_every}) {
      if (folder_ != nullptr && every > 0) steps = std::min(steps, every - world_.step() % every);
    }
    const Stopwatch watch;
    timeline_.advance(steps);
    const double seconds = watch.seconds();
    seconds_ += seconds;
    if (seconds < kBatchSeconds / 2 && steps == batch_) batch_ *= 2;
    if (seconds > kBatchSeconds * 2) batch_ = std::max(least_batch_, batch_ / 2);
  }

  void explain_stop(uint64_t last) {
    Path path =
        fmt::format("{}-{}-{}.ckpt", world_.scene().world, run_id_.substr(0, 6), world_.step());
    std::string out;
    if (folder_ != nullptr) {
      path = folder_->checkpoint_path();
      out = " --out " + path.parent_path().string();
    } else {
      write_checkpoint(path, snapshot(), run_id_);
    }
    print_notice(fmt::format("stopped at step {}; continue with `biotope run {} --until {}{}`",
                             world_.step(), path.string(), last, out));
  }

  World& world_;
  Timeline& timeline_;
  std::string run_id_;
  RunFolder* folder_;
  RunSettings settings_;
  uint64_t least_batch_;
  uint64_t batch_;
  double seconds_ = 0;
  std::optional<Snapshot> snapshot_;  ///< Of the current step, once something has needed it.
  std::optional<uint64_t> saved_step_;
  Stopwatch unsaved_;
};

}  // namespace

RunResult run_until(uint64_t last_step, const Simulation& simulation, RunFolder* folder) {
  Runner runner(simulation, folder);
  try {
    RunResult result = runner.run(last_step);
    print_notices(simulation.world->take_notices());
    return result;
  } catch (const RunError& error) {
    throw RunError(error.what() + runner.last_good_checkpoint());
  } catch (const std::bad_alloc&) {
    throw RunError("out of memory; make the scene smaller" + runner.last_good_checkpoint());
  }
}

}  // namespace biotope
