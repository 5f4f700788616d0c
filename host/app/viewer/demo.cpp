#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/advance.hpp"
#include "host/app/commands.hpp"
#include "host/app/console.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/viewer/film.hpp"
#include "host/app/viewer/tour.hpp"
#include "host/lib/render/offscreen.hpp"
#include "render/window.hpp"

namespace biotope {
namespace {

/// Each stop once. Ctrl-C ends the film where it is.
int film_the_tour(const DemoArguments& options) {
  const ViewArguments& view = options.view;
  const glm::ivec2 size = parse_size(view.drawing.size.value_or("1280x720"));
  const auto film = open_film(options.to, {size, options.fps});
  const uint64_t frames_each = view.tour_seconds * options.fps;
  catch_interrupts();
  uint64_t made = 0;
  {
    ProgressBar progress(frames_each * tour_stops(), "frames");
    for (size_t stop = 0; stop < tour_stops() && interrupting_signal() == 0; ++stop) {
      Simulation simulation = open_simulation(view.device, [&](Device& device) {
        return start_run(device, tour_stop(stop, static_cast<double>(view.tour_seconds), device));
      });
      if (stop == 0) print_notice(simulation.state().backend_choice);
      OffscreenRenderer& renderer = OffscreenRenderer::of(simulation.state(), size, view.drawing);
      const auto look = read_settings<Look>(simulation.state().world().scene());
      BatchSizer batches(BatchSizer::kResponsive);
      for (uint64_t frame = 0; frame < frames_each; ++frame) {
        film->add(renderer.draw(static_cast<double>(frame) / static_cast<double>(options.fps)));
        progress.show(++made);
        if (!advance_interruptibly(simulation, look.steps_per_frame, batches, false)) break;
      }
    }
  }
  if (made == 0) return interrupt_exit_code();
  film->finish();
  print_result(fmt::format("wrote {}: {} frames\n", options.to, made));
  return interrupt_exit_code();
}

}  // namespace

int demo_command(const DemoArguments& options) {
  if (!options.to.empty()) return film_the_tour(options);
  if (!has_display())
    throw InputError("there is no display; `biotope demo --to tour.mp4` films the tour instead");
  return view_command(options.view);
}

}  // namespace biotope
