// The frame loop. While one sheet is drawn, the world paints the other and takes its next steps.
#include "render/ui/viewer.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "render/ui/file_dialog.hpp"
#include "render/ui/pointer.hpp"
#include "render/ui/scene_browser.hpp"
#include "render/ui/widgets.hpp"

namespace biotope::ui {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// After this many frames in which nothing happens, the loop sleeps until something does.
constexpr int kFramesBeforeRest = 4;
constexpr double kRestSeconds = 0.25;

/// Following comes no closer than this many of the subject's radii.
constexpr float kFollowSpan = 50;

class Viewer {
 public:
  Viewer(Window& window, Session& session, const Quality& quality, const BridgeMaker& bridges)
      : window_(window),
        state_(session, quality),
        sheets_{InstanceBuffer(bridges), InstanceBuffer(bridges)} {}

  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer() { state_.session.recall(); }

  void run() {
    while (!window_.closing() && !state_.requests.quit && !state_.session.over()) {
      const auto presses = input_.gather(quiet_frames_ > kFramesBeforeRest ? kRestSeconds : 0);
      const auto start = Clock::now();
      exchange_with_world();
      if (state_.received.report.facts) show_frame(presses);
      const bool busy = ordered_ || state_.requests.frame || ImGui::IsAnyMouseDown() ||
                        input_.lively() || !presses.empty() ||
                        state_.panels.dialog != Dialog::kNone;
      quiet_frames_ = busy ? 0 : quiet_frames_ + 1;
      // In case the driver does not wait for the screen.
      std::this_thread::sleep_until(start + Seconds(0.95 * window_.refresh_seconds()));
    }
    if (film_) state_.session.end_film();
  }

 private:
  struct Film {
    std::string path;
    glm::ivec2 size;
    uint64_t frames = 0;
  };

  [[nodiscard]] const InstanceBuffer& front() const { return sheets_[front_]; }

  void exchange_with_world() {
    for (Message& message : state_.session.take_messages()) state_.tell(std::move(message));
    if (auto report = state_.session.take_report()) receive(std::move(*report));
    const bool running = state_.received.report.facts && !state_.controls.paused;
    if (ordered_ || !(running || state_.requests.frame || state_.tools.click)) return;

    FrameRequest order = state_.panels.next_request;
    try {
      order.bridge = &sheets_[1 - front_].open();
    } catch (const std::runtime_error& error) {
      if (!state_.received.report.facts) throw;
      return state_.tell({error.what(), true});
    }
    order.look = state_.look();
    order.full_speed = state_.controls.full_speed;
    if (state_.received.report.facts) order.visible_region = state_.view.camera.visible_region();
    order.click = std::exchange(state_.tools.click, std::nullopt);
    if (state_.tools.selection) order.subject = state_.tools.selection->subject;
    state_.session.order(std::move(order));
    state_.requests.frame = false;
    ordered_ = true;
  }

  void receive(Report report) {
    ordered_ = false;
    const bool fitted = sheets_[1 - front_].close(report.drawing);
    // It was ordered with the last world's look and camera.
    const bool is_new =
        !state_.received.report.facts || report.facts->opening != state_.facts().opening;
    if (!state_.received.report.facts)
      state_.tell({report.touring ? "Any key or click takes over" : "F1 shows the keys"});
    state_.receive(std::move(report));
    if (is_new) shown_ = false;
    state_.requests.frame |= !fitted || is_new;
    if (!fitted || is_new) return;
    front_ = 1 - front_;
    state_.frames.route = front().route();
    shown_ = fresh_ = true;
  }

  void show_frame(const std::vector<KeyPress>& presses) {
    fit_to_screen();
    ImGui::NewFrame();
    const double seconds = ImGui::GetIO().DeltaTime;
    state_.received.step_rate.add(0, seconds);
    state_.frames.rate.add(1, seconds);
    if (!state_.controls.paused) state_.received.running_seconds += seconds;

    if (!state_.received.report.touring) {
      obey_keys(state_, presses);
    } else if (!presses.empty() || ImGui::IsAnyMouseDown() || ImGui::GetIO().MouseWheel != 0) {
      state_.end_tour();
    }
    if (std::string path = window_.take_dropped(); !path.empty())
      state_.send(Open{std::move(path)});
    if (std::exchange(state_.requests.fullscreen, false)) window_.toggle_fullscreen();
    window_.set_title(title());
    if (window_.minimised()) {
      // A film goes on, at the size that the picture last had.
      if (shown_ && film_) draw_picture();
      return ImGui::EndFrame();
    }

    const Area area = show_panels();
    const Vec2 ratio = vec(ImGui::GetIO().DisplayFramebufferScale);
    move_camera(area, glm::max(glm::round(area.size * ratio), 1.0F), seconds);
    if (state_.panels.shown) mark_selection(state_, area);
    if (shown_) draw_picture();
    ImGui::Render();
    present(area.low * ratio);
  }

