#include "render/ui/desk.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace biotope::ui {
namespace {

constexpr size_t kMostToasts = 4;
constexpr double kSecondsBetweenKeyframes = 4;

/// With the digits that a float has, so that a saved scene reads well.
double tidy(float value) { return parse_number<double>(fmt::to_string(value)).value_or(value); }

void write_pose(const Pose& pose, const std::string& table, SettingMap& settings) {
  settings[table + ".target"] = {
      Numbers{tidy(pose.target.x), tidy(pose.target.y), tidy(pose.target.z)}};
  settings[table + ".span"] = {tidy(pose.span)};
  settings[table + ".zoom"] = {1.0};
  settings[table + ".azimuth"] = {tidy(pose.azimuth)};
  settings[table + ".elevation"] = {tidy(pose.elevation)};
}

}  // namespace

void Rate::add(double events, double seconds) {
  events_ += events;
  seconds_ += seconds;
  // Rare events need longer to count.
  if (seconds_ < (events_ >= 4 ? 0.5 : 3)) return;
  value_ = std::exchange(events_, 0) / std::exchange(seconds_, 0);
}

void Desk::receive(Report news) {
  if (!report.facts || news.facts->start != facts().start) {
    begin_run(*news.facts, report.facts && news.facts->opening == facts().opening);
    news.selection.reset();
  } else {
    step_rate.add(static_cast<double>(news.step - report.step), 0);
  }
  report = std::move(news);
  if (report.metrics) history.add(report.step, *report.metrics);
  if (report.surveys) surveys = std::move(*report.surveys);
  if (report.stages) stages = std::move(*report.stages);
  if (caught_up()) {
    scene = facts().scene;
    paused = report.paused;
  }
  wants_frame |= report.owes_steps || !caught_up();

  if (selection && !report.selection && !report.answers_click) {
    tell({fmt::format("{} {} is gone", selection->subject.table, selection->subject.id)});
  }
  if (selection || report.answers_click) selection = report.selection;
  if (!selection) follows = false;
  if (const auto from = report.answers_click ? std::exchange(bond_from, {}) : std::nullopt) {
    if (selection)
      edit({.kind = Edit::Kind::kBond, .subject = *from, .other = selection->subject.id});
    deselect();
  }
  if (!can_use(tool)) tool = Tool::kSelect;
  if (brush >= report.display.brushes.size()) brush = 0;
}

void Desk::begin_run(const Facts& facts, bool same_source) {
  scene = facts.scene;
  next_seed = scene.seed;
  history = {};
  surveys.clear();
  stages.clear();
  at_restart.clear();
  running_seconds = 0;
  deselect();
  if (same_source) return;
  SettingMap settings = scene.settings;
  std::erase_if(settings, [](const auto& entry) { return !is_look_key(entry.first); });
  set_look(std::move(settings));
  run_camera_script();
  wishes.scatter_axes.clear();
}

void Desk::send(Command command) {
  session.send(std::move(command));
  ++commands_sent_;
  wants_frame = true;
}

void Desk::confirm_discard() {
  if (question.to_confirm) send(*std::exchange(question.to_confirm, std::nullopt));
  dialog = Dialog::kNone;
}

void Desk::set_paused(bool pause) { send(Pause{paused = pause}); }

void Desk::step_once() {
  if (!paused) set_paused(true);
  send(StepOnce{});
}

void Desk::restart(uint64_t seed) { send(Restart{seed, at_restart, look_settings_}); }

void Desk::edit(Edit edit) {
  edit.serial = ++edits_;
  const bool takes_subject = edit.kind == Edit::Kind::kMove || edit.kind == Edit::Kind::kRemove;
  edit.whole = takes_subject && whole_molecule && report.display.can_bond;
  send(std::move(edit));
}

void Desk::remove_selection() {
  if (!selection || !report.display.can_erase) return;
  edit({.kind = Edit::Kind::kRemove, .subject = selection->subject});
  deselect();
}

void Desk::deselect() {
  selection.reset();
  follows = false;
}

