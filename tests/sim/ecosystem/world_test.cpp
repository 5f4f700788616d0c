#include <cmath>

#include <fmt/format.h>

#include "host/cpu/isa.hpp"
#include "sim/view/canvas.hpp"
#include "tests/sim/ecosystem/small_jar.hpp"

namespace biotope::ecosystem {
namespace {

using test::input_error;
using test::Trial;

/// A scene with every rule drawn at random. One in three has masses near the limits.
Snapshot random_jar(uint64_t seed) {
  Random random(seed, 0, 0, kBrushStream);
  const bool huge = seed % 3 == 0;
  const bool wraps = random.below(3) == 0;
  const auto side = [&](uint32_t most) {
    const uint32_t length = seed == 1 ? 1 : 1 + random.below(random.below(4) == 0 ? 4 : most);
    return wraps && seed != 1 ? round_up(length + 2, 2U) : length;
  };
  const uint32_t width = side(50);
  const uint32_t height = side(14);
  const uint64_t near_limit = seed % 2 == 0 ? 0xFFFFFFFF : (1ULL << 62) / width / height;
  std::string text = fmt::format(
      "world='ecosystem'\nseed={}\nwidth={}\nheight={}\nwrap={}\nfertilizer_peak={}\n"
      "fertilizer_pattern='flat'\n",
      seed, width, height, wraps && seed != 1, huge ? near_limit : random.below(500));

  const uint32_t kinds = 1 + random.below(kMostSpecies);
  const auto mass = [&] { return 1 + random.below(huge ? kMostMass : 1000); };
  const auto some_of = [&](uint32_t count, const auto& name_of) {
    std::string list;
    for (uint32_t k = 0; k < count; ++k) {
      if (random.below(2) == 0) list += fmt::format("{} ", name_of(k));
    }
    return list;
  };
  const auto some_species = [&] { return some_of(kinds, [](uint32_t k) { return k; }); };
  for (uint32_t kind = 0; kind < kinds; ++kind) {
    text += fmt::format("[species.{}]\nshare={}\n", kind, (seed == 1 ? 1 : 0.6) / kinds);
    text += fmt::format("start_mass={}\n", mass());
    text += fmt::format("minimum_mass={}\n", 1 + mass() / 50);
    text += fmt::format("bite={}\n", mass() / 4 * (kind % 2));
    text += fmt::format("looks_around={}\nturns_when_blocked={}\n", kind % 3 != 0, kind % 2 == 0);
    for (const char* cost : {"idle", "move", "copy", "bite", "hunt"}) {
      const float drawn = random.uniform();
      text += fmt::format("{}_cost={}\n", cost, drawn > 0.95F ? 1 : std::pow(drawn, 4.0F) / 4);
    }
    const bool sessile = random.below(4) == 0;
    for (uint32_t tactic = 0; tactic < kTactics; ++tactic) {
      if (sessile && tactic == kWanderChance) continue;
      text += is_chance(tactic) ? fmt::format("{}={}\n", trait_name(tactic), random.uniform())
                                : fmt::format("{}={}\n", trait_name(tactic), mass());
    }
    if (sessile) continue;
    text += fmt::format("eats='{}'\n", some_species());
    text += fmt::format("snacks='{}'\n", some_species());
    if (seed % 2 == 0) text += fmt::format("evolves='{}'\n", some_of(kTactics, trait_name));
  }
  return test::set_up(text);
}

std::string digest_after(const test::Backend& backend, const Snapshot& start, uint64_t steps) {
  const Trial trial(backend, start);
  trial->advance(steps);
  return trial.digest();
}

Snapshot evolving_jar(int width, int height) {
  return test::set_up("jar-evolving", {fmt::format("width={}", width),
                                       fmt::format("height={}", height), "wrap=true"});
}

std::string refusal(const test::Changes& changes) {
  return input_error([&] { test::set_up("jar", changes); });
}

}  // namespace

TEST_ON_BOTH("ecosystem: no rules and no grid change the total mass by one unit") {
  for (uint64_t seed = 1; seed <= (test::emulated(backend) ? 18U : 150U); ++seed) {
    CAPTURE(seed);
    const SmallJar start(random_jar(seed));
    const Trial trial(backend, start.snapshot);
    for (int batch = 0; batch < 8; ++batch) {
      trial->advance(1 + batch % 3);
      const SmallJar now(trial->snapshot());
      REQUIRE(now.total() == start.total());
      REQUIRE(std::get<int64_t>(trial->measure().front().value) == int64_t(start.total()));
      REQUIRE_NOTHROW(checked_cells(now.snapshot, now.settings));
    }
  }
}

TEST_CASE("ecosystem: every instruction set gives the same bits") {
  const Isa before = active_isa();
  for (uint64_t seed = 1; seed <= 60; ++seed) {
    // A long row is drawn for in parts, the last of which is shorter than a vector.
    const Snapshot start = seed == 60 ? evolving_jar(1030, 6) : random_jar(seed);
    limit_isa(Isa::kBaseline);
    const std::string one_at_a_time = digest_after("cpu", start, 30);
    for (const Isa isa : {Isa::kAvx2, Isa::kAvx512}) {
      limit_isa(isa);
      CHECK(digest_after("cpu", start, 30) == one_at_a_time);
    }
  }
  limit_isa(before);
}

TEST_ON_BOTH("ecosystem: a run is the same however it is split, watched or resumed") {
  const bool small = test::emulated(backend);
  test::check_reproducible(backend, evolving_jar(small ? 40 : 250, small ? 20 : 134), 36);
}

TEST_ON_CUDA("ecosystem: the CPU gives the same bits, and either continues the other's run") {
  for (uint64_t seed = 1; seed <= 18; ++seed) {
    const Snapshot start = random_jar(seed);
    CHECK(digest_after("cuda", start, 12) == digest_after("cpu", start, 12));
  }
  for (const Snapshot& start : {test::set_up("jar-foxes"), evolving_jar(40, 30)}) {
    Snapshot state = start;
    for (const char* leg : {"cpu", "cuda", "cpu"}) {
      const Trial trial(leg, state);
      trial->advance(50);
      state = test::saved_and_read(trial->snapshot());
    }
    CHECK(Trial("cpu", state).digest() == digest_after("cpu", start, 150));
  }
}

TEST_CASE("ecosystem: the start is as the scene says") {
  const SmallJar jar(test::set_up("jar-foxes", {"width=120", "height=100"}));
  CHECK(jar.cells.fertilizer[jar.at(60, 50)] == 1100);
  CHECK(jar.cells.fertilizer[jar.at(20, 10)] == 27);  // 1100 x 0.25 x 0.0955
  CHECK(jar.cells.fertilizer[jar.at(0, 50)] == 0);
  CHECK(std::abs(jar.count(kPlant) - 6000) < 220);
  CHECK(std::abs(jar.count(kRabbit) - 240) < 62);
  CHECK(std::abs(jar.count(kFox) - 60) < 31);
  const Trial trial("cpu", jar.snapshot);
  CHECK(trial.metric("rabbit_count") == jar.count(kRabbit));
  CHECK(trial.metric("fertilizer_mass") == static_cast<double>(jar.fertilizer()));
  CHECK(trial.metric("plant_mass") / jar.count(kPlant) == doctest::Approx(15.5).epsilon(0.03));

  const SmallJar noisy(test::set_up("continent", {"width=300", "height=200"}));
  const auto [least, most] = std::ranges::minmax(noisy.cells.fertilizer);
  CHECK(least < 100);
  CHECK((most > 800 && most <= 1100));
}

TEST_CASE("ecosystem: the jar settles to its known shares") {
  const Trial trial("cpu", test::set_up("jar"));
  trial->advance(1000);
  double plants = 0;
  double rabbits = 0;
  for (int sample = 0; sample < 50; ++sample) {
    trial->advance(20);
    plants += trial.metric("plant_mass") / trial.metric("total_mass") / 50;
    rabbits += trial.metric("rabbit_mass") / trial.metric("total_mass") / 50;
  }
  CHECK(std::abs(plants - 0.24) < 0.06);
  CHECK(std::abs(rabbits - 0.08) < 0.04);
}

TEST_ON_BOTH("ecosystem: a rule can change in mid-run") {
  const Trial trial(backend, test::set_up("jar", {"width=30", "height=20"}));
  trial->advance(1);
  trial->advance(1);
  REQUIRE(trial.metric("plant_count") > 100);
  trial.retune({"species.plant.minimum_mass=1000"});
  trial->advance(2);
  CHECK(trial.metric("plant_count") == 0);
}

TEST_CASE("ecosystem: a tactic that agents inherit cannot be set in mid-run") {
  const Trial trial("cpu", evolving_jar(8, 8));
  for (const char* change : {"species.rabbit.turn_chance=1", "species.rabbit.copy_above=900"}) {
    CHECK_CONTAINS(input_error([&] { trial.retune({change}); }), "cannot be set in mid-run");
  }
  CHECK_NOTHROW(trial.retune({"species.plant.copy_above=90", "species.rabbit.wander_above=9"}));
}

TEST_ON_BOTH("ecosystem: brushes move mass and keep the total") {
  const SmallJar jar(30, 20, {"fertilizer_peak=100", "fertilizer_pattern=flat", "memory=true"});
  const Trial trial(backend, jar.snapshot);
  REQUIRE(trial->display().brushes.at(1).name == "rabbit");
  const Vec3 middle(Hexagon{15, 10}.centre(), 0);
  trial->edit({.at = middle, .radius = 3, .brush = 1, .amount = 5}, 0);
  CHECK(trial.metric("rabbit_count") == 5);
  trial->edit({.at = {2, 2, 0}, .radius = 1, .brush = 2}, 0);
  CHECK_CONTAINS(trial->take_notices().at(0), "one fox takes 1500 fertilizer");
  trial->advance(1);
  const SmallJar now(trial->snapshot());
  const auto rabbit = std::ranges::find(now.cells.species, kRabbit) - now.cells.species.begin();
  trial->edit({.kind = Edit::Kind::kRemove}, static_cast<Index>(rabbit));
  CHECK(trial.metric("rabbit_count") == 4);
  trial->edit({.kind = Edit::Kind::kErase, .at = {-50, 900, 0}, .radius = 5}, 0);
  CHECK(trial.metric("rabbit_count") == 4);
  trial->edit({.at = middle, .radius = 5, .brush = 3}, 0);
  CHECK(trial.metric("fertilizer_mass") == 60000);
  trial->edit({.at = middle, .radius = 1e9F, .brush = 0, .amount = 10000}, 0);
  CHECK(trial.metric("plant_count") == 600);
  CHECK(trial.metric("total_mass") == 60000);
}

TEST_ON_BOTH("ecosystem: cells are painted by species, and brighter with more mass") {
  const SmallJar jar(6, 1, {"fertilizer_peak=500", "fertilizer_pattern=flat"});
  jar.cells.fertilizer[0] = 0;
  jar.put(2, kPlant, 10);
  jar.put(3, kPlant, 150);
  jar.put(4, kFox, 3000);
  const Trial trial(backend, jar.snapshot);
  Device& device = trial->device();
  const Buffer<std::byte> memory(device, 4096);
  const auto queries = device.make_queries();
  const Look look;
  Canvas canvas(device, *queries, {memory.data(), memory.size()}, look, {"life", ""}, {});
  trial->draw(canvas);
  Colour cells[6];
  device.download(cells, memory.data() + canvas.drawing().layers.at(0).offset, sizeof cells);
  CHECK(cells[1].red > cells[0].red);
  CHECK(cells[3].green > cells[2].green);
  CHECK(cells[3].green > cells[3].red);
  CHECK(cells[4].red > cells[4].green);
}

TEST_CASE("ecosystem: bad scenes are refused with the cause") {
  CHECK_CONTAINS(refusal({"wrap=true"}), "even width and height of at least 4, not 78 x 37");
  CHECK_CONTAINS(refusal({"fertilizer_peak=4000000000000000"}), "could overflow the total mass");
  CHECK_CONTAINS(refusal({"species.plant.minimum_mass=2000000000"}), "start_mass");
  CHECK_CONTAINS(refusal({"species.rabbit.eats=plnt"}), "did you mean 'plant'?");
  CHECK_CONTAINS(refusal({"species.rabbit.evolves=speed"}), "not one of copy_above");
  CHECK_CONTAINS(refusal({"species.rabbit.share=0.6"}), "shares to 1.1");
  CHECK_CONTAINS(refusal({"species.rabbit.colour=blue"}), "must look like");
  CHECK_CONTAINS(refusal({"species.rabbit.return_chance=0.5", "memory=false"}), "memory = true");
  CHECK_CONTAINS(refusal({"species.total.bite=1"}), "cannot be called 'total'");
  test::Changes crowd;
  for (int k = 0; k < 6; ++k) crowd.push_back(fmt::format("species.s{}.bite=1", k));
  CHECK_CONTAINS(refusal(crowd), "room for 7 species, not 8");
}

TEST_CASE("ecosystem: cells that the rules cannot run on are refused") {
  const SmallJar jar(4, 4);
  const auto build = [&] { const Trial trial("cpu", jar.snapshot); };
  jar.cells.species[3] = 9;
  CHECK_CONTAINS(input_error(build), "cell 3 cannot have species 9");
  jar.cells.species[3] = kNobody;
  jar.cells.fertilizer[0] = jar.cells.fertilizer[1] = 1ULL << 62;
  CHECK_CONTAINS(input_error(build), "overflow");
}

}  // namespace biotope::ecosystem
