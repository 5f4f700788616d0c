// One function for each command, each in its own file. They return the exit code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/app/devices.hpp"
#include "host/app/simulation.hpp"

namespace biotope {

struct RunOptions {
  Source source;
  DeviceOptions device;
  std::optional<uint64_t> steps;
  std::optional<uint64_t> until;
  std::string out;
  uint64_t keep_checkpoints = 0;
  uint64_t batch = 0;  ///< Steps to queue at once; 0 to have it chosen by timing.
  bool force = false;
  bool json = false;
  bool profile = false;
  bool phylogeny = false;
};

struct SweepOptions {
  Source source;
  DeviceOptions device;
  std::optional<int> only_device;  ///< Without --device, every GPU is used.
  std::vector<std::string> vary;
  uint64_t replicates = 1;
  uint64_t jobs = 0;  ///< Runs at once on each rank; 0 to fill its cores or GPUs.
  std::string out;
  bool force = false;
};

struct PlotOptions {
  std::string folder;
  std::string to;
  std::vector<std::string> metrics;
  bool follow = false;
};

struct ExportOptions {
  std::string checkpoint;
  std::string to;
  std::string table;
  uint64_t generation = 0;
};

/// What `view` and `render` have in common.
struct DrawingOptions {
  std::optional<std::string> size;
  std::string quality = "auto";  ///< "auto", "light" or "full".
  int supersampling = 1;
  bool no_interop = false;
};

struct RenderOptions {
  Source source;
  DeviceOptions device;
  DrawingOptions drawing;
  std::string to;
  std::optional<uint64_t> steps;
  std::optional<uint64_t> frames;
  uint64_t fps = 30;
  uint64_t crf = 18;
};

struct ViewOptions {
  Source source;  ///< With no name, the opening scene.
  DeviceOptions device;
  DrawingOptions drawing;
  std::optional<uint64_t> frames;
  std::string record;
  bool paused = false;
  bool names_device = false;  ///< If not, the GPU that draws is used.
};

/// Without arguments: the window or, where there is no display, a picture.
int default_command();

int view_command(const ViewOptions& options);
int render_command(const RenderOptions& options);
int run_command(const RunOptions& options);
int sweep_command(const SweepOptions& options);
int plot_command(const PlotOptions& options);
int export_command(const ExportOptions& options);
int scenes_command(bool json);
int params_command(const std::string& world, bool json, bool markdown);
int info_command(const DeviceOptions& options, bool json);

/// Parses the arguments and runs the command that they name.
int run_command_line(int argc, const char* const* argv);

}  // namespace biotope