bool Desk::can_use(Tool wanted) const {
  switch (wanted) {
    case Tool::kMove: return report.display.can_move;
    case Tool::kBrush: return !report.display.brushes.empty();
    case Tool::kErase: return report.display.can_erase;
    case Tool::kBond: return report.display.can_bond;
    default: return true;
  }
}

void Desk::set(const std::string& key, Value value) {
  if (!is_look_key(key)) {
    scene.settings[key] = {std::move(value)};
    send(Retune{{{key, scene.settings[key]}}});
    return;
  }
  SettingMap settings = key == "camera.motion" ? present_look() : look_settings_;
  settings[key] = {std::move(value)};
  set_look(std::move(settings));
  if (key == "camera.motion") run_camera_script();
}

void Desk::set_look(SettingMap settings) {
  try {
    Parameters parameters(Scene{.world = "", .settings = std::move(settings)});
    Look look = Look::declare(parameters);
    camera_settings_ = CameraSettings::declare(parameters);
    look_ = std::move(look);
    look_settings_ = parameters.scene().settings;
    wants_frame = true;
  } catch (const InputError& error) {
    tell({error.what(), true});
  }
}

const Value& Desk::value_of(const std::string& key) const {
  const SettingMap& settings = is_look_key(key)           ? look_settings_
                               : at_restart.contains(key) ? at_restart
                                                          : scene.settings;
  return settings.at(key).value;
}

SettingMap Desk::present_look() const {
  SettingMap settings = look_settings_;
  // A camera that is still where the scene put it should go on fitting any size of world.
  if (!camera_is_scripted || camera_settings_.motion != CameraSettings::Motion::kFixed) {
    write_pose(camera.pose, "camera", settings);
  }
  return settings;
}

void Desk::frame_all() {
  camera.frame_all();
  camera_is_scripted = follows = false;
}

void Desk::run_camera_script() {
  camera_is_scripted = true;
  camera_seconds = 0;
  follows = false;
}

void Desk::toggle_orbit() {
  const bool orbits =
      camera_is_scripted && camera_settings_.motion == CameraSettings::Motion::kOrbit;
  set("camera.motion", orbits ? "fixed" : "orbit");
}

void Desk::add_keyframe() {
  const auto& keyframes = camera_settings_.keyframes;
  const double time = keyframes.empty() ? 0 : keyframes.back().time + kSecondsBetweenKeyframes;
  size_t number = keyframes.size();
  std::string table;
  do {
    table = fmt::format("camera.keyframe.k{:02}", ++number);
  } while (look_settings_.contains(table + ".time"));

  SettingMap settings = look_settings_;
  write_pose(camera.pose, table, settings);
  settings[table + ".time"] = {time};
  settings["camera.motion"] = {"keyframes"};
  camera_is_scripted = false;
  set_look(std::move(settings));
  tell({fmt::format("Keyframe {} at {:g} s. C plays them, and Save scene keeps them.",
                    keyframes.size(), time)});
}

void Desk::clear_keyframes() {
  SettingMap settings = present_look();
  std::erase_if(settings,
                [](const auto& entry) { return entry.first.starts_with("camera.keyframe."); });
  settings["camera.motion"] = {"fixed"};
  set_look(std::move(settings));
}

void Desk::tell(Message message) {
  if (message.to_confirm) {
    question = std::move(message);
    dialog = Dialog::kDiscard;
    return;
  }
  std::erase_if(toasts, [&](const Toast& toast) { return toast.message.text == message.text; });
  if (toasts.size() == kMostToasts) toasts.pop_front();
  toasts.push_back({std::move(message)});
}

std::string Desk::fresh_file_name(const std::string& extension) const {
  const std::string stem =
      fmt::format("{}-{}", std::filesystem::path(facts().source).stem().string(), report.step);
  std::string name = stem + extension;
  std::error_code ignored;
  for (int copy = 2; std::filesystem::exists(name, ignored); ++copy) {
    name = fmt::format("{}-{}{}", stem, copy, extension);
  }
  return name;
}

}  // namespace biotope::ui
