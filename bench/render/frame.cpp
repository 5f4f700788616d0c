// What a frame costs: the step, the filling of the instance buffer, and the drawing.
#include <algorithm>

#include "bench/bench.hpp"
#include "host/app/console.hpp"
#include "host/app/viewer/drawing_options.hpp"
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

void time_frames(Bench& bench) {
  const HeadlessContext context(bench.on_cpu() ? -1 : 0);
  // Only a GPU that does both the steps and the drawing is held to the aim.
  const bool all_on_gpu = !bench.on_cpu() && !bench.emulated() && !gl::is_software();
  const Index count = all_on_gpu ? 1 << 20 : bench.emulated() ? 1 << 11 : 1 << 16;
  const Vec2 size = all_on_gpu ? Vec2(1920, 1080) : Vec2(1280, 720);
  const Running running = bench.start("plasma", {"count=" + std::to_string(count)});
  World& world = *running.world;

  const Look look = read_settings<Look>(world.scene());
  const Camera camera =
      Camera::of_scene(world.display(), read_settings<CameraSettings>(world.scene()), size);
  const Quality quality = choose_quality({});
  Painter painter(world);
  Sheet sheet(choose_bridges(bench.backend(), 0, {}, print_notice));
  Renderer renderer;

  // Enough at a time that each turn has its share of rebuilt neighbour lists.
  const uint64_t steps = bench.emulated() ? 1 : 32;
  const auto step = [&] { world.advance(steps); };
  const auto fill = [&] {
    sheet.paint(painter, look, camera.sight());
    glFinish();
  };
  const auto draw = [&] {
    renderer.draw(sheet, camera, look, quality);
    glFinish();
  };
  const auto seconds = bench.time_in_turns({step, fill, draw}, all_on_gpu ? 21 : 5);

  const double lit = lit_share(read_image(renderer.picture(), size));
  bench.check(lit > 0.1 && lit < 0.5, "the cube of particles fills the middle of the picture");
  const double step_seconds = seconds[0] / static_cast<double>(steps);
  bench.report({"particles", static_cast<double>(count)});
  bench.report_timed({"step", 1e3 * step_seconds, "ms"});
  bench.report_timed({"fill", 1e3 * seconds[1], "ms"});
  bench.report_timed({gl::is_software() ? "draw in software" : "draw", 1e3 * seconds[2], "ms"});
  bench.report_timed({"frames a second", 1 / (step_seconds + seconds[1] + seconds[2]), "",
                      all_on_gpu ? std::optional(at_least(60)) : std::nullopt});
}

const Registered frame({"frame", Case::Kind::kBenchmark,
                        "A step of plasma, filling its instances, and drawing them", time_frames});

}  // namespace
}  // namespace biotope::bench
