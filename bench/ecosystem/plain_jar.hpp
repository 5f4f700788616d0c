// The ecosystem as one would first write it: an array of cells, and agents that take turns and
// change it as they go. It shares only the species' numbers with the engine, so it serves as the
// baseline for speed and as a second opinion on the ecology. It has no heredity and hard edges.
#pragma once

#include <array>
#include <vector>

#include "sim/ecosystem/cells.hpp"

namespace biotope::bench {

class PlainJar {
 public:
  explicit PlainJar(Snapshot start);

  void advance(int steps);

  [[nodiscard]] uint64_t total_mass() const;
  [[nodiscard]] uint64_t mass_of(const std::string& species) const;

 private:
  struct Cell {
    uint64_t fertilizer = 0;
    uint32_t mass = 0;
    uint8_t species = 0;
    uint8_t heading = 0;
    uint16_t turn = 0;  ///< When its agent last acted, so that one that moves acts only once.
  };

  /// The grid has a rim of these, which saves checking for edges.
  static constexpr uint8_t kWall = ecosystem::kCodes;

  uint32_t below(uint32_t bound);
  bool lucky(const Cell& cell, ecosystem::Tactic chance);
  Cell* pick_neighbour(Cell& cell, uint32_t codes, uint32_t heaviest);
  void pay(Cell& cell, ecosystem::Action action);
  void move(Cell& from, Cell& to, ecosystem::Action action);
  bool hunt(Cell& cell, uint32_t codes);
  void act(Cell& cell);

  ecosystem::Settings settings_;
  const ecosystem::Rules& rules_ = settings_.rules;
  std::vector<Cell> cells_;
  std::array<int, 7> offsets_{};  ///< From a cell in the current row: six neighbours and itself.
  uint64_t random_;
  uint16_t turn_ = 0;
};

}  // namespace biotope::bench