  /// "plasma, step 1200, paused - Biotope". While running, the step is brought up to date seldom.
  std::string title() {
    const bool at_rest =
        state_.controls.paused && state_.caught_up() && !state_.received.report.owes_steps;
    if (at_rest || ImGui::GetTime() > titled_at_ + kRestSeconds) {
      titled_at_ = ImGui::GetTime();
      titled_step_ = state_.received.report.step;
    }
    std::string title = fmt::format("{}, step {}", state_.facts().source, titled_step_);
    if (at_rest) title += ", paused";
    if (const auto& selection = state_.tools.selection) {
      title += fmt::format(", {} {}", selection->subject.table, selection->subject.id);
    }
    if (state_.received.report.touring) title += ", on tour";
    if (state_.panels.dialog == Dialog::kScenes) title += ", choosing a scene";
    if (file_dialog_.takes_typing()) title += ", choosing a file";
    if (state_.panels.dialog == Dialog::kDiscard) title += ", leave it?";
    return title + " - Biotope";
  }

  /// The window may have moved to a screen of another density.
  void fit_to_screen() {
    const float scale = window_.content_scale();
    const float ratio = std::max(ImGui::GetIO().DisplayFramebufferScale.y, 1.0F);
    if (scale != overlay_.scale()) overlay_.set_scale(scale);
    ImGui::GetIO().FontGlobalScale = 1 / ratio;
    apply_theme(scale / ratio);
  }

  Area show_panels() {
    const Vec2 window = vec(ImGui::GetIO().DisplaySize);
    const Area area = show_frame_panels(state_, window);
    if (state_.panels.shown) {
      show_tool_options(state_, area);
      show_inspector(state_, area);
    }
    show_toasts(state_, area);
    show_help(state_, window);
    file_dialog_.show(state_, window);
    scene_browser_.show(state_, window);
    show_confirmation(state_, window);
    return area;
  }

  void move_camera(const Area& area, Vec2 pixels, double seconds) {
    const CameraSettings& settings = state_.camera_settings();
    state_.view.camera_seconds += seconds;
    if (settings.motion == CameraSettings::Motion::kKeyframes && !state_.received.report.touring &&
        state_.view.camera_seconds > settings.keyframes.back().time + 1) {
      state_.view.camera_seconds = 0;
    }
    Camera& camera = state_.view.camera;
    const Pose by_hand = camera.pose;
    camera = Camera::of_scene(state_.received.report.display, settings, pixels,
                              state_.view.camera_seconds);
    if (state_.view.follows) state_.view.camera_is_scripted = false;
    if (!state_.view.camera_is_scripted) camera.pose = by_hand;
    if (shown_) pointer_.update(state_, input_, area, renderer_);
    follow(seconds);
    if (fresh_ || camera.pose != drawn_.pose) keep_above_ground(camera, front());
  }

  /// Closes in on the selection for a moment, and then leaves the zoom to the user.
  void follow(double seconds) {
    followed_seconds_ = state_.view.follows ? followed_seconds_ + seconds : 0;
    if (!state_.view.follows || !state_.tools.selection || !state_.tools.selection->shape) return;
    const Ball& subject = *state_.tools.selection->shape;
    Pose& pose = state_.view.camera.pose;
    const auto share = static_cast<float>(1 - std::exp(-8 * seconds));
    pose.target = glm::mix(pose.target, subject.centre, share);
    if (followed_seconds_ > 0.8) return;
    pose.span *= std::pow(std::min(kFollowSpan * subject.radius / pose.span, 1.0F), 0.7F * share);
  }

