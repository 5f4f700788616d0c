#include "host/app/viewer/controller.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/console.hpp"
#include "host/app/viewer/tour.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/particles/molecule_file.hpp"
#include "host/io/scene_file.hpp"
#include "host/lib/replay.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

constexpr double kSecondsBetweenPaintings = 0.1;

/// More than are taken between two frames, unless the window has stopped asking for them.
constexpr uint64_t kStepsAtFullSpeed = 1 << 20;

/// So that the size of a world that is started again follows its count once more.
Scene without_worked_out_keys(Scene scene) {
  std::erase_if(scene.settings,
                [](const auto& entry) { return entry.second.origin.starts_with("following"); });
  return scene;
}

Scene with_look(Scene scene, const SettingMap& look) {
  std::erase_if(scene.settings, [](const auto& entry) { return ui::is_look_key(entry.first); });
  scene.settings.insert(look.begin(), look.end());
  return scene;
}

/// A file of particles has no scene of its own, and starts as it does with `--from`.
Source replayable(Source source) {
  source.replayable = true;
  const std::string extension = extension_of(source.name);
  if (extension == ".xyz" || extension == ".data")
    source.changes["from"] = {std::exchange(source.name, "plasma"), "--from"};
  return source;
}

bool same_values(const Scene& one, const Scene& other) {
  return std::ranges::equal(one.settings, other.settings, [](const auto& a, const auto& b) {
    return a.second.value == b.second.value;
  });
}

/// A slider sends many values, of which only the last matters.
bool supersedes(const ui::Command& later, const ui::Command& earlier) {
  if (std::holds_alternative<ui::Seek>(later)) return std::holds_alternative<ui::Seek>(earlier);
  const auto* last = std::get_if<ui::Retune>(&later);
  const auto* first = std::get_if<ui::Retune>(&earlier);
  return last != nullptr && first != nullptr &&
         std::ranges::all_of(first->changes, [&](const auto& entry) {
           return last->changes.contains(entry.first);
         });
}

}  // namespace

Controller::Controller(const ViewArguments& options, std::function<void(ui::Message)> tell)
    : tell_(std::move(tell)),
      device_options_(options.device),
      record_(options.record),
      paused_(options.paused),
      batches_left_(options.frames.value_or(~uint64_t{0})) {
  if (options.tour_seconds == 0) {
    open(options.source);
    return;
  }
  tour_ = Tour{static_cast<double>(options.tour_seconds)};
  go_to_next_stop();
}

void Controller::open(Source source) {
  std::string name = source.name;
  if (auto trajectory = Trajectory::open(name)) {
    Playback playback{std::move(trajectory), std::move(source.changes)};
    start([&](Device& device) {
      return resume_run(device, {playback.trajectory->frame(0, playback.changes), name});
    });
    playback_ = std::move(playback);
  } else {
    start([&](Device& device) {
      if (name.empty()) name = (source = opening_source(std::move(source), device)).name;
      return start_run(device, replayable(source));
    });
    playback_.reset();
  }
  source_ = Path(name).filename();
  ++openings_;
  publish_facts();
}

void Controller::go_to_next_stop() {
  if (!tour_) return;
  const uint64_t stop = tour_->next_stop++;
  const double seconds = tour_->seconds_each;
  std::string name;
  start([&](Device& device) {
    const Source source = replayable(tour_stop(stop, seconds, device));
    name = source.name;
    return start_run(device, source);
  });
  tour_->at_this_stop = {};
  source_ = name;
  ++openings_;
  publish_facts();
}

/// To the window it is the same run, so that the camera and the selection stay.
void Controller::show_frame(Playback& playback, uint64_t frame) {
  frame %= playback.trajectory->frames();
  auto next = std::make_unique<Running>(open_simulation(device_options_, [&](Device& device) {
    return resume_run(device, {playback.trajectory->frame(frame, playback.changes), source_});
  }));
  next->reporter.emplace(next->simulation.state().world());
  running_ = std::move(next);
  running_->simulation.take_notices();
  playback.frame = frame;
}

void Controller::refuse_in_playback() const {
  if (playback_)
    throw InputError("a dump can only be watched; `plasma --from` starts a world from one");
}

