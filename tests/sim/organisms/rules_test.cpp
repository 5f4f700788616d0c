#include <cmath>
#include <complex>

#include "tests/sim/organisms/small_pond.hpp"

namespace biotope::organisms {
namespace {

/// What a puddle's adult spends in its next step.
constexpr double kUpkeep = 0.001 + 1e-6 * 1000;

doctest::Approx about(double value) { return doctest::Approx(value).epsilon(2e-5); }

/// Whether `hits` is within four standard deviations of what `chance` gives.
bool likely(double hits, double tries, double chance) {
  return std::abs(hits - tries * chance) <= 4 * std::sqrt(tries * chance * (1 - chance));
}

/// Makes `slot` ready to mate, `gap` to the east of `beside`.
void make_ready(const SmallPond& pond, Index slot, Index beside, float gap, float energy = 11) {
  pond.bodies.position.put(slot, pond.bodies.position.at(beside) + Vec2(gap, 0));
  pond.bodies.breedability[slot] = 1;
  pond.bodies.set_energy(slot, quantised(energy));
}

}  // namespace

TEST_CASE("organisms: a rotation has the cosine and sine") {
  for (int degrees = -180; degrees <= 180; ++degrees) {
    const float angle = static_cast<float>(degrees) * kPi / 180;
    CHECK(length_squared(rotation(angle) - Vec2(std::cos(angle), std::sin(angle))) < 1e-10);
  }
}

TEST_CASE("organisms: quanta become the nearest float") {
  for (Quanta quanta = 0; quanta < Quanta{1} << 48; quanta = 3 * quanta + 1) {
    CHECK(energy_of(quanta) == static_cast<float>(std::ldexp(quanta, -20)));
  }
}

TEST_ON_BOTH("organisms: genes set size, speed and upkeep") {
  const SmallPond pond(2, 0);
  pond.bodies.genes[kSize][1] = 1;
  pond.bodies.genes[kSpeed][1] = 0.5;
  const SmallPond next = pond.after(backend);
  CHECK(next.bodies.position.at(0).x == about(502));
  CHECK(next.bodies.position.at(1).x == about(903));
  CHECK(next.bodies.radius[1] == about(23));
  CHECK(5 - next.bodies.energy[0] == doctest::Approx(kUpkeep).epsilon(1e-6));
  CHECK(5 - next.bodies.energy[1] == doctest::Approx(kUpkeep + 0.0045).epsilon(1e-6));
}

TEST_ON_BOTH("organisms: the young grow up without upkeep") {
  const SmallPond pond(1, 0);
  pond.bodies.age[0] = 0;
  const SmallPond half = pond.after(backend, 100);
  CHECK(half.bodies.radius[0] == about(9.5));
  CHECK(half.bodies.breedability[0] == about(0.5));
  const SmallPond grown = half.after(backend, 100);
  CHECK(grown.bodies.radius[0] == about(12));
  CHECK(grown.bodies.breedability[0] == 1);
  CHECK(grown.bodies.energy[0] == 5);
  CHECK(grown.after(backend).bodies.energy[0] < 5);
}

TEST_ON_BOTH("organisms: the brain turns it, and a wall turns it round") {
  SmallPond pond(3, 0);
  pond.brain(0)[SmallPond::bias_of(kTurn)] = 30;
  pond.brain(1)[SmallPond::bias_of(kTurn)] = -30;
  pond.bodies.position.put(2, {700, 999});
  pond.bodies.facing.put(2, {0, 1});
  const SmallPond next = pond.after(backend);
  CHECK(next.bodies.facing.at(0).y == about(0.642788));
  CHECK(next.bodies.facing.at(1).y == about(-0.642788));
  CHECK(next.bodies.facing.at(2).y == about(-1));
  CHECK(next.bodies.position.at(2).y == 1000);
  CHECK(next.bodies.energy[2] == about(4.9 - kUpkeep));
}

TEST_ON_BOTH("organisms: the starved and the old become meat") {
  const SmallPond pond(3, 0);
  pond.bodies.set_energy(0, quantised(1 / 1024.0F));
  pond.bodies.age[1] = 9999;
  pond.bodies.age[2] = 9998;
  const SmallPond next = pond.after(backend);
  CHECK(next.metrics.at("population") == 1);
  CHECK(next.metrics.at("deaths_starved") == 1);
  CHECK(next.metrics.at("deaths_aged") == 1);
  CHECK(next.metrics.at("meat_food") == 2);
  const auto where = test::by_id<float>(next.snapshot.table("food"), "position");
  CHECK(where.at(0) == about(502));
  CHECK(where.at(1) == about(902));
}

TEST_ON_BOTH("organisms: a meal gives energy by diet, if it is in reach of an open mouth") {
  SmallPond pond(6, 6);
  for (Index slot = 0; slot < 6; ++slot) pond.bodies.genes[kDiet][slot] = 0.2F;
  pond.offer(0, kPlant, 0, {0, 15});
  pond.offer(1, kMeat, 1, {-15, 0});
  pond.offer(2, kRotten, 2, {5, 5});
  pond.offer(3, kPlant, 3, {0, 15.1});
  pond.offer(4, kPlant, 4, {0, 0});
  pond.offer(5, kPlant, 5, {0, 0});
  pond.brain(4)[SmallPond::bias_of(kMouth)] = -0.9F;  // An output of 0.289.
  pond.brain(5)[SmallPond::bias_of(kMouth)] = -0.8F;  // 0.310.
  const SmallPond next = pond.after(backend);
  const double gains[] = {1.4, 0.35, -1.5, 0, 0, 1.4};
  for (Index slot = 0; slot < 6; ++slot) {
    CHECK(next.bodies.energy[slot] == about(5 - kUpkeep + gains[slot]));
  }
  CHECK(next.metrics.at("plant_food") == 2);
  CHECK(next.metrics.at("rotten_share") == 0.25);
}

TEST_ON_BOTH("organisms: an item feeds only the nearest mouth") {
  const SmallPond pond(2, 1);
  pond.bodies.position.put(1, {500, 510});
  pond.offer(0, kPlant, 0, {0, 6});
  const SmallPond next = pond.after(backend);
  CHECK(next.bodies.stomach[0] == 0);
  CHECK(next.bodies.stomach[1] == 1);
}

TEST_ON_BOTH("organisms: a full stomach makes eating costly until it empties") {
  const SmallPond pond(1, 2);
  pond.bodies.stomach[0] = 14;
  pond.offer(0, kPlant, 0, {1, 0});
  pond.offer(1, kPlant, 0, {3, 0});
  const SmallPond full = pond.after(backend, 2);
  CHECK(full.bodies.energy[0] == about(5 + 1.75 - 0.5 - 2 * kUpkeep));
  const SmallPond later = full.after(backend, 198);
  CHECK(later.bodies.stomach[0] == 15);
  CHECK(later.after(backend).bodies.stomach[0] == 0);
}

TEST_ON_BOTH("organisms: the senses are what geometry gives") {
  for (const bool sees_type : {true, false}) {
    const SmallPond pond(3, 3, {sees_type ? "sees_food_type=true" : "sees_food_type=false"});
    for (Index slot = 0; slot < 3; ++slot) pond.bodies.genes[kSight][slot] = 0.6F;
    pond.bodies.facing.put(0, {0, 1});
    pond.bodies.stomach[0] = 3;
    pond.offer(0, kMeat, 0, {-30, 60});
    pond.offer(1, kRotten, 1, {99, 0});
    pond.offer(2, kRotten, 2, {101, 0});
    const test::Trial trial(backend, pond.snapshot);
    trial->advance(1);
    const auto senses = [&](Index slot) {
      return trial->inspect(*trial->shown_tables()[0].table, slot).network.at(0).values;
    };
    const auto from_sensor = [](double degrees) {
      return std::abs(std::complex(-30.0, 60.0) - std::polar(100.0, degrees * kPi / 180)) / 200;
    };
    CHECK(senses(0)[kLeftSensor] == about(from_sensor(130)));
    CHECK(senses(0)[kRightSensor] == about(from_sensor(50)));
    CHECK(senses(0)[kFoodType] == (sees_type ? 0.5 : 0));
    CHECK(senses(0)[kFullness] == about(0.2));
    CHECK(senses(1)[kFoodType] == (sees_type ? 1 : 0));
    CHECK(std::ranges::equal(std::span<const float>(senses(2)).first(3), std::vector{1, 1, 0}));
  }
}

TEST_ON_BOTH("organisms: memory comes back a step later") {
  SmallPond pond(1, 0);
  pond.brain(0)[SmallPond::bias_of(kActions)] = 30;
  pond.brain(0)[1 + kSenses] = 1;
  pond.brain(0)[SmallPond::bias_of(kMouth) + 1] = 1;
  CHECK(pond.after(backend, 1).bodies.mouth[0] == about(0.5));
  CHECK(pond.after(backend, 2).bodies.mouth[0] == about(1 / (1 + std::exp(-std::tanh(1.0)))));
}

TEST_ON_BOTH("organisms: two that touch, are rested and have the energy get one child") {
  const SmallPond pond(9, 0);
  for (const Index first : {0U, 2U, 4U, 6U}) {
    make_ready(pond, first, first, 0);
    make_ready(pond, first + 1, first, 23, 12);
  }
  make_ready(pond, 3, 2, 25);
  make_ready(pond, 5, 4, 23, 9.5);
  pond.bodies.breedability[7] = 0.99F;
  make_ready(pond, 8, 0, -23.5);
  const SmallPond next = pond.after(backend);
  REQUIRE(next.metrics.at("births") == 1);
  CHECK(next.stored<uint64_t>("organisms", "parents", 9, 0) == 1);
  CHECK(next.stored<uint64_t>("organisms", "parents", 9, 1) == 0);
  CHECK(next.bodies.energy[9] == 1);
  CHECK(next.bodies.radius[9] == 7);
  CHECK(next.bodies.breedability[8] == 1);
  const SmallPond later = next.after(backend, 10);
  CHECK(later.metrics.at("births") == 1);
  CHECK(later.bodies.breedability[0] == about(0.005));
  CHECK(later.bodies.breedability[1] == about(0.005));
}

TEST_ON_BOTH("organisms: of two suitors at one distance, the lower id is picked") {
  for (const float side : {-20.0F, 20.0F}) {
    const SmallPond pond(3, 0);
    make_ready(pond, 0, 0, 0, 12);
    make_ready(pond, 1, 0, side);
    make_ready(pond, 2, 0, -side);
    const SmallPond next = pond.after(backend);
    CHECK(next.metrics.at("births") == 1);
    CHECK(next.stored<uint64_t>("organisms", "parents", 3, 1) == 1);
  }
}

TEST_ON_BOTH("organisms: a full pond refuses births and food, and counts them") {
  const SmallPond pond(2, 0, {"capacity=2", "food_capacity=1", "width=1300", "plant_rate=3"});
  make_ready(pond, 0, 0, 0);
  make_ready(pond, 1, 0, 1);
  const SmallPond next = pond.after(backend);
  CHECK(next.metrics.at("births_refused") == 1);
  CHECK(next.metrics.at("food_refused") == 2);
  CHECK(next.bodies.breedability[0] == 1);
}

TEST_ON_BOTH("organisms: genes come from either parent, and the brain from the richer") {
  constexpr Index kPairs = 400;
  for (const bool heredity : {true, false}) {
    SmallPond pond(2 * kPairs, 0, {heredity ? "heredity=true" : "heredity=false"});
    for (Index slot = 0; slot < 2 * kPairs; ++slot) {
      make_ready(pond, slot, slot - slot % 2, 0, slot % 2 == 0 ? 11.0F : 12.0F);
      for (float* gene : pond.bodies.genes) gene[slot] = slot % 2 == 0 ? 0.25F : 0.75F;
      for (uint32_t weight = 0; weight < 48; ++weight)
        pond.brain(slot)[weight] = slot % 2 == 0 ? 2 : 3;
    }
    SmallPond next = pond.after(backend);
    REQUIRE(next.metrics.at("births") == kPairs);
    int high = 0;
    int mixed = 0;
    int mutated_genes = 0;
    int mutated_weights = 0;
    float gene_shift = 0;
    float weight_shift = 0;
    for (Index child = 2 * kPairs; child < 3 * kPairs; ++child) {
      for (const float* gene : next.bodies.genes) {
        const float shift = std::abs(std::abs(gene[child] - 0.5F) - 0.25F);
        high += gene[child] > 0.5F;
        mutated_genes += shift != 0;
        gene_shift = std::max(gene_shift, shift);
      }
      mixed += (next.bodies.genes[kDiet][child] > 0.5F) != (next.bodies.genes[kSize][child] > 0.5F);
      for (uint32_t weight = 0; weight < 48; ++weight) {
        const float shift = std::abs(next.brain(child)[weight] - (heredity ? 3.0F : 0.0F));
        mutated_weights += shift != 0;
        weight_shift = std::max(weight_shift, shift);
      }
    }
    CHECK(likely(high, 4 * kPairs, 0.5));
    CHECK(likely(mixed, kPairs, 0.5));
    CHECK(likely(mutated_genes, 4 * kPairs, heredity ? 0.1 : 1));
    CHECK(likely(mutated_weights, 48 * kPairs, heredity ? 0.07 : 1));
    CHECK(std::abs(gene_shift / (heredity ? 0.1 : 0.25) - 0.98) < 0.021);
    CHECK(std::abs(weight_shift / (heredity ? 0.05 : 0.5) - 0.98) < 0.021);
  }
}

TEST_ON_BOTH("organisms: food rots by chance, and then disappears") {
  const SmallPond pond(0, 2000, {"rot_every=5", "rot_lasts=7"});
  CHECK(pond.after(backend, 4).metrics.at("rotten_food") == 0);
  const double first = pond.after(backend, 5).metrics.at("rotten_food");
  CHECK(likely(first, 2000, 0.05));
  const SmallPond twice = pond.after(backend, 11);
  CHECK(likely(twice.metrics.at("rotten_food"), 2000, 1 - 0.95 * 0.95));
  CHECK(twice.after(backend).metrics.at("rotten_food") == twice.metrics.at("rotten_food") - first);
}

TEST_ON_BOTH("organisms: food appears by area, on its own shore and sometimes rotten") {
  const SmallPond pond(0, 0,
                       {"width=2600", "food_capacity=3000", "plant_rate=10.2", "carrion_rate=5.3",
                        "shores=3", "shore_purity=0.7", "blight=0.2"});
  const SmallPond next = pond.after(backend, 80);
  CHECK(likely(next.metrics.at("plant_food"), 80 * 20.4, 0.8));
  CHECK(likely(next.metrics.at("meat_food"), 80 * 10.6, 0.8));
  CHECK(likely(next.metrics.at("rotten_food"), 80 * 31, 0.2));
  int in_the_middle[kFoodTypes] = {};
  for (const Index item : next.snapshot.table("food").rows_by_id()) {
    in_the_middle[next.food.type[item]] +=
        std::abs(next.food.position.at(item).x - 1300) < 2600 / 6.0;
  }
  CHECK(likely(in_the_middle[kPlant], next.metrics.at("plant_food"), 0.1));
  CHECK(likely(in_the_middle[kMeat], next.metrics.at("meat_food"), 0.8));
}

}  // namespace biotope::organisms
