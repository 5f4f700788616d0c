#pragma once

#include <deque>

#include "host/app/commands.hpp"
#include "host/lib/batch_sizer.hpp"
#include "host/lib/trajectory.hpp"
#include "render/ui/reporter.hpp"

namespace biotope {

/// Does what the window asks of a world, all on one thread. Once it has been made, a failure is
/// told and not thrown, and a refused command leaves the world as it was.
class Controller {
 public:
  Controller(const ViewArguments& options, std::function<void(ui::Message)> tell);

  void obey(const std::deque<ui::Command>& commands);

  [[nodiscard]] bool owes_steps() const { return owed_ > 0; }
  void take_some_steps();

  /// Once the frame's steps are done or, if they are slow, every so often.
  [[nodiscard]] bool should_paint() const;
  ui::Report paint(const ui::FrameRequest& order);

  /// Whether a step has failed part of the way, which leaves a state that is only fit to look at.
  [[nodiscard]] bool broken() const { return running_->simulation.state().failed; }

  /// Not if it is only a stop of the tour, or a frame of a trajectory.
  [[nodiscard]] bool is_worth_keeping() const { return !tour_ && !playback_; }

  [[nodiscard]] const Run& run() const { return running_->simulation.state().run; }
  [[nodiscard]] Timeline& timeline() const { return *run().timeline; }
  [[nodiscard]] World& world() const { return *run().world; }
  [[nodiscard]] const std::string& run_id() const { return run().run_id; }

 private:
  static constexpr double kSliceSeconds = 0.015;

  /// Each world has a device of its own, so that the old one lasts until the new one has started.
  struct Running {
    Simulation simulation;
    std::optional<ui::Reporter> reporter{};
    BatchSizer batches{kSliceSeconds};
    bool edited = false;  ///< Since it was last saved.
  };

  struct Tour {
    double seconds_each;
    uint64_t next_stop = 0;
    Stopwatch at_this_stop{};
  };

  struct Playback {
    std::unique_ptr<Trajectory> trajectory;
    SettingMap changes;
    uint64_t frame = 0;
  };

  template <class Work>
  bool attempt(const Work& work);

  void start(const std::function<Run(Device&)>& make);
  void open(Source source);
  void go_to_next_stop();
  void show_frame(Playback& playback, uint64_t frame);
  void refuse_in_playback() const;
  void publish_facts();
  void keep_record();
  [[nodiscard]] std::string what_would_be_lost() const;
  void refuse_if_broken() const;
  void advance(uint64_t steps);
  [[nodiscard]] Scene starting_scene(const SettingMap& look) const;

  void carry_out(const ui::Pause& pause);
  void carry_out(const ui::StepOnce& step);
  void carry_out(const ui::Retune& retune);
  void carry_out(const Edit& edit);
  void carry_out(const ui::Open& open);
  void carry_out(const ui::Restart& restart);
  void carry_out(const ui::Save& save);
  void carry_out(const ui::SaveMolecule& save);
  void carry_out(const ui::EndTour& end);
  void carry_out(const ui::Seek& seek);
  void take_in_molecule(const Path& path);

  std::function<void(ui::Message)> tell_;
  DeviceOptions device_options_;
  Path record_;
  bool device_lost_ = false;
  std::unique_ptr<Running> running_;
  std::shared_ptr<const ui::RunInfo> facts_;
  std::optional<Tour> tour_;
  std::optional<Playback> playback_;
  std::string source_;
  uint64_t openings_ = 0;
  uint64_t starts_ = 0;
  uint64_t commands_done_ = 0;

  bool paused_;
  bool announced_ = false;  ///< Whether the window has heard of this world, and so has its look.
  uint64_t owed_ = 0;
  bool full_speed_ = false;
  bool batch_done_ = false;
  uint64_t batches_left_;
  Stopwatch since_painting_;
};

}  // namespace biotope
