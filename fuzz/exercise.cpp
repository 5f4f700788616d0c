#include "fuzz/exercise.hpp"

#include "biotope/error.hpp"
#include "host/cpu/backend.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/csv.hpp"
#include "host/io/digest.hpp"
#include "host/io/particles/lammps_data.hpp"
#include "host/io/particles/xyz.hpp"
#include "host/io/stats_file.hpp"
#include "sim/engine/registry.hpp"
#include "sim/machines/design_keys.hpp"

namespace biotope::fuzz {

Snapshot exercise(const Run& run) {
  World& world = *run.world;
  run.timeline->advance(2);
  stats_row(world.step(), world.time(), world.measure());
  world.display();
  for (const Rows& rows : world.shown_tables()) {
    if (rows.count > 0) world.inspect(*rows.table, 0);
  }
  return run.timeline->snapshot();
}

void exercise_and_reopen(const Run& run, const Path& folder) {
  const Snapshot saved = exercise(run);
  write_checkpoint(folder / "saved.ckpt", saved, run.run_id);
  CpuBackend device(1);
  try {
    const Origin reopened = open_origin(folder / "saved.ckpt");
    if (digest(build_world(device, reopened.start)->snapshot()) == digest(saved)) return;
  } catch (const InputError& error) {
    throw std::logic_error(std::string("a run's own checkpoint is refused: ") + error.what());
  }
  throw std::logic_error("a run's own checkpoint opens to another state");
}

void export_all(const Snapshot& state) {
  constexpr size_t kMostBytes = 4096;  // Larger tables take long, and show nothing more.
  for (const TableData& table : state.tables) {
    size_t bytes = 0;
    for (const ColumnData& column : table.columns) bytes += column.bytes.size();
    if (bytes <= kMostBytes) write_csv("/dev/null", table);
  }
  if (state.scene.world == "machines" && state.find("map") == nullptr)
    machines::champion_scene(state, 0);
  if (state.scene.world != "particles") return;
  write_xyz(state, [](std::string_view) {});
  write_lammps_data(state, [](std::string_view) {});
}

}  // namespace biotope::fuzz
