#include "host/app/runner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/app/console.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/pace.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "host/io/quoting.hpp"
#include "sim/core/error.hpp"

namespace biotope {
namespace {

/// Short enough that Ctrl-C and the progress bar feel immediate.
constexpr double kBatchSeconds = 0.2;
constexpr double kCheckpointSeconds = 600;

class Runner {
 public:
  Runner(const Simulation& simulation, RunFolder* folder, uint64_t batch)
      : world_(*simulation.world),
        timeline_(*simulation.timeline),
        run_id_(simulation.run_id),
        folder_(folder),
        settings_(read_settings<RunSettings>(world_.scene())),
        batch_(batch),
        // A GPU should not be waited for every few steps.
        pace_(kBatchSeconds, world_.device().backend() == "cuda" ? 32 : 1) {}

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
    if (due(settings_.dump_every)) folder_->dump(snapshot(), settings_.dump_format);
    const bool overdue = settings_.checkpoint_every == 0 && unsaved_.seconds() > kCheckpointSeconds;
    if (ending || !saved_step_ || overdue || due(settings_.checkpoint_every)) {
      folder_->save(snapshot());
      saved_step_ = world_.step();
      unsaved_ = {};
    }
  }

  void step_batch(uint64_t last) {
    snapshot_.reset();
    uint64_t most = last - world_.step();
    for (const uint64_t every :
         {settings_.log_every, settings_.dump_every, settings_.checkpoint_every}) {
      if (folder_ != nullptr && every > 0) most = std::min(most, every - world_.step() % every);
    }
    const Stopwatch watch;
    if (batch_ > 0) {
      timeline_.advance(std::min(most, batch_));
    } else {
      pace_.take(world_.step(), most, [&](uint64_t steps) { timeline_.advance(steps); });
    }
    seconds_ += watch.seconds();
  }

  void explain_stop(uint64_t last) {
    Path path = rescue_path(world_, run_id_);
    std::string out;
    if (folder_ != nullptr) {
      path = folder_->checkpoint_path();
      out = " --out " + shell_word(path.parent_path().string());
    } else {
      write_checkpoint(path, snapshot(), run_id_);
    }
    print_notice(fmt::format("stopped at step {}; continue with `biotope run {} --until {}{}`",
                             world_.step(), shell_word(path.string()), last, out));
  }

  World& world_;
  Timeline& timeline_;
  std::string run_id_;
  RunFolder* folder_;
  RunSettings settings_;
  uint64_t batch_;
  Pace pace_;
  double seconds_ = 0;
  std::optional<Snapshot> snapshot_;  ///< Of the current step, once something has needed it.
  std::optional<uint64_t> saved_step_;
  Stopwatch unsaved_;
};

}  // namespace

Path rescue_path(const World& world, const std::string& run_id) {
  return fmt::format("{}-{}-{}.ckpt", world.scene().world, run_id.substr(0, 6), world.step());
}

RunResult run_until(uint64_t last_step, const Simulation& simulation, RunFolder* folder,
                    uint64_t batch) {
  Runner runner(simulation, folder, batch);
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
