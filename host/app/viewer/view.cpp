#include <fmt/format.h>

#include "host/app/interrupt.hpp"
#include "host/app/replay.hpp"
#include "host/app/viewer/drawing_options.hpp"
#include "host/app/viewer/live_session.hpp"
#include "host/app/viewer/opening.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "render/ui/viewer.hpp"

namespace biotope {
namespace {

void save_interrupted(Stagehand& stagehand) {
  if (stagehand.broken()) return;
  World& world = stagehand.world();
  const std::string path = fmt::format("{}-{}-{}.ckpt", world.scene().world,
                                       stagehand.run_id().substr(0, 6), world.step());
  write_checkpoint(path, stagehand.timeline().snapshot(), stagehand.run_id());
  print_notice(
      fmt::format("stopped at step {}; continue with `biotope view {}`", world.step(), path));
}

}  // namespace

int view_command(const ViewOptions& options) {
  const glm::ivec2 size = options.drawing.size ? parse_size(*options.drawing.size) : glm::ivec2(0);
  if (!options.record.empty()) const Replacement writable(options.record);
  LiveSession session(options);
  {
    Window window(size);
    const auto notify = [&session](const std::string& notice) { session.tell({notice}); };
    catch_interrupts();
    ui::run_viewer(
        window, session, choose_quality(options.drawing),
        choose_bridges(session.backend(), options.device.device, options.drawing, notify));
  }
  session.finish([&](Stagehand& stagehand) {
    if (!options.record.empty()) {
      write_replay(options.record, stagehand.simulation(), stagehand.simulation().start.scene);
    }
    if (interrupting_signal() != 0) return save_interrupted(stagehand);
    if (!options.frames) return;
    World& world = stagehand.world();
    print_result(fmt::format("step {}, digest {}\n", world.step(), digest(world.snapshot())));
  });
  return interrupt_exit_code();
}

int default_command() {
  if (has_display()) return view_command({});

  RenderOptions options;
  options.source = opening_source({}, *open_device(options.device).device);
  options.to = "biotope.png";
  std::error_code ignored;
  for (int copy = 2; std::filesystem::exists(options.to, ignored); ++copy) {
    options.to = fmt::format("biotope-{}.png", copy);
  }
  options.to = std::filesystem::absolute(options.to);
  print_notice(
      fmt::format("there is no display, so this runs '{}' without a window and draws how it ends; "
                  "`biotope --help` lists the commands",
                  options.source.name));
  return render_command(options);
}

}  // namespace biotope
