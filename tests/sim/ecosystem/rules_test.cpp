#include <array>
#include <cmath>
#include <set>

#include <glm/geometric.hpp>

#include "sim/ecosystem/contest.hpp"
#include "sim/ecosystem/spill.hpp"
#include "sim/ecosystem/streams.hpp"
#include "sim/view/shapes.hpp"
#include "tests/sim/ecosystem/small_jar.hpp"

namespace biotope::ecosystem {
namespace {

Vec2 centre_of(const SmallJar& jar, Index cell) {
  const Index width = jar.settings.grid.width;
  return Hexagon{static_cast<int>(cell % width), static_cast<int>(cell / width)}.centre();
}

/// By geometry alone, so that it checks the grid's arithmetic.
Index beside(const SmallJar& jar, Index cell, uint32_t direction) {
  const float angle = static_cast<float>(direction) * kPi / 3;
  const Hexagon there = Hexagon::at(centre_of(jar, cell) + Vec2(cosf(angle), sinf(angle)));
  const Grid& grid = jar.settings.grid;
  return jar.at((there.column + grid.width) % grid.width, (there.row + grid.height) % grid.height);
}

/// Cells far enough apart for each to be an experiment of its own.
std::vector<Index> plots_of(const SmallJar& jar) {
  std::vector<Index> plots;
  for (Index row = 2; row + 2 < jar.settings.grid.height; row += 5) {
    for (Index column = 2; column + 2 < jar.settings.grid.width; column += 5) {
      plots.push_back(jar.at(column, row));
    }
  }
  return plots;
}

/// Whether `hits` is within four standard deviations of what `chance` gives.
bool likely(int hits, size_t tries, double chance) {
  const double mean = static_cast<double>(tries) * chance;
  return std::abs(hits - mean) <= 4 * std::sqrt(mean * (1 - chance));
}

}  // namespace

TEST_CASE("ecosystem: draws are those of Random") {
  const uint64_t seed = 0x0123456789ABCDEF;
  const uint64_t step = 0xFEDC12345678;
  Random random(seed, step, 77, ecosystem::kStepStream);
  const Draws<uint32_t> draws(seed, step, 77, ecosystem::kStepStream);
  for (const uint32_t word : draws.word) CHECK(word == random.word());
}

TEST_CASE("ecosystem: spent mass falls in pieces of 40, 40 and 20%") {
  for (const uint32_t spent : {0U, 1U, 2U, 3U, 4U, 100U, 999U, kMostMass}) {
    const uint32_t landings = 2U << 6 | 1U << 3 | 0U;
    const auto large = static_cast<uint32_t>(uint64_t{spent} * 40 / 100);
    CHECK(Spill<uint32_t>::of(spent, landings).landed_at(2) == large);
    CHECK(Spill<uint32_t>::of(spent, landings).landed_at(1) == large);
    CHECK(Spill<uint32_t>::of(spent, landings).landed_at(0) == spent - 2 * large);
    CHECK(Spill<uint32_t>::of(spent, landings).landed_at(3) == 0);
  }
}

TEST_ON_BOTH("ecosystem: idling, biting and dying") {
  const SmallJar jar(24, 3);
  jar.put(26, kPlant, 100);
  jar.put(30, kPlant, 101);
  jar.put(34, kPlant, 50);
  jar.put(38, kPlant, 50);
  jar.put(42, kPlant, 4);
  jar.put(46, kPlant, 50);
  jar.cells.fertilizer[34] = 8;
  jar.cells.fertilizer[38] = 7;
  jar.cells.fertilizer[42] = 8;
  jar.cells.fertilizer[46] = uint64_t{1} << 32;
  const SmallJar next = jar.after(backend);
  CHECK(next.holds(26, kPlant, 99));
  CHECK(next.holds(30, kPlant, 99));
  CHECK(next.holds(34, kPlant, 58));
  CHECK(next.cells.fertilizer[34] == 0);
  CHECK(next.holds(38, kPlant, 49));
  CHECK(next.holds(42, kNobody, 0));
  CHECK(next.cells.fertilizer[46] == 0xFFFFFFF8);
  CHECK(next.total() == jar.total());
}

TEST_ON_BOTH("ecosystem: a step costs 10%, and leads to the hexagon that is faced") {
  for (uint32_t direction = 0; direction < kDirections; ++direction) {
    const SmallJar jar(20, 6, {"wrap=true"});
    const std::array starts{jar.at(0, 0), jar.at(19, 3), jar.at(5, 2), jar.at(12, 5)};
    for (const Index start : starts) jar.put(start, kRabbit, 1001, direction);
    const SmallJar next = jar.after(backend);
    CHECK(next.count(kRabbit) == 4);
    for (const Index start : starts) CHECK(next.holds(beside(jar, start, direction), kRabbit, 900));
  }
}

TEST_ON_BOTH("ecosystem: walls stop agents and spills") {
  const SmallJar jar(20, 6);
  jar.put(jar.at(0, 2), kRabbit, 1000, kNorthWest);
  jar.put(jar.at(19, 3), kRabbit, 1000, kSouthEast);
  jar.put(jar.at(8, 0), kRabbit, 1000, kSouthWest);
  jar.put(jar.at(12, 5), kRabbit, 1000, kNorthEast);
  const SmallJar next = jar.after(backend);
  CHECK(std::ranges::equal(next.cells.species, jar.cells.species));
  CHECK(next.fertilizer() == 40);
  for (Index cell = 0; cell < jar.settings.grid.cells(); ++cell) {
    float nearest = 99;
    for (Index other = 0; other < jar.settings.grid.cells(); ++other) {
      if (jar.cells.species[other] == kNobody) continue;
      nearest = min(nearest, glm::distance(centre_of(jar, cell), centre_of(jar, other)));
    }
    if (nearest > 1.01F) CHECK(next.cells.fertilizer[cell] == 0);
  }
}

TEST_ON_BOTH("ecosystem: a copy gets half of what is left, and a boxed-in plant idles") {
  const SmallJar jar(3, 1);
  jar.put(0, kPlant, 201);
  jar.put(1, kPlant, 157);
  jar.cells.fertilizer[0] = 100;
  const SmallJar next = jar.after(backend);
  CHECK(next.holds(0, kPlant, 198));
  CHECK(next.holds(1, kPlant, 71));
  CHECK(next.holds(2, kPlant, 70));
}

TEST_ON_BOTH("ecosystem: a hunter takes the mass and cell of prey up to half its size") {
  const SmallJar jar(24, 1);
  jar.put(1, kRabbit, 200);
  jar.put(2, kPlant, 100);
  jar.put(6, kRabbit, 201);
  jar.put(7, kPlant, 101);
  jar.put(11, kRabbit, 200, kNorthEast);
  jar.put(12, kPlant, 100);
  jar.put(16, kRabbit, 500, kWest);
  jar.put(17, kFox, 2000, kNorthEast);
  const SmallJar next = jar.after(backend);
  CHECK(next.holds(1, kNobody, 0));
  CHECK(next.holds(2, kRabbit, 300));
  CHECK(next.cells.heading[2] == kEast);
  CHECK(next.holds(6, kRabbit, 198));
  CHECK(next.holds(11, kRabbit, 198));
  INFO("the rabbit at 16 meant to step away");
  CHECK(next.holds(15, kNobody, 0));
  CHECK(next.holds(16, kFox, 2500));
}

TEST_ON_BOTH("ecosystem: a hunted hunter eats nothing, and a cell is free only a step later") {
  const SmallJar jar(24, 1);
  jar.put(1, kFox, 2000);
  jar.put(2, kRabbit, 1000);
  jar.put(3, kPlant, 100);
  jar.put(10, kRabbit, 1000);
  jar.put(11, kRabbit, 1000);
  const SmallJar next = jar.after(backend);
  CHECK(next.holds(2, kFox, 3000));
  CHECK(next.holds(3, kPlant, 99));
  CHECK(next.holds(10, kRabbit, 990));
  CHECK(next.holds(11, kNobody, 0));
  CHECK(next.holds(12, kRabbit, 900));
}

TEST_ON_BOTH("ecosystem: nobody eats beyond the greatest mass") {
  const SmallJar jar(24, 1,
                     {"species.fox.copy_above=2147483647", "species.fox.wander_chance=0",
                      "species.fox.idle_cost=0", "species.fox.bite=8"});
  jar.put(1, kFox, kMostMass - 1000);
  jar.put(2, kRabbit, 1000);
  jar.put(8, kFox, kMostMass - 7);
  jar.put(9, kRabbit, 1000);
  jar.cells.fertilizer[8] = 100;
  const SmallJar next = jar.after(backend);
  CHECK(next.holds(2, kFox, kMostMass));
  CHECK(next.holds(8, kFox, kMostMass - 7));
}

TEST_ON_BOTH("ecosystem: contests, copies and spills favour no direction") {
  const SmallJar contest(200, 150);
  const SmallJar copying(200, 150);
  const SmallJar dying(200, 150);
  const std::vector<Index> plots = plots_of(contest);
  for (const Index plot : plots) {
    for (uint32_t d = 0; d < kDirections; ++d) {
      contest.put(beside(contest, plot, d), kRabbit, 1000, opposite(d));
    }
    copying.put(plot, kPlant, 200);
    dying.put(plot, kPlant, 1);
  }
  const SmallJar won = contest.after(backend);
  const SmallJar copied = copying.after(backend);
  const SmallJar died = dying.after(backend);
  CHECK(won.count(kRabbit) == contest.count(kRabbit));
  for (uint32_t d = 0; d < kDirections; ++d) {
    int wins = 0;
    int children = 0;
    int spills = 0;
    for (const Index plot : plots) {
      const Index neighbour = beside(contest, plot, d);
      wins += won.cells.species[neighbour] == kNobody;
      children += copied.cells.species[neighbour] == kPlant;
      spills += died.cells.fertilizer[neighbour] == 1;
    }
    CHECK(likely(wins, plots.size(), 1.0 / 6));
    CHECK(likely(children, plots.size(), 1.0 / 6));
    CHECK(likely(spills, plots.size(), 1.0 / 7));
  }
}

TEST_CASE("ecosystem: chances come up as often as the scene says") {
  const auto stayed = [](const test::Changes& changes, Code code, uint32_t mass, Code east) {
    const SmallJar jar(200, 150, changes);
    const std::vector<Index> plots = plots_of(jar);
    for (const Index plot : plots) {
      jar.put(plot, code, mass);
      if (east != kNobody) jar.put(plot + 1, east, 100);
    }
    const SmallJar next = jar.after("cpu");
    const uint32_t idled = mass - (mass + 99) / 100;
    return static_cast<int>(
        std::ranges::count_if(plots, [&](Index plot) { return next.holds(plot, code, idled); }));
  };
  const size_t tries = 1200;
  CHECK(likely(stayed({}, kPlant, 140, kNobody), tries, 0.7));
  CHECK(stayed({}, kPlant, 130, kNobody) == tries);
  CHECK(likely(stayed({"species.rabbit.rest_chance=0.7"}, kRabbit, 499, kNobody), tries, 0.7));
  CHECK(stayed({"species.rabbit.rest_chance=0.7"}, kRabbit, 500, kNobody) == 0);
  CHECK(likely(stayed({}, kFox, 2000, kPlant), tries, 0.2));
  CHECK(stayed({"species.fox.wander_chance=0"}, kFox, 4000, kPlant) == tries);
  CHECK(likely(stayed({}, kFox, 3001, kNobody), tries, 0.7));
  CHECK(stayed({}, kFox, 3000, kNobody) == tries);
  INFO("a rabbit stays blocked unless it turns to one of the five other sides");
  CHECK(
      likely(stayed({"species.rabbit.turn_chance=0.5"}, kRabbit, 1000, kRabbit), tries, 7.0 / 12));
}

TEST_ON_BOTH("ecosystem: a blocked fox turns") {
  const SmallJar jar(24, 1, {"species.fox.wander_chance=1"});
  jar.put(23, kFox, 7000, kEast);
  const SmallJar next = jar.after(backend);
  CHECK(next.holds(22, kFox, 6300));
  CHECK(next.cells.heading[22] == kWest);
}

TEST_CASE("ecosystem: the way back is a shortest path") {
  const SmallJar jar(40, 40);
  for (uint64_t walk = 0; walk < 50; ++walk) {
    Random random(1, 0, walk, kBrushStream);
    const Index meal = jar.at(20, 20);
    Index cell = meal;
    uint32_t memory = 0;
    const auto step = [&](uint32_t direction) {
      cell = beside(jar, cell, direction);
      memory = carried_toward(memory, direction);
    };
    for (int k = 0; k < 15; ++k) step(random.below(kDirections));
    const uint32_t steps = WayBack<uint32_t>(memory).steps;
    CHECK(static_cast<float>(steps) * 0.86F <=
          glm::distance(centre_of(jar, cell), centre_of(jar, meal)));
    for (uint32_t k = 0; k < steps; ++k) step(WayBack<uint32_t>(memory).direction);
    CHECK(cell == meal);
    CHECK(memory == 0);
  }
}

TEST_ON_BOTH("ecosystem: a rabbit heads back to its last meal") {
  const SmallJar jar(24, 1, {"species.rabbit.return_chance=1", "species.rabbit.return_beyond=3"});
  jar.put(4, kRabbit, 1400);
  jar.put(5, kPlant, 100);
  CHECK(jar.after(backend, 5).cells.species[9] == kRabbit);
  CHECK(jar.after(backend, 9).cells.species[5] == kRabbit);
}

TEST_ON_BOTH("ecosystem: agents act on their own tactics, and children inherit them") {
  const SmallJar jar(200, 150,
                     {"species.plant.evolves=copy_above, early_copy_chance",
                      "species.plant.mutation_chance=0.25", "species.plant.mutation_size=0.2"});
  const std::vector<Index> plots = plots_of(jar);
  for (const Index plot : plots) {
    jar.put(plot, kPlant, 120);
    jar.cells.traits[kCopyAbove][plot] = 100;
  }
  const SmallJar next = jar.after(backend);
  REQUIRE(next.count(kPlant) == 2 * jar.count(kPlant));
  std::multiset<uint32_t> thresholds;
  for (Index cell = 0; cell < jar.settings.grid.cells(); ++cell) {
    const uint32_t threshold = next.cells.traits[kCopyAbove][cell];
    if (jar.cells.species[cell] == kPlant) {
      CHECK(threshold == 100);
    } else if (next.cells.species[cell] == kPlant && threshold != 100) {
      thresholds.insert(threshold);
    }
  }
  CHECK(likely(static_cast<int>(thresholds.size()), plots.size(), 0.25));
  CHECK(*thresholds.begin() == 80);
  CHECK(*thresholds.rbegin() == 120);
}

TEST_CASE("ecosystem: mutations stay in range") {
  const uint32_t half = kCertain / 2;
  CHECK(mutated(kTurnChance, kCertain - 1, half, 0xFFFFU) == kCertain);
  CHECK(mutated(kTurnChance, 1U, half, 0xFFFEU) == 0);
  CHECK(mutated(kCopyAbove, kMostMass, half, 0xFFFFU) == kMostMass);
  CHECK(mutated(kCopyAbove, 0U, half, 0xFFFEU) == 0);
  CHECK(mutated(kCopyAbove, 1000U, 0U, 0xFFFFU) == 1000);
}

}  // namespace biotope::ecosystem
