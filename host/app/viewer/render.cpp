#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/advance.hpp"
#include "host/app/commands.hpp"
#include "host/app/console.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/viewer/film.hpp"
#include "host/lib/render/offscreen.hpp"
#include "sim/config/run_settings.hpp"

namespace biotope {
namespace {

constexpr uint64_t kFilmSeconds = 10;
constexpr uint64_t kPlotSamples = 300;

/// Returns whether it got as far as writing the file, as does `make_film`.
bool make_still(Simulation& simulation, OffscreenRenderer& renderer,
                const RenderArguments& options) {
  const World& world = simulation.state().world();
  check_writable(options.to);
  BatchSizer batches(BatchSizer::kResponsive);
  const auto look = read_settings<Look>(world.scene());
  const uint64_t steps = options.steps.value_or(
      simulation.state().run.resumed ? 0 : read_settings<RunSettings>(world.scene()).steps);
  // Trails need the frames that lead up to this one, back to where they have faded away.
  const auto fading = static_cast<uint64_t>(look.trails > 0 ? -4 / std::log(look.trails) : 0);
  const uint64_t lead_in = std::min(fading, steps / look.steps_per_frame);
  // A plot needs samples along the way.
  const uint64_t before = steps - lead_in * look.steps_per_frame;
  const uint64_t each = look.plot.empty() ? before : divide_up(before, kPlotSamples);
  for (uint64_t done = 0; done < before; done += each) {
    renderer.sample_metrics();
    if (!advance_interruptibly(simulation, std::min(each, before - done), batches, each == before))
      return false;
  }
  for (uint64_t frame = 0; frame < lead_in; ++frame) {
    renderer.draw(0);
    if (!advance_interruptibly(simulation, look.steps_per_frame, batches, false)) return false;
  }
  write_picture(options.to, renderer.draw(0));
  print_result(
      fmt::format("wrote {}: step {}, {}\n", options.to, world.step(), renderer.description()));
  return true;
}

bool make_film(Simulation& simulation, OffscreenRenderer& renderer, const RenderArguments& options,
               glm::ivec2 size) {
  const auto film = open_film(options.to, {size, options.fps, options.crf});
  const auto fps = static_cast<double>(options.fps);
  const Scene& scene = simulation.state().world().scene();
  const auto camera = read_settings<CameraSettings>(scene);
  const uint64_t steps_per_frame = read_settings<Look>(scene).steps_per_frame;
  const bool has_path = camera.motion == CameraSettings::Motion::kKeyframes;
  const uint64_t frames = options.frames.value_or(
      has_path ? static_cast<uint64_t>(camera.keyframes.back().time * fps) + 1
               : kFilmSeconds * options.fps);
  BatchSizer batches(BatchSizer::kResponsive);
  if (!advance_interruptibly(simulation, options.steps.value_or(0), batches, true)) return false;

  const uint64_t first = simulation.step();
  uint64_t made = 0;
  const auto finish = [&] {
    film->finish();
    print_result(fmt::format("wrote {}: {} frames from step {}, {}\n", options.to, made, first,
                             renderer.description()));
  };
  {
    ProgressBar progress(frames, "frames");
    for (bool going_on = true; going_on;) {
      film->add(renderer.draw(static_cast<double>(made) / fps));
      progress.show(++made);
      try {
        going_on =
            made < frames && advance_interruptibly(simulation, steps_per_frame, batches, false);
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

int render_command(const RenderArguments& options) {
  const glm::ivec2 size = parse_size(options.drawing.size.value_or("1280x720"));
  const bool still = names_a_picture(options.to) && options.frames.value_or(1) == 1;
  DrawingArguments drawing = options.drawing;
  // One picture is worth the wait, even without a GPU.
  if (still && drawing.quality == "auto") drawing.quality = "full";

  Simulation simulation = open_simulation(options.device, options.source);
  OffscreenRenderer& renderer = OffscreenRenderer::of(simulation.state(), size, drawing);
  print_notice(simulation.state().backend_choice);
  print_notices(simulation.take_notices());

  catch_interrupts();
  const bool written = still ? make_still(simulation, renderer, options)
                             : make_film(simulation, renderer, options, size);
  print_notices(simulation.take_notices());
  if (!written) {
    print_notice(
        fmt::format("stopped at step {}, before '{}' was written", simulation.step(), options.to));
  }
  return interrupt_exit_code();
}

}  // namespace biotope
