// The table of cells in host memory: for set-up, for checking a checkpoint and for the editor.
#pragma once

#include <span>

#include "sim/ecosystem/settings.hpp"
#include "sim/engine/world_type.hpp"

namespace biotope::ecosystem {

inline constexpr const char* kCellTable = "cells";

struct Cells {
  std::span<uint64_t> fertilizer;
  std::span<uint8_t> species;
  std::span<uint8_t> heading;
  std::span<uint32_t> mass;
  std::array<std::span<uint32_t>, kTraits> traits;
  Planes<uint32_t> brain;

  Cells(TableData& table, const Settings& settings);

  /// Makes an agent that has no parent.
  void put(const Settings& settings, Index cell, uint32_t code, uint32_t agent_mass,
           uint32_t direction) const;

  /// Gives it random weights, if its species has a brain.
  void randomise_brain(const Settings& settings, Index cell, Random& random) const;

  /// Turns the agent in a cell, if there is one, into fertilizer.
  void kill(Index cell) const;
};

Snapshot set_up(const Scene& scene, SetUp& context);

/// A snapshot's cells. Throws an InputError unless the rules can safely run on them.
const TableData& checked_cells(const Snapshot& snapshot, const Settings& settings);

}  // namespace biotope::ecosystem
