#include <cstdlib>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "cuda/interop.hpp"
#include "cuda/probe.hpp"
#include "host/app/console.hpp"
#include "host/app/exit_code.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/viewer/live_session.hpp"
#include "host/app/viewer/tour.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "host/lib/render/drawing_options.hpp"
#include "host/lib/replay.hpp"
#include "render/ui/viewer.hpp"

namespace biotope {
namespace {

void save_unfinished(Controller& controller) {
  if (controller.broken() || !controller.is_worth_keeping()) return;
  World& world = controller.world();
  const std::string path = rescue_path(controller.run());
  write_checkpoint(path, controller.timeline().snapshot(), controller.run_id());
  print_notice(
      fmt::format("stopped at step {}; continue with `biotope view {}`", world.step(), path));
}

/// `cut_short` is for any end but the closing of the window.
void leave(Controller& controller, const ViewArguments& options, bool cut_short) {
  if (cut_short) save_unfinished(controller);
  if (!options.record.empty()) {
    write_replay(options.record, controller.run(), controller.run().start.scene);
  }
  if (cut_short || !options.frames) return;
  if (controller.broken()) throw RunError("the run failed before its last frame");
  World& world = controller.world();
  print_result(fmt::format("step {}, digest {}\n", world.step(), digest(world.snapshot())));
}

/// Simulates on the GPU that draws, so that frames need not cross between GPUs.
ViewArguments on_gpu_that_draws(ViewArguments options) {
  if (options.names_device || options.device.backend == "cpu" || !has_display() || count_gpus() < 2)
    return options;
  const Window hidden({1, 1}, false);
  const auto gpu = gpu_of_gl_context();
  if (gpu && probe_cuda(*gpu).status == CudaStatus::kReady) options.device.device = *gpu;
  return options;
}

std::function<int()> pending_work;

/// Does its work if exit() is called while it lives, as Xlib does when it loses the display. Make
/// it after the window, so that it runs before the drivers' own exit handlers.
class ExitHandler {
 public:
  explicit ExitHandler(std::function<int()> work) {
    if (std::atexit(carry_out) != 0) throw std::bad_alloc();
    pending_work = std::move(work);
  }

  ExitHandler(const ExitHandler&) = delete;
  ExitHandler& operator=(const ExitHandler&) = delete;
  ~ExitHandler() { pending_work = nullptr; }

 private:
  static void carry_out() {
    if (pending_work) exit_code_of(pending_work);
  }
};

}  // namespace

int view_command(const ViewArguments& given) {
  const ViewArguments options = on_gpu_that_draws(given);
  const glm::ivec2 size = options.drawing.size ? parse_size(*options.drawing.size) : glm::ivec2(0);
  if (!options.record.empty()) {
    refuse_to_overwrite_run(options.record);
    check_writable(options.record);
  }
  LiveSession session(options);
  const auto finish = [&](bool cut_short) {
    session.finish([&](Controller& controller) { leave(controller, options, cut_short); });
    return interrupt_exit_code();
  };
  std::exception_ptr window_failure;
  {
    Window window(size);
    const ExitHandler handler([&] { return finish(true); });
    const auto notify = [&session](const std::string& notice) { session.tell({notice}); };
    catch_interrupts();
    try {
      ui::run_viewer(
          window, session, choose_quality(options.drawing),
          choose_bridges(session.backend(), options.device.device, options.drawing, notify));
    } catch (const std::exception&) {
      // It must not cost the running world.
      window_failure = std::current_exception();
    }
  }
  const int code = finish(window_failure || interrupting_signal() != 0);
  if (window_failure) std::rethrow_exception(window_failure);
  return code;
}

int default_command() {
  if (has_display()) return view_command({});

  RenderArguments options;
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
