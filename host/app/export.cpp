#include "host/app/commands.hpp"
#include "host/cpu/host_memory.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/formats.hpp"
#include "host/io/run_folder.hpp"
#include "sim/engine/registry.hpp"

namespace biotope {

int export_command(const ExportArguments& options) {
  refuse_to_overwrite_run(options.to);
  Path path = options.checkpoint;
  if (std::filesystem::is_directory(path)) path /= "state.ckpt";
  Snapshot snapshot = read_checkpoint(path, static_cast<double>(free_host_bytes())).snapshot;
  snapshot.scene = resolve(snapshot.scene).scene();
  export_file(options.to, snapshot, options);
  return 0;
}

}  // namespace biotope
