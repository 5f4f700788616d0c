#include "render/ui/viewer_state.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/text.hpp"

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

void ViewerState::receive(Report news) {
  if (news.touring && !received.report.facts) panels.shown = false;
  if (!received.report.facts || news.facts->start != facts().start) {
    begin_run(*news.facts, received.report.facts && news.facts->opening == facts().opening);
    news.selection.reset();
  } else if (news.step > received.report.step) {
    received.step_rate.add(static_cast<double>(news.step - received.report.step), 0);
  }
  // A report that was made before the tour was ended must not end it again.
  news.touring &= news.commands_done == commands_sent_;
  received.report = std::move(news);
  if (received.report.metrics) received.history.add(received.report.step, *received.report.metrics);
  if (received.report.charts) received.charts = std::move(*received.report.charts);
  if (received.report.stages) received.stages = std::move(*received.report.stages);
  if (caught_up()) {
    controls.scene = facts().scene;
    controls.paused = received.report.paused;
  }
  requests.frame |= received.report.owes_steps || !caught_up();

  if (tools.selection && !received.report.selection && !received.report.answers_click) {
    tell({fmt::format("{} {} is gone", tools.selection->subject.table,
                      tools.selection->subject.id)});
  }
  if (tools.selection || received.report.answers_click) tools.selection = received.report.selection;
  if (!tools.selection) view.follows = false;
  if (const auto from =
          received.report.answers_click ? std::exchange(tools.bond_from, {}) : std::nullopt) {
    if (tools.selection)
      edit({.kind = Edit::Kind::kBond, .subject = *from, .other = tools.selection->subject.id});
    deselect();
  }
  if (!can_use(tools.tool)) tools.tool = Tool::kSelect;
  if (tools.brush >= received.report.display.brushes.size()) tools.brush = 0;
}

void ViewerState::begin_run(const RunInfo& facts, bool same_source) {
  controls.scene = facts.scene;
  controls.next_seed = controls.scene.seed;
  received.history = {};
  received.charts.clear();
  received.stages.clear();
  controls.at_restart.clear();
  received.running_seconds = 0;
  deselect();
  if (same_source) return;
  SettingMap settings = controls.scene.settings;
  std::erase_if(settings, [](const auto& entry) { return !is_look_key(entry.first); });
  set_look(std::move(settings));
  run_camera_script();
  panels.next_request.scatter_axes.clear();
}

void ViewerState::send(Command command) {
  session.send(std::move(command));
  ++commands_sent_;
  requests.frame = true;
}

void ViewerState::confirm_discard() {
  if (panels.question.to_confirm) send(*std::exchange(panels.question.to_confirm, std::nullopt));
  panels.dialog = Dialog::kNone;
}

void ViewerState::end_tour() {
  send(EndTour{});
  received.report.touring = view.camera_is_scripted = false;
  panels.shown = true;
  set("look.title", "");
  tell({"The world is yours. F1 shows the keys"});
}

void ViewerState::set_paused(bool pause) { send(Pause{controls.paused = pause}); }

void ViewerState::step_once() {
  if (!controls.paused) set_paused(true);
  send(StepOnce{});
}

void ViewerState::restart(uint64_t seed) {
  send(Restart{seed, controls.at_restart, look_settings_});
}

void ViewerState::edit(Edit edit) {
  edit.serial = ++edits_;
  const bool takes_subject = edit.kind == Edit::Kind::kMove || edit.kind == Edit::Kind::kRemove;
  edit.whole = takes_subject && tools.whole_molecule && received.report.display.can_bond;
  send(std::move(edit));
}

void ViewerState::remove_selection() {
  if (!tools.selection || !received.report.display.can_erase) return;
  edit({.kind = Edit::Kind::kRemove, .subject = tools.selection->subject});
  deselect();
}

void ViewerState::deselect() {
  tools.selection.reset();
  view.follows = false;
}

bool ViewerState::can_use(Tool wanted) const {
  switch (wanted) {
    case Tool::kMove: return received.report.display.can_move;
    case Tool::kBrush: return !received.report.display.brushes.empty();
    case Tool::kErase: return received.report.display.can_erase;
    case Tool::kBond: return received.report.display.can_bond;
    case Tool::kForce: return received.report.display.stirring_speed > 0;
    default: return true;
  }
}