  void draw_picture() {
    const Camera& camera = state_.view.camera;
    const bool moved = camera.pose != drawn_.pose || camera.size != drawn_.size;
    const bool fresh = std::exchange(fresh_, false);
    if (moved) quiet_frames_ = 0;
    // A field of cells is painted only where it is seen.
    const auto& layers = front().drawing().layers;
    state_.requests.frame |=
        moved && std::ranges::count(layers, Shape::kHexagons, &Layer::shape) > 0;
    try {
      if (fresh || moved) {
        drawn_ = camera;
        draw_scene(!moved || state_.view.camera_is_scripted || state_.view.follows);
      }
    } catch (const std::runtime_error& error) {
      state_.tell({error.what(), true});
      state_.view.quality = {.full = false};
      drawn_ = {};
    }
    try {
      keep_pictures(fresh && state_.received.report.ends_batch);
    } catch (const std::runtime_error& error) {
      state_.tell({error.what(), true});
      state_.requests.film = false;
    }
  }

  void draw_scene(bool linger) {
    const auto start = Clock::now();
    const Report& report = state_.received.report;
    renderer_.draw(front(), drawn_, state_.look(), state_.view.quality, linger);
    overlay_.draw_captions({state_.look(), front().drawing().legend, drawn_, report.display,
                            state_.received.history, report.step, report.time},
                           renderer_.picture());
    if (!state_.panels.next_request.wants_stages) return;
    glFinish();
    double& mean = state_.frames.drawing_seconds;
    mean = std::lerp(mean, Seconds(Clock::now() - start).count(), mean > 0 ? 0.1 : 1);
  }

  void keep_pictures(bool is_film_frame) {
    const gl::Target& picture = renderer_.picture();
    if (std::exchange(state_.requests.screenshot, false)) {
      const std::string path = state_.fresh_file_name(".png");
      state_.session.save_picture(path, read_image(picture, picture.size));
      state_.tell({"Saved " + path});
    }
    if (state_.requests.film && !film_) {
      const Film film{state_.fresh_file_name(".mp4"), picture.size};
      state_.session.begin_film(film.path, film.size);
      film_ = film;
      is_film_frame = true;
    }
    if (!film_) return;
    if (!state_.requests.film) {
      const Film film = *std::exchange(film_, std::nullopt);
      state_.session.end_film();
      state_.tell({fmt::format("Saved {}: {} frames", film.path, film.frames)});
    } else if (is_film_frame) {
      const Image image = read_image(picture, film_->size);
      Film film = *std::exchange(film_, std::nullopt);
      state_.session.add_to_film(image);
      ++film.frames;
      film_ = std::move(film);
    }
  }

  void present(glm::ivec2 top_left) {
    const glm::ivec2 window = window_.pixels();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, window.x, window.y);
    glClear(GL_COLOR_BUFFER_BIT);
    if (const gl::Target& picture = renderer_.picture(); picture.framebuffer != 0) {
      const glm::ivec2 size = picture.size;
      const int top = window.y - top_left.y;
      glBlitNamedFramebuffer(picture.framebuffer, 0, 0, 0, size.x, size.y, top_left.x, top - size.y,
                             top_left.x + size.x, top, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    overlay_.draw(*ImGui::GetDrawData());
    window_.show_frame();
  }

  Window& window_;
  ViewerState state_;
  std::array<InstanceBuffer, 2> sheets_;
  size_t front_ = 0;
  bool ordered_ = false;  ///< Whether the world has the other sheet.
  bool shown_ = false;    ///< Whether the front sheet is of the present world.
  bool fresh_ = false;    ///< Whether it has yet to be drawn.
  Camera drawn_;
  Renderer renderer_;
  Overlay overlay_{window_.content_scale()};
  Window::Input input_{window_};
  Pointer pointer_;
  FileDialog file_dialog_;
  SceneBrowser scene_browser_;
  std::optional<Film> film_;
  double followed_seconds_ = 0;
  double titled_at_ = 0;
  uint64_t titled_step_ = 0;
  int quiet_frames_ = 0;
};

}  // namespace

void run_viewer(Window& window, Session& session, const Quality& quality,
                const BridgeMaker& bridges) {
  Viewer(window, session, quality, bridges).run();
}

}  // namespace biotope::ui