template <class Work>
bool Controller::attempt(const Work& work) {
  try {
    work();
    for (std::string& notice : world().take_notices()) tell_({std::move(notice)});
    return true;
  } catch (const std::bad_alloc&) {
    tell_({"out of memory; make the scene smaller", true});
  } catch (const DeviceLost& error) {
    if (!std::exchange(device_lost_, true)) tell_({error.what(), true});
    running_->simulation.state().failed = true;
  } catch (const std::exception& error) {
    tell_({error.what(), true});
  }
  return false;
}

void Controller::start(const std::function<Run(Device&)>& make) {
  if (device_lost_) refuse_if_broken();
  auto next = std::make_unique<Running>(open_simulation(device_options_, make));
  World& made = next->simulation.state().world();
  next->reporter.emplace(made).painter().check_colouring(read_settings<Look>(made.scene()).colour);

  if (running_ && is_worth_keeping()) keep_record();
  running_ = std::move(next);
  device_options_.backend = running_->simulation.backend();
  print_notice(running_->simulation.state().backend_choice);
  if (tour_) running_->simulation.take_notices();
  for (std::string& notice : running_->simulation.take_notices()) tell_({std::move(notice)});
  ++starts_;
  owed_ = 0;
  announced_ = batch_done_ = false;
}

void Controller::keep_record() {
  const bool untouched = world().step() == run().start.clock.step && timeline().history().empty();
  if (record_.empty() || untouched) return;
  Path path = record_;
  for (int number = 1; path == record_ || std::filesystem::exists(path); ++number) {
    path.replace_filename(
        fmt::format("{}-{}{}", record_.stem().string(), number, record_.extension().string()));
  }
  write_replay(path, run(), run().start.scene);
  tell_({"Saved the replay of the last world as " + path.string()});
}

std::string Controller::what_would_be_lost() const {
  constexpr double kWorthAsking = 30;
  if (broken() || playback_) return "";
  if (running_->edited) return "What you did to it has not been saved. Ctrl+S saves it.";
  if (running_->simulation.state().stepping_seconds > kWorthAsking) {
    return fmt::format("It has reached step {}, and has not been saved. Ctrl+S saves it.",
                       world().step());
  }
  const bool recording = !record_.empty() && running_->simulation.state().stepping_seconds > 0;
  return recording ? "Its recording will end, and be saved under a name of its own." : "";
}

void Controller::publish_facts() {
  const Device& device = world().device();
  facts_ = std::make_shared<ui::RunInfo>(
      openings_, starts_, source_, world().scene(), resolve(world().scene()).declared(),
      running_->reporter->painter().colourings(), device.backend(), device.name());
}

Scene Controller::starting_scene(const SettingMap& look) const {
  return without_worked_out_keys(with_look(timeline().rewound(world().scene()), look));
}

void Controller::obey(const std::deque<ui::Command>& commands) {
  for (size_t i = 0; i < commands.size(); ++i, ++commands_done_) {
    if (i + 1 < commands.size() && supersedes(commands[i + 1], commands[i])) continue;
    attempt([&] { std::visit([this](const auto& command) { carry_out(command); }, commands[i]); });
  }
}

void Controller::carry_out(const ui::Pause& pause) {
  paused_ = pause.paused;
  if (paused_) owed_ = 0;
}

void Controller::carry_out(const ui::StepOnce& /*step*/) {
  advance(1);
  batch_done_ = true;
}

void Controller::carry_out(const ui::Retune& retune) {
  refuse_in_playback();
  timeline().retune(retune.changes);
  running_->edited = true;
}

void Controller::carry_out(const Edit& edit) {
  // Made with a picture of the world before this one.
  if (!announced_) return;
  refuse_in_playback();
  timeline().edit(edit);
  running_->edited = true;
}

void Controller::carry_out(const ui::Open& open) {
  if (is_molecule_file(open.source)) return take_in_molecule(open.source);
  if (std::string loss = what_would_be_lost(); !loss.empty() && !open.confirmed) {
    return tell_({std::move(loss), false, ui::Open{open.source, true}});
  }
  this->open({open.source});
}

void Controller::carry_out(const ui::EndTour& /*end*/) { tour_.reset(); }

void Controller::carry_out(const ui::Seek& seek) {
  if (playback_) show_frame(*playback_, seek.frame);
}

