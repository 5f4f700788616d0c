// Agents whose actions come from an inherited network of whole numbers. The same network scores
// each of the six directions from what lies that way, so what it learns of one holds for all.
#pragma once

#include "sim/ecosystem/jar.hpp"
#include "sim/ecosystem/memory.hpp"
#include "sim/ecosystem/streams.hpp"

namespace biotope::ecosystem {

/// Inputs, some rectified linear neurons, and two scores that read both. Weights are signed bytes,
/// neuron by neuron, packed four to a word from the low end.
struct Network {
  enum Input : uint8_t {
    kBias,
    kMass,
    kWayBack,  ///< How far the place that it remembers is.
    kPrey,     ///< Whether it can eat the neighbour.
    kMeal,     ///< That neighbour's mass.
    kPreyBeyond,
    kThreat,
    kThreatBehind,
    kOwnKind,
    kAhead,
    kHomeward,
    kNoise,
    kInputs,
  };
  enum Score : uint8_t { kToGo, kToCopy, kScores };

  static constexpr int kOne = 16;  ///< An input that is simply on.
  static constexpr int kHidden = 4;
  static constexpr int kNeurons = kInputs + kHidden;
  static constexpr int kFirstOfScores = kHidden * kInputs;
  static constexpr int kWeights = kFirstOfScores + kScores * kNeurons;
  static constexpr int kWords = kWeights / 4;

  uint32_t words[kWords];

  BIOTOPE_HD static int weight_in(uint32_t word, int weight) {
    return static_cast<int>((word >> weight % 4 * 8 & 0xFFU) ^ 0x80U) - 0x80;
  }

  BIOTOPE_HD static uint32_t with_weight(uint32_t word, int weight, int value) {
    const int shift = weight % 4 * 8;
    return (word & ~(0xFFU << shift)) | (static_cast<uint32_t>(value) & 0xFFU) << shift;
  }

  /// Fills in the hidden neurons, which follow the inputs.
  BIOTOPE_HD void activate(int (&neurons)[kNeurons]) const {
    BIOTOPE_UNROLL
    for (int k = 0; k < kHidden; ++k)
      neurons[kInputs + k] = max(sum<kInputs>(k * kInputs, neurons), 0) / 64;
  }

  [[nodiscard]] BIOTOPE_HD int score(Score which, const int (&neurons)[kNeurons]) const {
    return sum<kNeurons>(kFirstOfScores + which * kNeurons, neurons);
  }

 private:
  template <int kCount>
  [[nodiscard]] BIOTOPE_HD int sum(int first, const int (&neurons)[kNeurons]) const {
    int total = 0;
    BIOTOPE_UNROLL
    for (int i = 0; i < kCount; ++i) total += weight_in(words[(first + i) / 4], i) * neurons[i];
    return total;
  }
};

/// A cell's place, or one beyond a wall.
struct Coordinates {
  Index column;
  Index row;

  [[nodiscard]] BIOTOPE_HD bool inside(const Grid& grid) const {
    return column < grid.width && row < grid.height;
  }

  [[nodiscard]] BIOTOPE_HD Index cell(const Grid& grid) const { return row * grid.width + column; }

  [[nodiscard]] BIOTOPE_HD Coordinates toward(const Grid& grid, uint32_t direction) const {
    const auto moved = [&](Index at, int by, Index length) {
      const Index next = at + static_cast<Index>(by);
      return !grid.wraps || next < length ? next : next == length ? 0 : length - 1;
    };
    return {moved(column, columns_toward(direction, row % 2 != 0), grid.width),
            moved(row, rows_toward(direction), grid.height)};
  }
};

/// What an agent sees in one direction: the neighbour, and the three cells beyond it.
struct Outlook {
  int prey_beyond = 0;
  int threats = 0;
  int own_kind = 0;

  BIOTOPE_HD Outlook(const Jar& jar, Coordinates at, uint32_t species, uint32_t direction) {
    const Coordinates next = at.toward(jar.grid, direction);
    const auto look = [&](Coordinates there, int is_beyond) {
      const uint32_t code = there.inside(jar.grid) ? jar.species[there.cell(jar.grid)] : 0U;
      prey_beyond += has_bit(jar.rules.prey[species], code) ? is_beyond : 0;
      threats += has_bit(jar.rules.prey[code], species) ? 1 : 0;
      own_kind += code == species ? 1 : 0;
    };
    look(next, 0);
    for (uint32_t turn = kDirections - 1; turn <= kDirections + 1; ++turn) {
      look(next.toward(jar.grid, (direction + turn) % kDirections), 1);
    }
  }
};

/// Of the moves, hunts and copies that are possible, chooses the one with the highest score, or
/// idles if none is above zero.
struct Think {
  static constexpr Index kGrain = 4096;
  static constexpr uint32_t kChosen = 1U << 6;

  Jar jar;

