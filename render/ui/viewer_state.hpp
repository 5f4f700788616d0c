// What the window knows and what the user has chosen. Panels, keys and tools all work on this.
#pragma once

#include <deque>

#include "render/history.hpp"
#include "render/ui/session.hpp"
#include "render/view.hpp"

namespace biotope::ui {

enum class Tool : uint8_t { kSelect, kMove, kBrush, kErase, kBond, kForce };

/// Those from kOpen to kSaveMolecule ask for a file.
enum class Dialog : uint8_t {
  kNone,
  kOpen,
  kSaveCheckpoint,
  kSaveScene,
  kSaveReplay,
  kSaveMolecule,
  kDiscard,
  kScenes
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

class ViewerState {
 public:
  ViewerState(Session& world, Quality quality) : session(world), view{.quality = quality} {}

  Session& session;

  /// Written by `receive`, from the world's thread's reports.
  struct Received {
    Report report;  ///< The latest, but for the parts below that do not come with each.
    History history;
    std::vector<ChartData> charts;
    std::vector<StageTime> stages;
    Rate step_rate;
    double running_seconds = 0;
  } received;

  /// The world's controls. They show a change at once, and follow the world when it has caught up.
  struct Controls {
    Scene scene;
    bool paused = false;
    bool full_speed = false;
    SettingMap at_restart;
    uint64_t next_seed = 1;
  } controls;

  /// Written by the pointer, the camera's keys and the look panel.
  struct View {
    Quality quality;
    Camera camera{};
    bool camera_is_scripted = true;  ///< Until the user moves it.
    double camera_seconds = 0;
    bool follows = false;
  } view;

  /// Written by the toolbar and the pointer.
  struct Tools {
    Tool tool = Tool::kSelect;
    uint32_t brush = 0;
    float brush_pixels = 36;
    int brush_amount = 8;
    Edit::Kind force = Edit::Kind::kStir;
    float force_strength = 1;
    std::optional<Selection> selection;
    bool whole_molecule = false;       ///< Whether moving and deleting take all of it.
    std::optional<Subject> bond_from;  ///< What was selected before the latest click.
    std::optional<PickRay> click;      ///< Until it has been answered.
  } tools;

  struct Panels {
    bool shown = true;
    bool shows_help = false;
    std::optional<bool> shows_side;  ///< Until the user chooses, whether the window is wide.
    bool has_side = false;
    std::string search;
    Dialog dialog = Dialog::kNone;
    Message question;  ///< Of Dialog::kDiscard.
    std::deque<Toast> toasts;
    FrameRequest next_request;  ///< What they need from the world.
  } panels;

  /// Set by anyone, and cleared by the frame loop.
  struct Requests {
    bool frame = true;
    bool screenshot = false;
    bool fullscreen = false;
    bool film = false;  ///< Stays set while recording.
    bool quit = false;
  } requests;

  /// Written by the frame loop.
  struct Frames {
    Rate rate;
    const char* route = "";
    double drawing_seconds = 0;  ///< Measured while the Speed page is open.
  } frames;

  /// Takes in a report. Nothing else here may be used before the first.
  void receive(Report news);
  [[nodiscard]] const RunInfo& facts() const { return *received.report.facts; }
  [[nodiscard]] bool caught_up() const { return received.report.commands_done == commands_sent_; }

  void send(Command command);
  void confirm_discard();
  void end_tour();
  void set_paused(bool pause);
  void step_once();
  void restart(uint64_t seed);
  void edit(Edit edit);
  void remove_selection();
  void deselect();

  /// Whether the tool works on all that is under a ring.
  [[nodiscard]] bool has_ring() const {
    return tools.tool == Tool::kBrush || tools.tool == Tool::kErase || tools.tool == Tool::kForce;
  }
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
  void begin_run(const RunInfo& facts, bool same_source);
  void set_look(SettingMap settings);

  SettingMap look_settings_;
  Look look_;
  CameraSettings camera_settings_;
  uint64_t commands_sent_ = 0;
  uint64_t edits_ = 0;
};

}  // namespace biotope::ui
