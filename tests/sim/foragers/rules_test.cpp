// Each rule of the foragers world, in a world small enough to work out by hand.
#include <set>

#include "sim/agents/heredity.hpp"
#include "sim/foragers/land.hpp"
#include "sim/foragers/learning.hpp"
#include "tests/sim/foragers/tiny.hpp"

namespace biotope::test {
namespace {

using doctest::Approx;

foragers::Land land_of(Tiny& tiny) {
  return {read_settings<foragers::Settings>(tiny.state.scene).land,
          tiny.at<uint32_t>("seed", 0, 0, "land")};
}

void check_senses(const Trial& trial, const std::vector<float>& expected, size_t table = 0) {
  const auto senses = trial->inspect(*trial->shown_tables()[table].table, 0).network[0].values;
  REQUIRE(senses.size() == expected.size());
  for (size_t i = 0; i < senses.size(); ++i) CHECK(senses[i] == Approx(expected[i]));
}

TEST_ON_BOTH("a forager accelerates against drag, up to its limit, and stops at the edge") {
  Tiny tiny({"acceleration=8", "drag=0.75", "speed_limit=2"});
  tiny.place({{50, 50}});
  tiny.steer(0, 0, 0.5F);
  tiny.steer(0, 1, -0.9F);
  tiny.run(backend, 1);
  CHECK(near(tiny.pair("velocity"), {0.375F, -0.675F}));
  CHECK(near(tiny.pair("position"), Vec2(50) + tiny.pair("velocity") / 8.0F));
  tiny.run(backend, 40);
  CHECK(near(tiny.pair("velocity"), {0.5F * 0.75F / 0.25F, -2}));
  tiny.place({{99.4F, 0.6F}});
  tiny.run(backend, 1);
  CHECK(near(tiny.pair("position"), {99.5F, 0.5F}));
  CHECK(near(tiny.pair("velocity"), {0, 0}));
}

TEST_ON_BOTH("a forager falls, stands on the terrain, and pays to climb it") {
  Tiny tiny({"terrain_amplitude=10", "gravity=8", "climb_cost=3", "sense_slope=true"});
  const foragers::Land land = land_of(tiny);
  const float ground = land.height(37, 21) + 0.5F;
  tiny.place({{37, 21}});
  tiny.at("position", 0, 2) = ground + 2;
  tiny.run(backend, 3);
  CHECK(tiny.at("position", 0, 2) == Approx(ground + 2 - (1 + 2 + 3) / 8.0));
  const Vec2 slope = land.slope(37, 21);
  check_senses(tiny.run(backend, 9), {1, 0.5F, 0, 0, 1, slope.x, slope.y});
  CHECK(tiny.at("position", 0, 2) == Approx(ground));
  CHECK(tiny.at("velocity", 0, 2) == 0);
  CHECK(tiny.at("hunger") == 50);

  tiny.put("velocity", 0, 4.0F * direction(slope));
  tiny.run(backend, 1);
  const Vec2 above = tiny.pair("position");
  const float climbed = land.height(above.x, above.y) + 0.5F - ground;
  CHECK(climbed > 0.01);
  CHECK(tiny.at("hunger") == Approx(50 + 3 * climbed));
}

TEST_CASE("Perlin noise is smooth, bounded, zero on its lattice and differs by seed") {
  float largest = 0;
  float steepest = 0;
  float apart = 0;
  for (int i = -4000; i < 4000; ++i) {
    const float x = static_cast<float>(i) / 100;
    const float here = foragers::perlin(x, 0.37F * x, 1);
    largest = std::max(largest, std::abs(here));
    steepest = std::max(steepest, std::abs(foragers::perlin(x + 0.01F, 0.37F * x, 1) - here));
    apart = std::max(apart, std::abs(foragers::perlin(x, 0.37F * x, 2) - here));
  }
  CHECK((largest > 0.3 && largest <= 1));
  CHECK(steepest < 0.03);
  CHECK(apart > 0.3);
  CHECK(foragers::perlin(3, -7, 1) == 0);
}

TEST_ON_BOTH("a forager turns smoothly to face its motion, and its tail trails") {
  Tiny tiny({"turn_rate=2"});
  tiny.place({{50, 50}});
  tiny.put("facing", 0, {1, 0});
  tiny.put("tail", 0, {-1, 0});
  tiny.put("velocity", 0, {0, 1});
  tiny.run(backend, 1);
  CHECK(near(tiny.pair("facing"), Vec2(4, 1) / std::sqrt(17.0F)));
  CHECK(tiny.pair("tail").x < -0.9);
  tiny.run(backend, 60);
  CHECK(near(tiny.pair("facing"), {0, 1}));
  CHECK(near(tiny.pair("tail"), {0, -1}));
  tiny.put("facing", 0, {0, 1});
  tiny.put("velocity", 0, {0, -1});
  tiny.run(backend, 70);
  CHECK(near(tiny.pair("facing"), {0, -1}));
}

TEST_ON_BOTH("boxes share the push and swap velocity along the axis of least overlap") {
  Tiny tiny({"count=7", "gravity=0", "predator.count=1", "predator.eat_radius=0"});
  tiny.place({{10, 10}, {10.75F, 10.5F}, {30, 30}, {30.25F, 30}, {50, 50}, {50, 50}, {70, 70}});
  tiny.place({{70, 70.5F}}, "predators");
  tiny.put("velocity", 0, {2, 1});
  tiny.put("velocity", 1, {-4, 0});
  tiny.at("position", 2, 2) = 5;
  tiny.at("position", 3, 2) = 5.5F;
  tiny.run(backend, 1);
  CHECK(near(tiny.pair("velocity", 0), {-4, 1}));
  CHECK(near(tiny.pair("velocity", 1), {2, 0}));
  CHECK(near(tiny.pair("position", 0), {10 - 0.125F - 0.5F, 10.125F}));
  CHECK(near(tiny.pair("position", 1), {10.75F + 0.125F + 0.25F, 10.5F}));
  CHECK(tiny.at("position", 2, 2) == 4.75F);
  CHECK(tiny.at("position", 3, 2) == 5.75F);
  CHECK(near(tiny.pair("position", 5) - tiny.pair("position", 4), {1, 0}));
  CHECK(near(tiny.pair("position", 6), {70, 69.75F}));
  CHECK(near(tiny.pair("position", 0, "predators"), {70, 70.75F}));
}

TEST_ON_BOTH("a rock stops a forager, bears one that lands on it, and hides no food") {
  Tiny tiny({"count=2", "rocks=1", "rock_size=4", "food=2000", "eat_radius=0"});
  const foragers::Land land = land_of(tiny);
  const foragers::Rock rock = land.rock(1, 1);
  const Vec2 against = rock.centre - Vec2(rock.half_size + 0.5F, 0);
  tiny.place({against - Vec2(0.1F, 0), rock.centre});
  tiny.put("velocity", 0, {2, 1});
  tiny.at("position", 1, 2) = land.top(rock) + 0.6F;
  tiny.run(backend, 1);
  CHECK(near(tiny.pair("position"), against + Vec2(0, 0.125F)));
  CHECK(near(tiny.pair("velocity"), {0, 1}));
  CHECK(tiny.at("position", 1, 2) == Approx(land.top(rock) + 0.5));
  int hidden = 0;
  for (Index item = 0; item < 2000; ++item) {
    hidden += land.under_rock(tiny.pair("position", item, "food")) ? 1 : 0;
  }
  CHECK(hidden == 0);
}

TEST_ON_BOTH("hunger rises, drains health and kills, and reward is their integral") {
  Tiny tiny({"hunger_rate=80", "starvation=160"});
  tiny.run(backend, 2);
  CHECK(tiny.at("hunger") == 70);
  CHECK(tiny.at("health") == Approx(100 - 12 - 14));
  CHECK(tiny.at("reward") == Approx((88 - 60 + 74 - 70) / 800.0));
  CHECK(tiny.run(backend, 3).metric("population") == 1);
  CHECK(tiny.at("hunger") == 100);
  const Trial later = tiny.run(backend, 1);
  CHECK(later.metric("population") == 0);
  CHECK(later.metric("deaths_starved") == 1);
}

TEST_ON_BOTH("food goes to the nearer of two eaters, and reappears") {
  Tiny tiny({"count=3", "food=2", "eat_radius=1.5"});
  tiny.place({{20, 20}, {22, 20}, {60, 60}});
  tiny.place({{21.25F, 20}, {61.75F, 60}}, "food");
  const Trial trial = tiny.run(backend, 1);
  CHECK(by_id<float>(tiny.state.table("creatures"), "hunger") == std::vector<float>{50, 0, 50});
  CHECK(tiny.at<uint32_t>("meals", 1) == 1);
  CHECK(tiny.pair("position", 0, "food") != Vec2(21.25F, 20));
  CHECK(tiny.pair("position", 1, "food") == Vec2(61.75F, 60));
  CHECK(trial.metric("meal_rate") == Approx(1 / (3 * 0.125)));
}

TEST_ON_BOTH("a forager senses itself, food, its neighbours and a predator, which senses it") {
  Tiny tiny({"count=4", "food=2", "sense_neighbours=true", "predator.count=1"});
  tiny.place({{20, 20}, {20, 18}, {23, 20}, {28, 28}});
  tiny.place({{90, 90}, {50, 60}}, "food");
  tiny.place({{14, 20}}, "predators");
  tiny.at("health") = 80;
  tiny.put("velocity", 0, {1, 0});
  const Trial still(backend, tiny.state);
  CHECK(still.metric("alignment") == Approx(0.6 / 4));
  const Trial trial = tiny.run(backend, 1);
  check_senses(trial, {0.8F, 0.5F, 0.6F, 0.8F, 5, 0, -1, 0.25F, 2 / 6.0F, -1, 0, 0.75F});
  check_senses(trial, {1, 0.5F, 1, 0, 0.6F, 0, 0, 1, 0}, 1);
}

TEST_ON_BOTH("four meals earn a mutated child, and the highest reward breeds first") {
  Tiny tiny({"count=4", "capacity=5", "acceleration=0", "memory=1"});
  tiny.place({{10, 10}, {30, 30}, {50, 50}, {70, 70}});
  for (Index slot = 0; slot < 4; ++slot) {
    tiny.at<uint32_t>("meals", slot) = slot == 3 ? 3 : 4;
    tiny.at("reward", slot) = std::array{1.0F, 3.0F, 2.0F, 9.0F}[slot];
  }
  for (uint32_t i = 0; i < 21; ++i) tiny.weight(1, i) = 1;
  tiny.at("memory", 4, 0, "brains") = 1;
  const Trial trial = tiny.run(backend, 1);
  CHECK(trial.metric("births") == 1);
  CHECK(trial.metric("births_refused") == 2);
  CHECK(tiny.at<uint64_t>("id", 4) == 4);
  CHECK(tiny.at<uint64_t>("parents", 4) == 1);
  CHECK(tiny.at<uint64_t>("birth_step", 4) == 1);
  CHECK(tiny.at<uint32_t>("generation", 4) == 1);
  CHECK(tiny.at<uint32_t>("meals", 1) == 0);
  CHECK(tiny.at("memory", 1, 0, "brains") > 0.9);
  CHECK(tiny.at("memory", 4, 0, "brains") == 0);
  CHECK(std::abs(tiny.pair("position", 4).x - 30) <= 2);
  float most = 0;
  for (uint32_t i = 0; i < 21; ++i) most = std::max(most, std::abs(tiny.weight(4, i) - 1));
  CHECK((most > 0.07 && most <= 0.1001));

  // Two die, and the two that waited take the lowest free slots, in order of reward.
  tiny.at("health", 1) = tiny.at("health", 3) = 0;
  tiny.state.scene.settings["heredity"].value = false;
  tiny.weight(2, 0) = 5;
  tiny.run(backend, 1);
  CHECK(tiny.at<uint64_t>("id", 1) == 5);
  CHECK(tiny.at<uint64_t>("parents", 1) == 2);
  CHECK(tiny.at<uint64_t>("parents", 3) == 0);
  CHECK(tiny.weight(1, 0) == 0);
  CHECK(std::abs(tiny.weight(1, 1)) <= 1 / std::sqrt(6.0));
}

TEST_ON_BOTH("under the floor, newcomers come from the best survivor, or from chance") {
  Tiny tiny({"count=2", "capacity=5", "floor=4"});
  tiny.at("reward", 1) = 1;
  tiny.weight(1, 3) = 7;
  CHECK(tiny.run(backend, 2).metric("newcomers") == 2);
  for (const Index slot : {2, 3}) {
    CHECK(tiny.weight(slot, 3) != 7);
    CHECK(std::abs(tiny.weight(slot, 3) - 7) <= 0.05);
  }
  for (Index slot = 0; slot < 4; ++slot) tiny.at("health", slot) = 0;
  CHECK(tiny.run(backend, 1).metric("population") == 4);
  CHECK(tiny.at<uint64_t>("parents", 2) == kNoId<uint64_t>);
  CHECK(std::abs(tiny.weight(2, 3)) <= 1 / std::sqrt(5.0));
}

TEST_ON_BOTH("a sexual child takes neurons from two neighbours, and a loner has none") {
  Tiny tiny({"count=3", "capacity=9", "reproduction=sexual", "mutation=0", "hidden=[16]"});
  tiny.place({{10, 10}, {15, 10}, {80, 80}});
  tiny.at<uint32_t>("meals", 0) = tiny.at<uint32_t>("meals", 2) = 4;
  for (uint32_t i = 0; i < 96; ++i) tiny.weight(1, i) = 1;
  CHECK(tiny.run(backend, 1).metric("births") == 1);
  CHECK(tiny.at<uint64_t>("parents", 3, 0) == 0);
  CHECK(tiny.at<uint64_t>("parents", 3, 1) == 1);
  std::set<float> seen;
  for (uint32_t i = 0; i < 96; ++i) seen.insert(tiny.weight(3, i));
  CHECK(seen == std::set<float>{0, 1});
}

TEST_ON_BOTH("one of two predators takes the prey, and must digest it before the next") {
  Tiny tiny({"count=2", "predator.count=2", "predator.eat_radius=3", "predator.digestion=4"});
  tiny.place({{20, 20}, {24.5F, 20}});
  tiny.place({{17.5F, 20}, {22, 20}}, "predators");
  CHECK(tiny.run(backend, 5).metric("deaths_eaten") == 1);
  CHECK(tiny.at<uint32_t>("found", 0, 0, "predators") == 0);
  CHECK(tiny.run(backend, 1).metric("deaths_eaten") == 2);
  CHECK(tiny.at<uint32_t>("meals", 1, 0, "predators") == 2);
}

TEST_ON_BOTH("food grows in the oases, which drift with the seasons") {
  Tiny tiny({"food=600", "barrenness=1", "oasis_size=20", "season_drift=10", "year=2"});
  const foragers::Land land = land_of(tiny);
  double now = 0;
  double later = 0;
  for (Index item = 0; item < 600; ++item) {
    now += land.fertility(tiny.pair("position", item, "food"), land.drift(0)) / 600;
    later += land.fertility(tiny.pair("position", item, "food"), land.drift(1)) / 600;
  }
  CHECK(now > later + 0.25);
  const Trial trial = tiny.run(backend, 1);
  CHECK(trial.metric("fertility") == Approx(land.fertility(tiny.pair("position"), {-10, 0})));
}

TEST_ON_BOTH("in the commons a signal is heard a step later, and a meal can be given away") {
  for (const bool mute : {false, true}) {
    Tiny tiny({"count=3", "food=2", "commons=true", mute ? "mute=true" : "mute=false"});
    tiny.place({{20, 20}, {22, 20}, {70, 70}});
    tiny.place({{20, 20}, {70, 70}}, "food");
    tiny.steer(1, 2, 0.25F, 9);
    tiny.steer(0, 3, 0.5F, 9);
    tiny.steer(2, 3, 0.5F, 9);
    const Trial trial = tiny.run(backend, 2);
    CHECK(by_id<float>(tiny.state.table("creatures"), "hunger") == std::vector<float>{50, 0, 0});
    CHECK(trial.metric("gift_share") == 0.5);
    const auto senses = trial->inspect(*trial->shown_tables()[0].table, 0).network[0].values;
    CHECK(senses.back() == Approx(mute ? 0 : 0.25));
  }
}

TEST_CASE("the policy gradient agrees with finite differences of the log-likelihood") {
  const auto shape = BrainShape::of(5, Numbers{8, 3}, 2);
  const std::vector<float> inputs{0.9F, 0.3F, -0.6F, 0.8F, 0.2F};
  const std::array action{0.7, -0.4};
  constexpr double kSigma = 0.5;
  std::vector<float> weights(shape.weights);
  Random random(1, 0, 0, kBrainStream);
  randomise(shape, {weights.data(), 1}, 0.8F, random);
  const auto miss = [&](uint32_t i) {
    return (action[i] - neuron_values(shape, weights, inputs).end()[i - 2L]) / kSigma;
  };
  std::vector<float> slopes(shape.weights);
  std::vector<float> neurons(shape.neurons());
  foragers::backpropagate(
      shape, {weights.data(), 1}, {neurons.data(), 1}, [&](uint32_t i) { return inputs[i]; },
      [&](uint32_t i) { return static_cast<float>(miss(i) / kSigma); },
      [&](uint32_t weight, float slope) { slopes[weight] = slope; });
  for (uint32_t i = 0; i < shape.weights; ++i) {
    const float middle = weights[i];
    const auto log_likelihood = [&](float at) {
      weights[i] = at;
      return -(miss(0) * miss(0) + miss(1) * miss(1)) / 2;
    };
    const double expected =
        (log_likelihood(middle + 0x1p-9F) - log_likelihood(middle - 0x1p-9F)) * 256;
    weights[i] = middle;
    CHECK(slopes[i] == Approx(expected).epsilon(1e-4));
  }
}

TEST_ON_BOTH("a learner credits its reward to the action that it tried") {
  Tiny tiny({"learning=reinforce", "exploration=0.125", "acceleration=8", "learning_rate=0.5"});
  tiny.place({{50, 50}});
  tiny.run(backend, 1);
  // The mean was zero, so the velocity is the action, and its score is action / variance.
  const float score = tiny.pair("velocity").x * 64;
  CHECK(tiny.at("traces", 0, 0, "brains") == Approx(score));
  CHECK(tiny.weight(0, 0) == 0);
  tiny.at("hunger") = 0;
  tiny.run(backend, 1);
  CHECK(tiny.weight(0, 0) == Approx(0.5 * (1 - 0.5) * score));
}

}  // namespace
}  // namespace biotope::test