  BIOTOPE_HD void operator()(Index cell) const {
    const uint32_t species = jar.species[cell];
    jar.choice[cell] = (jar.rules.habits[species] & kThinks) != 0 ? choose(cell, species) : 0;
  }

 private:
  [[nodiscard]] BIOTOPE_HD uint8_t choose(Index cell, uint32_t species) const {
    using enum Network::Input;
    constexpr int kOne = Network::kOne;
    Network network;
    BIOTOPE_UNROLL
    for (int word = 0; word < Network::kWords; ++word) network.words[word] = jar.brain[word][cell];
    const Coordinates at{cell % jar.grid.width, cell / jar.grid.width};
    const uint32_t mass = jar.mass[cell];
    const uint32_t unit = max(jar.rules.minimum_mass[species] / 4, 1U);
    const bool remembers = (jar.rules.habits[species] & kRemembers) != 0;
    const WayBack<uint32_t> way(remembers ? jar.traits[kMemory][cell] : 0);
    uint32_t noise = Random(jar.seed, *jar.step, cell, kThinkStream).word();

    int neurons[Network::kNeurons];
    neurons[kBias] = kOne;
    neurons[kMass] = static_cast<int>(min(mass / unit, 4U * kOne));
    neurons[kWayBack] = static_cast<int>(min(2 * way.steps, 2U * kOne));
    int best = 0;
    uint32_t choice = kIdle << 3;
    BIOTOPE_KEEP_LOOP
    for (uint32_t d = 0; d < kDirections; ++d, noise >>= 4) {
      const Coordinates next = at.toward(jar.grid, d);
      if (!next.inside(jar.grid)) continue;
      const uint32_t code = jar.species[next.cell(jar.grid)];
      const uint32_t meal = jar.mass[next.cell(jar.grid)];
      const bool edible = has_bit(jar.rules.prey[species] | jar.rules.snacks[species], code) &&
                          meal <= min(mass / 2, kMostMass - mass);
      if (code != 0 && !edible) continue;
      const Outlook outlook(jar, at, species, d);
      neurons[kPrey] = edible ? kOne : 0;
      neurons[kMeal] = static_cast<int>(min(meal / max(unit / 4, 1U), 2U * kOne));
      neurons[kPreyBeyond] = outlook.prey_beyond * kOne / 2;
      neurons[kThreat] = outlook.threats * 2 * kOne;
      neurons[kThreatBehind] = Outlook(jar, at, species, opposite(d)).threats * 2 * kOne;
      neurons[kOwnKind] = outlook.own_kind * kOne / 2;
      neurons[kAhead] = jar.heading[cell] == d ? kOne : 0;
      neurons[kHomeward] = way.steps > 0 && way.direction == d ? kOne : 0;
      neurons[kNoise] = static_cast<int>(noise % kOne);
      network.activate(neurons);
      const auto weigh = [&](int score, Action action) {
        // The noise also settles ties, which would otherwise all go east.
        const int ranked = score <= 0 ? 0 : score * kOne + neurons[kNoise];
        if (ranked > best) choice = uint32_t{action} << 3 | (d + 1);
        best = max(best, ranked);
      };
      weigh(network.score(Network::kToGo, neurons), edible ? kHunt : kMove);
      if (!edible) weigh(network.score(Network::kToCopy, neurons), kCopy);
    }
    return static_cast<uint8_t>(kChosen | choice);
  }
};

/// After `Act`: a brain follows its agent, and a child's is mutated. The cell that one comes from
/// was not taken over in this step, so nothing else writes to it.
struct CarryBrain {
  static constexpr Index kGrain = 4096;
  static constexpr uint32_t kLargestChange = 32;

  Jar jar;

  BIOTOPE_HD void operator()(Index cell) const {
    const uint32_t species = jar.species[cell];
    if (jar.winner[cell] == 0 || (jar.rules.habits[species] & kThinks) == 0) return;
    const Coordinates at{cell % jar.grid.width, cell / jar.grid.width};
    const Index from = at.toward(jar.grid, source_of<uint32_t>(jar.winner[cell])).cell(jar.grid);
    if (jar.winner[from] != 0) return;
    for (int word = 0; word < Network::kWords; ++word)
      jar.brain[word][cell] = jar.brain[word][from];
    if (Intent<uint32_t>{jar.intent[from]}.action() != kCopy) return;
    Random random(jar.seed, *jar.step, cell, kBrainStream);
    for (uint32_t left = jar.rules.brain_mutations[species]; left > 0; --left) {
      const auto weight = static_cast<int>(random.below(Network::kWeights));
      const int change = static_cast<int>(random.below(2 * kLargestChange + 1) - kLargestChange);
      uint32_t& word = jar.brain[weight / 4][cell];
      word = Network::with_weight(word, weight,
                                  clamped(Network::weight_in(word, weight) + change, -127, 127));
    }
  }
};

}  // namespace biotope::ecosystem
