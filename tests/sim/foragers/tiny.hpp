// A flat, empty world whose few creatures and food a test places by hand.
#pragma once

#include "tests/support/trial.hpp"

namespace biotope::test {

/// Brains have no hidden layer and zero weights, so that nothing moves until `steer` says so.
struct Tiny {
  Snapshot state;

  explicit Tiny(const Changes& changes)
      : state(set_up("world = 'foragers'\ncount = 1\nwidth = 100\nfood = 0\nfloor = 0\n"
                     "terrain_amplitude = 0\ndt = 0.125\nbody_size = 1\ndrag = 1\nhidden = []\n"
                     "hunger_rate = 0\nstarvation = 0\npredator.hidden = []\npredator.floor = 0\n"
                     "predator.body_size = 1\n",
                     changes)) {
    for (TableData& table : state.tables) {
      if (table.find("weights") != nullptr) {
        std::ranges::fill(table.column("weights").bytes, std::byte{});
      }
    }
  }

  template <class T = float>
  T& at(const std::string& column, Index row = 0, uint32_t plane = 0,
        const std::string& table = "creatures") {
    return state.table(table).column(column).plane<T>(plane)[row];
  }

  Vec2 pair(const std::string& column, Index row = 0, const std::string& table = "creatures") {
    return {at(column, row, 0, table), at(column, row, 1, table)};
  }

  void put(const std::string& column, Index row, Vec2 value,
           const std::string& table = "creatures") {
    at(column, row, 0, table) = value.x;
    at(column, row, 1, table) = value.y;
  }

  void place(const std::vector<Vec2>& positions, const std::string& table = "creatures") {
    for (Index row = 0; row < positions.size(); ++row) put("position", row, positions[row], table);
  }

  float& weight(Index slot, uint32_t index) { return at("weights", slot, index, "brains"); }

  /// Sets one output, through its bias.
  void steer(Index slot, uint32_t output, float value, uint32_t senses = 5) {
    weight(slot, output * (senses + 1)) = std::atanh(value);
  }

  /// Leaves the new state in `state`.
  Trial run(const Backend& backend, uint64_t steps) {
    Trial trial(backend, state);
    trial->advance(steps);
    state = trial->snapshot();
    return trial;
  }
};

inline bool near(Vec2 found, Vec2 expected) {
  return std::hypot(found.x - expected.x, found.y - expected.y) < 1e-4F;
}

}  // namespace biotope::test
