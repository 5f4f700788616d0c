// All that passes between the window's thread and the world's. The window sends commands, and
// requests one frame at a time; the world answers each request with a report.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/engine/world.hpp"
#include "sim/view/canvas.hpp"
#include "sim/view/gl_bridge.hpp"

namespace biotope {

struct Image;

namespace ui {

struct Pause {
  bool paused = true;
};

struct StepOnce {};

struct Retune {
  SettingMap changes;
};

struct Open {
  std::string source;
  bool confirmed = false;  ///< Whether the user has agreed to lose what is not saved.
};

// Below, `look` is all the look.* and camera.* keys. Only the window changes them, so that looking
// never touches the world.

struct Restart {
  uint64_t seed = 1;
  SettingMap changes;
  SettingMap look;
};

struct Save {
  enum class Kind : uint8_t { kCheckpoint, kScene, kReplay };

  Kind kind = Kind::kCheckpoint;
  std::string path;
  SettingMap look;
};

struct SaveMolecule {
  std::string path;
  uint64_t atom;
};

/// Leaves the tour's present world to the user.
struct EndTour {};

/// Shows a frame of a trajectory.
struct Seek {
  uint64_t frame;
};

using Command =
    std::variant<Pause, StepOnce, Retune, Edit, Open, Restart, Save, SaveMolecule, EndTour, Seek>;

inline bool is_look_key(const std::string& key) {
  return key.starts_with("look.") || key.starts_with("camera.");
}

struct FrameRequest {
  GlBridge* bridge = nullptr;  ///< Open, and left alone until the report comes.
  Look look{};
  VisibleRegion visible_region{};
  std::optional<PickRay> click{};  ///< Picks a new subject.
  std::optional<Subject> subject{};
  bool wants_charts = false;
  bool wants_stages = false;
  bool full_speed = false;  ///< Whether the world steps on, and does not wait for frames.
  std::map<size_t, std::array<size_t, 2>> scatter_axes{};  ///< By chart; the first two if absent.
};

/// What seldom changes.
struct RunInfo {
  uint64_t opening = 0;  ///< Counts the sources that have been opened.
  uint64_t start = 0;    ///< Counts restarts too.
  std::string source;
  Scene scene;
  std::vector<Parameter> parameters;
  std::vector<std::string> colourings;
  std::string backend;
  std::string device;
};

struct Selection {
  Subject subject;
  std::optional<Ball> shape{};
  Inspection inspection{};  ///< Its facts begin with the row's columns.
};

struct Distribution {
  Histogram counts{};
  ColumnStatistics spread{};
};

/// For a chart of a table's columns.
struct ChartData {
  std::vector<Distribution> distributions;
  std::vector<Vec2> points;
};

struct Report {
  Drawing drawing;
  std::shared_ptr<const RunInfo> facts;
  Display display;
  uint64_t commands_done = 0;
  uint64_t step = 0;
  double time = 0;
  size_t used_bytes = 0;
  bool paused = false;
  bool owes_steps = false;  ///< Whether more will follow, paused or not.
  bool ends_batch = false;  ///< Whether it is a whole `steps_per_frame` after the last such frame.
  bool answers_click = false;
  bool touring = false;
  uint64_t frames = 0;  ///< In the trajectory that is played back; 0 for a living world.
  uint64_t frame = 0;
  std::optional<Selection> selection;

  // These come only a few times a second.
  std::optional<Metrics> metrics;
  std::optional<std::vector<ChartData>> charts;  ///< One for each chart.
  std::optional<std::vector<StageTime>> stages;  ///< In seconds a frame.
};

struct Message {
  std::string text;
  bool is_error = false;
  std::optional<Open> to_confirm{};  ///< If set, the text says what this would lose.
};

struct SceneEntry {
  std::string name;
  std::string world;
  std::string summary;
};

/// The world on its own thread, and the files. No call waits for a step, but for `recall`.
class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session() = default;

  virtual void send(Command command) = 0;
  virtual void order(FrameRequest order) = 0;
  virtual std::optional<Report> take_report() = 0;

  /// Returns once the world's thread has let go of the last request's bridge.
  virtual void recall() noexcept = 0;

  virtual std::vector<Message> take_messages() = 0;
  [[nodiscard]] virtual std::vector<SceneEntry> scenes() const = 0;

  /// Whether the window should close, as after Ctrl-C.
  [[nodiscard]] virtual bool over() const = 0;

  // These run on the caller's thread, and throw if they fail. A film is then over.
  virtual void save_picture(const std::string& path, const Image& image) = 0;
  virtual void begin_film(const std::string& path, glm::ivec2 size) = 0;
  virtual void add_to_film(const Image& image) = 0;
  virtual void end_film() = 0;
};

}  // namespace ui
}  // namespace biotope
