// What the window knows and what the user has chosen. Panels, keys and tools all work on this.
#pragma once

#include <deque>

#include "render/ui/history.hpp"
#include "render/ui/session.hpp"
#include "render/view.hpp"

namespace biotope::ui {

enum class Tool : uint8_t { kSelect, kMove, kBrush, kErase, kBond };
enum class Dialog : uint8_t {
  kNone,
  kOpen,
  kSaveCheckpoint,
  kSaveScene,
  kSaveReplay,
  kSaveMolecule,
  kDiscard
};

struct Toast {
  Message message;
  double age = 0;
};

/// Events a second, over about the last half second.
class Rate {
 public:
  void add(double events, double seconds);
  [[nodiscard]] double value() const { return value_; }

 private:
  double events_ = 0;
  double seconds_ = 0;
  double value_ = 0;
};

class Desk {
 public:
  Desk(Session& world, Quality first_quality) : session(world), quality(first_quality) {}

  Session& session;
  Quality quality;
  Report report;  ///< The latest, but for the parts below that do not come with each.
  History history;
  std::vector<Survey> surveys;
  std::vector<StageTime> stages;
  Rate frame_rate;
  Rate step_rate;
  double running_seconds = 0;
  const char* route = "";

  // These show a change at once, and follow the world again when it has caught up.
  Scene scene;
  bool paused = false;

  SettingMap at_restart;
  uint64_t next_seed = 1;

  Camera camera;
  bool camera_is_scripted = true;  ///< Until the user moves it.
  double camera_seconds = 0;
  bool follows = false;

  Tool tool = Tool::kSelect;
  uint32_t brush = 0;
  float brush_pixels = 36;
  int brush_amount = 8;
  std::optional<Selection> selection;
  bool whole_molecule = false;       ///< Whether moving and deleting take all of it.
  std::optional<Subject> bond_from;  ///< What was selected before the click in hand.
  std::optional<Probe> click;        ///< Until it has been answered.

  bool shows_panels = true;
  bool shows_help = false;
  Dialog dialog = Dialog::kNone;
  Message question;  ///< Of Dialog::kDiscard.
  std::deque<Toast> toasts;
  Order wishes;  ///< What the panels want in the next order.

  // Requests to the frame loop, which clears them.
  bool wants_frame = true;
  bool wants_screenshot = false;
  bool wants_fullscreen = false;
  bool wants_film = false;  ///< Stays set while recording.
  bool wants_quit = false;

  /// Takes in a report. Nothing else here may be used before the first.
  void receive(Report news);
  [[nodiscard]] const Facts& facts() const { return *report.facts; }
  [[nodiscard]] bool caught_up() const { return report.commands_done == commands_sent_; }

  void send(Command command);
  void confirm_discard();
  void set_paused(bool pause);
  void step_once();
  void restart(uint64_t seed);
  void edit(Edit edit);
  void remove_selection();
  void deselect();
  [[nodiscard]] bool can_use(Tool wanted) const;

  /// Sets any live key. One of look.* or camera.* stays in the window.
  void set(const std::string& key, Value value);
  [[nodiscard]] const Value& value_of(const std::string& key) const;
  [[nodiscard]] const Look& look() const { return look_; }
  [[nodiscard]] const CameraSettings& camera_settings() const { return camera_settings_; }

  /// The look.* and camera.* keys that give the present picture.
  [[nodiscard]] SettingMap present_look() const;

  void frame_all();
  void run_camera_script();
  void toggle_orbit();
  void add_keyframe();
  void clear_keyframes();

  void tell(Message message);

  /// "plasma-1200.ckpt", with a further number if that is taken.
  [[nodiscard]] std::string fresh_file_name(const std::string& extension) const;

 private:
  void begin_run(const Facts& facts, bool same_source);
  void set_look(SettingMap settings);

  SettingMap look_settings_;
  Look look_;
  CameraSettings camera_settings_;
  uint64_t commands_sent_ = 0;
  uint64_t edits_ = 0;
};

}  // namespace biotope::ui