void ViewerState::set(const std::string& key, Value value) {
  if (!is_look_key(key)) {
    controls.scene.settings[key] = {std::move(value)};
    send(Retune{{{key, controls.scene.settings[key]}}});
    return;
  }
  SettingMap settings = key == "camera.motion" ? present_look() : look_settings_;
  settings[key] = {std::move(value)};
  set_look(std::move(settings));
  if (key == "camera.motion") run_camera_script();
}

void ViewerState::set_look(SettingMap settings) {
  try {
    Parameters parameters(Scene{.world = "", .settings = std::move(settings)});
    Look look = Look::declare(parameters);
    camera_settings_ = CameraSettings::declare(parameters);
    look_ = std::move(look);
    look_settings_ = parameters.scene().settings;
    requests.frame = true;
  } catch (const InputError& error) {
    tell({error.what(), true});
  }
}

const Value& ViewerState::value_of(const std::string& key) const {
  const SettingMap& settings = is_look_key(key)                    ? look_settings_
                               : controls.at_restart.contains(key) ? controls.at_restart
                                                                   : controls.scene.settings;
  return settings.at(key).value;
}

SettingMap ViewerState::present_look() const {
  SettingMap settings = look_settings_;
  // A camera that is still where the scene put it should go on fitting any size of world.
  if (!view.camera_is_scripted || camera_settings_.motion != CameraSettings::Motion::kFixed) {
    write_pose(view.camera.pose, "camera", settings);
  }
  return settings;
}

void ViewerState::frame_all() {
  view.camera.frame_all();
  view.camera_is_scripted = view.follows = false;
}

void ViewerState::run_camera_script() {
  view.camera_is_scripted = true;
  view.camera_seconds = 0;
  view.follows = false;
}

void ViewerState::toggle_orbit() {
  const bool orbits =
      view.camera_is_scripted && camera_settings_.motion == CameraSettings::Motion::kOrbit;
  set("camera.motion", orbits ? "fixed" : "orbit");
}

void ViewerState::add_keyframe() {
  const auto& keyframes = camera_settings_.keyframes;
  const double time = keyframes.empty() ? 0 : keyframes.back().time + kSecondsBetweenKeyframes;
  size_t number = keyframes.size();
  std::string table;
  do {
    table = fmt::format("camera.keyframe.k{:02}", ++number);
  } while (look_settings_.contains(table + ".time"));

  SettingMap settings = look_settings_;
  write_pose(view.camera.pose, table, settings);
  settings[table + ".time"] = {time};
  settings["camera.motion"] = {"keyframes"};
  view.camera_is_scripted = false;
  set_look(std::move(settings));
  tell({fmt::format("Keyframe {} at {:g} s. C plays them, and Save scene keeps them.",
                    keyframes.size(), time)});
}

void ViewerState::clear_keyframes() {
  SettingMap settings = present_look();
  std::erase_if(settings,
                [](const auto& entry) { return entry.first.starts_with("camera.keyframe."); });
  settings["camera.motion"] = {"fixed"};
  set_look(std::move(settings));
}

void ViewerState::tell(Message message) {
  if (message.to_confirm) {
    panels.question = std::move(message);
    panels.dialog = Dialog::kDiscard;
    return;
  }
  std::erase_if(panels.toasts,
                [&](const Toast& toast) { return toast.message.text == message.text; });
  if (panels.toasts.size() == kMostToasts) panels.toasts.pop_front();
  panels.toasts.push_back({std::move(message)});
}

std::string ViewerState::fresh_file_name(const std::string& extension) const {
  const std::string stem = fmt::format(
      "{}-{}", std::filesystem::path(facts().source).stem().string(), received.report.step);
  std::string name = stem + extension;
  std::error_code ignored;
  for (int copy = 2; std::filesystem::exists(name, ignored); ++copy) {
    name = fmt::format("{}-{}{}", stem, copy, extension);
  }
  return name;
}

}  // namespace biotope::ui
