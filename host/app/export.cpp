#include "host/app/commands.hpp"
#include "host/cpu/host_memory.hpp"
#include "host/io/champion.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/formats.hpp"
#include "host/io/run_folder.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/worlds.hpp"

namespace biotope {

int export_command(const ExportOptions& options) {
  const std::string extension = extension_of(options.to);
  if (!options.table.empty() && extension != ".csv") {
    throw InputError("--table picks what goes into a .csv file, so --to must end in .csv");
  }
  if (options.generation != 0 && extension != ".toml") {
    throw InputError("--generation picks a champion, so --to must end in .toml");
  }
  refuse_to_overwrite_run(options.to);
  Path path = options.checkpoint;
  if (std::filesystem::is_directory(path)) path /= "state.ckpt";
  Snapshot snapshot = read_checkpoint(path, static_cast<double>(free_host_bytes())).snapshot;
  snapshot.scene = resolve(snapshot.scene).scene();
  if (extension == ".toml") {
    write_champion(options.to, snapshot, options.generation);
  } else {
    export_file(options.to, snapshot, options.table);
  }
  return 0;
}

}  // namespace biotope
