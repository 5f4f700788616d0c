// One function for each command, each in its own file. They return the exit code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/lib/simulation.hpp"

namespace biotope {

struct RunArguments : RecordOptions {
  Source source;
  DeviceOptions device;
  std::optional<uint64_t> steps;
  std::optional<uint64_t> last;
  std::string out;
  uint64_t batch = 0;  ///< Steps to queue at once; 0 to have it chosen by timing.
  bool json = false;
  bool profile = false;
};

struct SweepArguments {
  Source source;
  DeviceOptions device;
  std::optional<int> only_device;  ///< Without --device, every GPU is used.
  std::vector<std::string> vary;
  uint64_t replicates = 1;
  uint64_t jobs = 0;  ///< Runs at once on each rank; 0 to fill its cores or GPUs.
  std::string out;
  bool force = false;
  bool paired = false;
  bool phylogeny = false;
};

struct PlotArguments {
  std::string folder;
  std::string to;
  std::vector<std::string> metrics;
  bool follow = false;
  bool muller = false;
};

struct ExportArguments : ExportOptions {
  std::string checkpoint;
  std::string to;
};

/// What `view` and `render` have in common.
struct DrawingArguments : RenderOptions {
  std::optional<std::string> size;
};

struct RenderArguments {
  Source source;
  DeviceOptions device;
  DrawingArguments drawing;
  std::string to;
  std::optional<uint64_t> steps;
  std::optional<uint64_t> frames;
  uint64_t fps = 30;
  uint64_t crf = 18;
};

struct ViewArguments {
  Source source;  ///< With no name, the opening scene.
  DeviceOptions device;
  DrawingArguments drawing;
  std::optional<uint64_t> frames;
  std::string record;
  bool paused = false;
  bool names_device = false;  ///< If not, the GPU that draws is used.
  uint64_t tour_seconds = 0;  ///< For each scene of the tour; 0 to show `source` instead.
};

struct DemoArguments {
  ViewArguments view;
  std::string to;
  uint64_t fps = 30;
};

struct BenchArguments {
  DeviceOptions device;
  std::string compare;
  std::string plot;
  bool markdown = false;
  bool json = false;
};

/// Without arguments: the window or, where there is no display, a picture.
int default_command();

int view_command(const ViewArguments& options);
int demo_command(const DemoArguments& options);
int render_command(const RenderArguments& options);
int run_command(const RunArguments& options);
int sweep_command(const SweepArguments& options);
int plot_command(const PlotArguments& options);
int export_command(const ExportArguments& options);
int bench_command(const BenchArguments& options);  ///< In bench/suite/.
int scenes_command(bool json);
int params_command(const std::string& world, bool json, bool markdown);
int info_command(const DeviceOptions& options, bool json);

/// What follows `biotope run` on a command line.
RunArguments parse_run_arguments(std::vector<std::string> arguments);

/// `run --json --out DIR` without printing, for any thread. Returns the report, or nothing if a
/// signal has stopped the run.
std::string run_quietly(const RunArguments& options);

/// Parses the arguments and runs the command that they name.
int run_command_line(int argc, const char* const* argv);

}  // namespace biotope
