#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "host/app/console.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/pace.hpp"
#include "host/app/viewer/drawing_options.hpp"
#include "host/app/viewer/film.hpp"
#include "render/headless.hpp"
#include "render/overlay.hpp"
#include "render/painter.hpp"
#include "sim/core/error.hpp"
#include "sim/core/run_settings.hpp"

namespace biotope {
namespace {

constexpr uint64_t kFilmSeconds = 10;
constexpr double kSecondsAtOnce = 0.2;

/// A world, and all that it takes to draw it without a window.
class Studio {
 public:
  Studio(World& world, const RenderOptions& options, const DrawingOptions& drawing, Vec2 size)
      : world_(world),
        look_(read_settings<Look>(world.scene())),
        camera_(read_settings<CameraSettings>(world.scene())),
        size_(size),
        context_(world.device().backend() == "cuda" ? options.device.device : -1),
        quality_(choose_quality(drawing)),
        painter_(world),
        sheet_(
            choose_bridges(world.device().backend(), options.device.device, drawing, print_notice)),
        overlay_(std::max(std::min(size.x / 1280, size.y / 720), 0.8F)) {
    painter_.check_colouring(look_.colour);
  }

  [[nodiscard]] const Look& look() const { return look_; }
  [[nodiscard]] const CameraSettings& camera() const { return camera_; }
  [[nodiscard]] const char* route() const { return sheet_.route(); }

  void draw(double seconds) {
    Camera camera = Camera::of_scene(world_.display(), camera_, size_, seconds);
    sheet_.paint(painter_, look_, camera.sight());
    keep_above_ground(camera, sheet_);
    renderer_.draw(sheet_, camera, look_, quality_);
  }

  Image image() {
    if (look_.legend) overlay_.caption(sheet_.drawing().legend, renderer_.picture());
    return read_image(renderer_.picture(), size_);
  }

 private:
  World& world_;
  Look look_;
  CameraSettings camera_;
  Vec2 size_;
  HeadlessContext context_;
  Quality quality_;
  Painter painter_;
  Sheet sheet_;
  Renderer renderer_;
  Overlay overlay_;
};

/// Steps a world in batches short enough for Ctrl-C and the progress bar.
class Stepper {
 public:
  explicit Stepper(const Simulation& simulation) : simulation_(simulation) {}

  /// False if it was interrupted.
  bool advance(uint64_t steps, bool with_progress) {
    ProgressBar progress(steps, "steps");
    for (uint64_t done = 0; done < steps && interrupting_signal() == 0;) {
      done += pace_.take(simulation_.world->step(), steps - done,
                         [&](uint64_t some) { simulation_.timeline->advance(some); });
      print_notices(simulation_.world->take_notices());
      if (with_progress) progress.show(done);
    }
    return interrupting_signal() == 0;
  }

 private:
  const Simulation& simulation_;
  Pace pace_{kSecondsAtOnce};
};

/// Returns whether it got as far as writing the file, as does `make_film`.
bool make_still(const Simulation& simulation, Studio& studio, const RenderOptions& options) {
  const World& world = *simulation.world;
  check_writable(options.to);
  Stepper stepper(simulation);
  const Look& look = studio.look();
  const uint64_t steps = options.steps.value_or(
      simulation.resumed ? 0 : read_settings<RunSettings>(world.scene()).steps);
  // Trails need the frames that lead up to this one, back to where they have faded away.
  const auto fading = static_cast<uint64_t>(look.trails > 0 ? -4 / std::log(look.trails) : 0);
  const uint64_t lead_in = std::min(fading, steps / look.steps_per_frame);
  if (!stepper.advance(steps - lead_in * look.steps_per_frame, true)) return false;
  for (uint64_t frame = 0; frame < lead_in; ++frame) {
    studio.draw(0);
    if (!stepper.advance(look.steps_per_frame, false)) return false;
  }
  studio.draw(0);
  write_picture(options.to, studio.image());
  print_result(fmt::format("wrote {}: step {}, drawn by {} from {}\n", options.to, world.step(),
                           gl::renderer_name(), studio.route()));
  return true;
}

bool make_film(const Simulation& simulation, Studio& studio, const RenderOptions& options,
               glm::ivec2 size) {
  const auto film = open_film(options.to, {size, options.fps, options.crf});
  const auto fps = static_cast<double>(options.fps);
  const bool has_path = studio.camera().motion == CameraSettings::Motion::kKeyframes;
  const uint64_t frames = options.frames.value_or(
      has_path ? static_cast<uint64_t>(studio.camera().keyframes.back().time * fps) + 1
               : kFilmSeconds * options.fps);
  Stepper stepper(simulation);
  if (!stepper.advance(options.steps.value_or(0), true)) return false;

  const uint64_t first = simulation.world->step();
  uint64_t made = 0;
  const auto finish = [&] {
    film->finish();
    print_result(fmt::format("wrote {}: {} frames from step {}, drawn by {} from {}\n", options.to,
                             made, first, gl::renderer_name(), studio.route()));
  };
  {
    ProgressBar progress(frames, "frames");
    for (bool going_on = true; going_on;) {
      studio.draw(static_cast<double>(made) / fps);
      film->add(studio.image());
      progress.show(++made);
      try {
        going_on = made < frames && stepper.advance(studio.look().steps_per_frame, false);
      } catch (const RunError&) {
        finish();  // What led up to the failure is worth keeping.
        throw;
      }
    }
  }
  finish();
  return true;
}

}  // namespace

int render_command(const RenderOptions& options) {
  const glm::ivec2 size = parse_size(options.drawing.size.value_or("1280x720"));
  const bool still = names_a_picture(options.to) && options.frames.value_or(1) == 1;
  DrawingOptions drawing = options.drawing;
  // One picture is worth the wait, even without a GPU.
  if (still && drawing.quality == "auto") drawing.quality = "full";

  const OpenedDevice opened = open_device(options.device);
  const Simulation simulation = start_simulation(*opened.device, options.source);
  Studio studio(*simulation.world, options, drawing, size);
  print_notice(opened.choice);
  print_notices(simulation.notices);

  catch_interrupts();
  const bool written = still ? make_still(simulation, studio, options)
                             : make_film(simulation, studio, options, size);
  if (!written) {
    print_notice(fmt::format("stopped at step {}, before '{}' was written",
                             simulation.world->step(), options.to));
  }
  return interrupt_exit_code();
}

}  // namespace biotope
