#include <fcntl.h>

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/commands.hpp"
#include "host/app/console.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/plot/figures.hpp"
#include "host/app/plot/gnuplot.hpp"

namespace biotope {
namespace plot {
namespace {

namespace fs = std::filesystem;

constexpr double kSecondsBetweenDrawings = 1;
constexpr size_t kMostSweptMetrics = 3;

class Plotter {
 public:
  explicit Plotter(const PlotArguments& options)
      : folder_(options.folder),
        to_(options.to.empty() ? folder_ / "figure.png" : Path(options.to)),
        muller_(options.muller) {
    check_format(to_);
    for (const std::string& name : options.metrics) {
      charts_.push_back({Chart::Kind::kLines, "", {name}});
      metrics_.push_back(name);
    }
  }

  [[nodiscard]] const Path& to() const { return to_; }

  /// Whoever writes to a folder holds its lock.
  [[nodiscard]] bool under_way() const { return !File(folder_, O_RDONLY | O_DIRECTORY).try_lock(); }

  /// Whether a run or a sweep has written its first files here.
  [[nodiscard]] bool begun() const {
    return fs::exists(folder_ / kSweepResults) || fs::exists(folder_ / "state.ckpt");
  }

  /// False if a sweep has no finished run yet.
  bool refresh() {
    const auto manifest = read_manifest(folder_);
    const Path table = folder_ / (manifest ? kSweepResults : "stats.csv");
    if (!fs::exists(table)) {
      throw InputError(
          fmt::format("'{}' holds no results; give the --out folder of `biotope run` or `biotope "
                      "sweep`",
                      folder_.string()));
    }
    const std::pair state{fs::last_write_time(table), fs::file_size(table)};
    if (state == drawn_) return true;
    const std::vector<Path> runs = manifest ? finished_runs(folder_) : std::vector{folder_};
    if (runs.empty()) return false;
    if (charts_.empty() && !muller_) choose_charts(runs.front());
    draw(muller_    ? muller_figure(folder_)
         : manifest ? figure_of_sweep(folder_, *manifest, metrics_)
                    : figure_of_run(folder_, charts_),
         to_);
    drawn_ = state;
    return true;
  }

 private:
  void choose_charts(const Path& run) {
    charts_ = charts_of_run(run);
    const auto first = std::ranges::find(charts_, "", &Chart::table);
    if (first == charts_.end()) throw InputError("this world has no figure; choose a --metric");
    metrics_ = first->names;
    metrics_.resize(std::min(metrics_.size(), kMostSweptMetrics));
  }

  Path folder_;
  Path to_;
  bool muller_;
  std::vector<Chart> charts_;
  std::vector<std::string> metrics_;
  std::pair<fs::file_time_type, uintmax_t> drawn_;
};

void rest(double seconds) {
  for (const Stopwatch watch; watch.seconds() < seconds && interrupting_signal() == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

void follow(Plotter& plotter, const std::string& folder) {
  catch_interrupts();
  if (!plotter.begun()) print_notice(fmt::format("waiting for results in '{}'", folder));
  while (!plotter.begun() && interrupting_signal() == 0) rest(0.1);
  while (interrupting_signal() == 0 && plotter.under_way()) {
    const Stopwatch drawing;
    plotter.refresh();
    rest(std::max(kSecondsBetweenDrawings, 4 * drawing.seconds()));
  }
}

}  // namespace
}  // namespace plot

int plot_command(const PlotArguments& options) {
  plot::Plotter plotter(options);
  if (options.follow) plot::follow(plotter, options.folder);
  if (interrupting_signal() != 0) return interrupt_exit_code();
  if (!plotter.refresh()) {
    throw InputError(fmt::format("no run in '{}' has finished", options.folder));
  }
  print_result(fmt::format("wrote {}\n", plotter.to().string()));
  return 0;
}

}  // namespace biotope
