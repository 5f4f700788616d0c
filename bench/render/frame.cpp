// What a frame costs: the step, the filling of the instance buffer, and the drawing.
#include <algorithm>

#include "bench/suite/trials.hpp"
#include "biotope/error.hpp"
#include "host/app/console.hpp"
#include "host/lib/render/drawing_options.hpp"
#include "render/headless.hpp"
#include "render/painter.hpp"
#include "render/renderer.hpp"

namespace biotope::bench {
namespace {

/// The share of the pixels that are far brighter than the background.
double lit_share(const Image& image) {
  size_t lit = 0;
  for (size_t i = 0; i < image.bytes.size(); i += 3) {
    if (image.bytes[i] + image.bytes[i + 1] + image.bytes[i + 2] > 120) ++lit;
  }
  return 3 * static_cast<double>(lit) / static_cast<double>(image.bytes.size());
}

/// A plasma, and all that draws it.
class Studio {
 public:
  Studio(const Bench& bench, Index count, Vec2 size)
      : running_(bench.start("plasma", {"count=" + std::to_string(count)})),
        camera_(Camera::of_scene(running_->display(),
                                 read_settings<CameraSettings>(running_->scene()), size)),
        instance_buffer_(choose_bridges(bench.backend(), 0, {}, print_notice)) {}

  [[nodiscard]] World& world() const { return *running_; }

  void fill() {
    instance_buffer_.paint(painter_, look_, camera_.visible_region());
    glFinish();
  }

  void draw() {
    renderer_.draw(instance_buffer_, camera_, look_, quality_);
    glFinish();
  }

  [[nodiscard]] bool shows_the_cube() const {
    const double lit = lit_share(read_image(renderer_.picture(), camera_.size));
    return lit > 0.1 && lit < 0.5;
  }

 private:
  Running running_;
  Look look_ = read_settings<Look>(running_->scene());
  Camera camera_;
  Quality quality_ = choose_quality({});
  Painter painter_{*running_};
  InstanceBuffer instance_buffer_;
  Renderer renderer_;
};

constexpr const char* kCheck = "the cube of particles fills the middle of the picture";

Workload drawn_frame(const Bench& bench, Index size) {
  struct Stage {
    HeadlessContext context;
    std::optional<Studio> studio;

    explicit Stage(int gpu) : context(gpu) {}
  };
  std::shared_ptr<Stage> stage;
  try {
    stage = std::make_shared<Stage>(bench.on_cpu() ? -1 : 0);
  } catch (const RunError& no_gl) {
    throw InputError(no_gl.what());
  }
  stage->studio.emplace(bench, size, Vec2(1280, 720));
  return {.run =
              [=] {
                const Stopwatch watch;
                stage->studio->fill();
                stage->studio->draw();
                return watch.seconds();
              },
          .verify = [=] { require(stage->studio->shows_the_cube(), kCheck); },
          .items = static_cast<double>(size),
          .memory = stage->studio->world().device().used_bytes()};
}

void time_frames(Bench& bench) {
  const HeadlessContext context(bench.on_cpu() ? -1 : 0);
  // Only a GPU that does both the steps and the drawing is held to the aim.
  const bool all_on_gpu = !bench.on_cpu() && !bench.emulated() && !gl::is_software();
  const Index count = all_on_gpu ? 1 << 20 : bench.emulated() ? 1 << 11 : 1 << 16;
  Studio studio(bench, count, all_on_gpu ? Vec2(1920, 1080) : Vec2(1280, 720));

  // Enough at a time that each turn has its share of rebuilt neighbour lists.
  const uint64_t steps = bench.emulated() ? 1 : 32;
  const auto seconds = bench.time_in_turns(
      {[&] { studio.world().advance(steps); }, [&] { studio.fill(); }, [&] { studio.draw(); }},
      all_on_gpu ? 21 : 5);
  bench.check(studio.shows_the_cube(), kCheck);
  const double step_seconds = seconds[0] / static_cast<double>(steps);
  bench.report({"particles", static_cast<double>(count)});
  bench.report_timed({"step", 1e3 * step_seconds, "ms"});
  bench.report_timed({"fill", 1e3 * seconds[1], "ms"});
  bench.report_timed({gl::is_software() ? "draw in software" : "draw", 1e3 * seconds[2], "ms"});
  bench.report_timed({"frames a second", 1 / (step_seconds + seconds[1] + seconds[2]), "",
                      all_on_gpu ? std::optional(at_least(60)) : std::nullopt});
}

const Registered frame({"frame", kBenchmark,
                        "A step of plasma, filling its instances, and drawing them", time_frames});

}  // namespace

std::vector<Trial> frame_trials() {
  return {{"drawn-frame", "particles", kCheck, {16384, 131072, 1048576}, 0, drawn_frame}};
}

}  // namespace biotope::bench
