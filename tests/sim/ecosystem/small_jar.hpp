// A small, empty jar into which a test puts agents by hand.
#pragma once

#include <numeric>

#include "sim/ecosystem/cells.hpp"
#include "tests/support/trial.hpp"

namespace biotope::ecosystem {

// The species of jar-foxes, which are coded in alphabetical order.
enum Code : uint8_t { kNobody, kFox, kPlant, kRabbit };
enum Compass : uint8_t { kEast, kNorthEast, kNorthWest, kWest, kSouthWest, kSouthEast };

struct SmallJar {
  Snapshot snapshot;
  Settings settings;
  Cells cells;

  explicit SmallJar(Snapshot state)
      : snapshot(std::move(state)),
        settings(read_settings<Settings>(snapshot.scene)),
        cells(snapshot.table(kCellTable), settings) {}

  /// Rabbits here never turn or rest, unless `changes` say so.
  SmallJar(int width, int height, const test::Changes& changes = {})
      : SmallJar(empty(width, height, changes)) {}

  SmallJar(const SmallJar&) = delete;
  SmallJar& operator=(const SmallJar&) = delete;

  [[nodiscard]] Index at(Index column, Index row) const {
    return row * settings.grid.width + column;
  }

  void put(Index cell, Code code, uint32_t mass, uint32_t heading = kEast) const {
    cells.put(settings, cell, code, mass, heading);
  }

  [[nodiscard]] SmallJar after(const test::Backend& backend, uint64_t steps = 1) const {
    const test::Trial trial(backend, snapshot, 1);
    trial->advance(steps);
    return SmallJar(trial->snapshot());
  }

  [[nodiscard]] bool holds(Index cell, Code code, uint32_t mass) const {
    return cells.species[cell] == code && cells.mass[cell] == mass;
  }

  [[nodiscard]] int count(Code code) const {
    return static_cast<int>(std::ranges::count(cells.species, code));
  }

  [[nodiscard]] uint64_t fertilizer() const {
    return std::accumulate(cells.fertilizer.begin(), cells.fertilizer.end(), uint64_t{0});
  }

  [[nodiscard]] uint64_t total() const {
    return std::accumulate(cells.mass.begin(), cells.mass.end(), fertilizer());
  }

 private:
  static Snapshot empty(int width, int height, const test::Changes& changes) {
    test::Changes all{
        "width=" + std::to_string(width), "height=" + std::to_string(height), "fertilizer_peak=0",
        "species.plant.share=0",          "species.rabbit.share=0",           "species.fox.share=0",
        "species.rabbit.turn_chance=0",   "species.rabbit.rest_chance=0"};
    all.insert(all.end(), changes.begin(), changes.end());
    return test::set_up("jar-foxes", all);
  }
};

}  // namespace biotope::ecosystem
