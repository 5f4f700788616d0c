// Confusion, the retina, regrowth, kinship, gifts and scent, each in a world worked out by hand.
#include <bit>
#include <numeric>

#include "sim/foragers/land.hpp"
#include "tests/sim/foragers/tiny.hpp"

namespace biotope::test {
namespace {

double sensed(const Trial& trial, const std::string& name, Index row = 0) {
  return trial->agent_records().front().column("sense_" + name).plane<float>()[row];
}

TEST_ON_BOTH("an attack among n other prey succeeds once in 1 + n times the confusion") {
  constexpr Index kGroups = 100;
  Tiny tiny({"count=400", "predator.count=100", "predator.eat_radius=1.2", "confusion=1",
             "predator.recovery=50"});
  for (Index group = 0; group < kGroups; ++group) {
    const Vec2 at = 9.0F * Vec2(1 + group % 10, 1 + group / 10);
    for (Index k = 0; k < 4; ++k)
      tiny.put("position", 4 * group + k, at + 1.5F * Vec2(k % 2, k / 2));
    tiny.put("position", group, at - Vec2(1.1F, 0), "predators");
  }
  const double eaten = tiny.run(backend, 1).metric("deaths_eaten");
  CHECK(std::abs(eaten - kGroups / 4.0) < 3 * std::sqrt(kGroups * 3 / 16.0));
  Index recovering = 0;
  for (Index slot = 0; slot < kGroups; ++slot)
    recovering += tiny.at<uint32_t>("digesting", slot, 0, "predators") == 50;
  CHECK(recovering == kGroups - eaten);
}

TEST_ON_BOTH("a retina adds up who is in each sector, by nearness") {
  Tiny tiny({"count=5", "predator.count=1", "retina=4", "sight=8"});
  tiny.place({{50, 50}, {54, 50}, {52, 50}, {50, 44}, {40, 50}});
  tiny.place({{50, 54}}, "predators");
  const Trial trial(backend, tiny.state);
  const double total = 1.25 / 2.25 + 0.25 / 1.25;
  CHECK(sensed(trial, "own_kind_1_of_4") == doctest::Approx(4 * 1.25 / 2.25 - total));
  CHECK(sensed(trial, "own_kind_2_of_4") == doctest::Approx(-total));
  CHECK(sensed(trial, "own_kind_3_of_4") == doctest::Approx(-total));
  CHECK(sensed(trial, "own_kind_4_of_4") == doctest::Approx(4 * 0.25 / 1.25 - total));
  CHECK(sensed(trial, "other_kind_2_of_4") == doctest::Approx(3 * 0.5 / 1.5));
}

TEST_ON_BOTH("the dispersion index is 1 for a random scatter, and counts a huddle") {
  Tiny tiny({"count=1000", "retina=4", "sight=5"});
  CHECK(std::abs(Trial(backend, tiny.state).metric("dispersion_index") - 1) < 0.2);
  tiny.place(std::vector(1000, Vec2(12, 12)));
  CHECK(Trial(backend, tiny.state).metric("dispersion_index") ==
        doctest::Approx(1000 - 1000 / 400.0));
}

TEST_ON_BOTH("eaten food comes back after the regrowth time, on average") {
  // It sees all and eats an item each step, so by Little's law as many as that time are away.
  Tiny tiny({"food=200", "eat_radius=1000", "regrowth=40", "meals_per_child=100000"});
  const Trial trial = tiny.run(backend, 150);
  CHECK(tiny.at<uint32_t>("found") == 150);
  CHECK(std::abs(trial.metric("food_items") - 160) < 12);
}

TEST_CASE("patches of food hold the share that their area and the barrenness give them") {
  Tiny tiny({"food=4000", "barrenness=0.9", "oasis_size=25", "patch_radius=4"});
  const foragers::Land land{read_settings<foragers::Settings>(tiny.state.scene).land,
                            tiny.at<uint32_t>("seed", 0, 0, "land")};
  double inside = 0;
  for (Index item = 0; item < 4000; ++item)
    inside += land.fertility(tiny.pair("position", item, "food"), {}) == 1 ? 1 : 0;
  const double area = kPi * 16 / 625;
  CHECK(std::abs(inside / 4000 - area / (area + 0.1 * (1 - area))) < 0.03);
}

TEST_ON_BOTH("a gift costs and is worth what the keys say, and kin are known by their barcodes") {
  Tiny tiny({"count=2", "capacity=3", "food=1", "commons=true", "sense_kinship=true",
             "barcode_flips=1", "gift_cost=0", "gift_benefit=4"});
  tiny.place({{50, 50}, {53, 50}});
  tiny.put("position", 0, {50, 50}, "food");
  tiny.at<uint64_t>("barcode", 0) = 0;
  tiny.at<uint64_t>("barcode", 1) = 0xFF;
  CHECK(sensed(Trial(backend, tiny.state), "kinship") == 0.75);
  tiny.steer(0, 3, 0.5F, 10);
  CHECK(tiny.run(backend, 1).metric("births") == 1);
  CHECK(tiny.at<uint32_t>("meals", 0) == 1);
  CHECK(tiny.at<uint64_t>("parents", 2) == 1);
  CHECK(std::popcount(tiny.at<uint64_t>("barcode", 2) ^ 0xFFU) == 1);
}

TEST_ON_BOTH("scent adds up, fades and spreads by its closed forms, and is smelt uphill") {
  Tiny tiny({"count=2", "scent=true", "scent_cell=2", "scent_spread=0.1", "scent_fade=0.05"});
  tiny.place({{51, 51}, {57, 51}});
  tiny.at("hunger", 0) = 0;
  const Trial trial = tiny.run(backend, 20);
  double total = 0;
  double spread = 0;
  for (Index cell = 0; cell < 2500; ++cell) {
    total += tiny.at("level", cell, 0, "scent");
    spread += tiny.at("level", cell, 0, "scent") * std::pow(cell % 50 - 25.0, 2);
  }
  double expected_spread = 0;
  for (int age = 0; age < 20; ++age) expected_spread += std::pow(0.95, age) * 2 * 0.1 * age;
  CHECK(total == doctest::Approx((1 - std::pow(0.95, 20)) / 0.05));
  CHECK(spread == doctest::Approx(expected_spread));
  CHECK(sensed(trial, "scent_x", 1) == doctest::Approx(sensed(trial, "scent", 1) - 1));
  trial.retune({"smell=false"});
  CHECK(sensed(trial, "scent_x", 1) == 0);
}

TEST_ON_BOTH("foragers with every social sense are reproducible") {
  check_reproducible(
      backend,
      set_up("trails", {"count=120", "density=0.1", "headroom=2", "predator.share=0.1", "retina=6",
                        "predator.retina=3", "confusion=0.5", "regrowth=6", "commons=true",
                        "sense_kinship=true", "gift_benefit=1.5", "eat_radius=2",
                        "predator.eat_radius=2", "meals_per_child=1"}),
      24);
}

}  // namespace
}  // namespace biotope::test