void Controller::carry_out(const ui::Restart& restart) {
  if (playback_) return show_frame(*playback_, 0);
  Scene scene = starting_scene(restart.look);
  scene.seed = restart.seed;
  start([&](Device& device) { return start_run(device, scene, restart.changes); });
  publish_facts();
}

void Controller::carry_out(const ui::Save& save) {
  refuse_in_playback();
  if (save.kind == ui::Save::Kind::kScene) {
    write_file(save.path, format_scene(starting_scene(save.look)));
  } else if (save.kind == ui::Save::Kind::kReplay) {
    write_replay(save.path, run(), with_look(run().start.scene, save.look));
  } else {
    refuse_if_broken();
    Snapshot snapshot = timeline().snapshot();
    snapshot.scene = with_look(snapshot.scene, save.look);
    write_checkpoint(save.path, snapshot, run_id());
  }
  if (save.kind != ui::Save::Kind::kScene) {
    running_->edited = false;
    running_->simulation.state().stepping_seconds = 0;
  }
  tell_({"Saved " + save.path});
}

void Controller::refuse_if_broken() const {
  if (device_lost_) throw RunError("the GPU has failed; quit, and start Biotope again");
  running_->simulation.state().require_intact();
}

void Controller::advance(uint64_t steps) {
  refuse_if_broken();
  if (playback_) return show_frame(*playback_, playback_->frame + 1);
  running_->simulation.advance(steps);
}

void Controller::carry_out(const ui::SaveMolecule& save) {
  write_file(save.path, format_molecule(world().snapshot(), save.atom));
  tell_({"Saved " + save.path});
}

void Controller::take_in_molecule(const Path& path) {
  refuse_in_playback();
  refuse_if_broken();
  const Origin wider{with_molecule(timeline().snapshot(), path), path.string(), run_id()};
  start([&](Device& device) { return resume_run(device, wider); });
  running_->edited = true;
  publish_facts();
  tell_({fmt::format("Loaded {}: the last brushes stamp molecules", path.filename().string())});
}

void Controller::take_some_steps() {
  const auto take = [this](uint64_t steps) { advance(steps); };
  const bool stepped = attempt([&] {
    if (playback_) return advance(std::exchange(owed_, 0));
    owed_ -= running_->batches.take(world().step(), owed_, take);
  });
  if (!stepped) return carry_out(ui::Pause{});
  batch_done_ = owed_ == 0;
}

bool Controller::should_paint() const {
  return owed_ == 0 || full_speed_ || since_painting_.seconds() > kSecondsBetweenPaintings;
}

ui::Report Controller::paint(const ui::FrameRequest& order) {
  if (tour_ && (tour_->at_this_stop.seconds() > tour_->seconds_each || broken())) {
    paused_ = false;
    attempt([&] { go_to_next_stop(); });
  }
  // Steps that are left over from full speed are not owed.
  if (std::exchange(full_speed_, order.full_speed && !playback_)) {
    batch_done_ |= std::exchange(owed_, 0) > 0;
  }
  ui::Report report;
  ui::Reporter& reporter = *running_->reporter;
  if (!attempt([&] { reporter.fill(order, paused_, report); })) carry_out(ui::Pause{});
  since_painting_ = {};

  // A frame that did not fit will be ordered again, and must not be stepped past.
  if (std::exchange(announced_, true) && reporter.painter().fits()) {
    report.ends_batch = std::exchange(batch_done_, false);
    if (!paused_ && owed_ == 0 && batches_left_ > 0) {
      owed_ = full_speed_ ? kStepsAtFullSpeed : order.look.steps_per_frame;
      --batches_left_;
    }
  }
  // A schedule or a script changes values too.
  if (!same_values(facts_->scene, world().scene())) attempt([&] { publish_facts(); });
  report.facts = facts_;
  report.commands_done = commands_done_;
  report.paused = paused_;
  report.owes_steps = owes_steps();
  report.touring = tour_.has_value();
  if (playback_) {
    // Its forces are not the run's, so its metrics would mislead.
    report.metrics.reset();
    const Display& all = report.display;
    report.display = Display{all.space, all.low, all.high, all.colourings};
    report.frames = playback_->trajectory->frames();
    report.frame = playback_->frame;
  }
  return report;
}

}  // namespace biotope
