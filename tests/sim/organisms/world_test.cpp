#include "sim/view/canvas.hpp"
#include "tests/sim/organisms/small_pond.hpp"

namespace biotope::organisms {
namespace {

using test::input_error;
using test::Trial;

/// A pond in which everything happens within a few dozen steps.
Snapshot hectic(int count) {
  return test::set_up(
      "pond", {"count=" + std::to_string(count), "plant_rate=40", "carrion_rate=20",
               "capacity=" + std::to_string(2 * count), "blight=0.2", "rot_every=3", "rot_lasts=4",
               "growth_steps=4", "lifespan=30", "stomach=3", "digestion_steps=5",
               "mating_energy=1.5", "regeneration=0.2", "upkeep=0.05", "meal_window=7"});
}

/// The gains, less the losses and what is stored.
double imbalance(const Trial& trial) {
  double sum = 0;
  for (const Metric& metric : trial->measure()) {
    if (!metric.name.starts_with("energy")) continue;
    sum += metric.name.starts_with("energy_from") ? metric.number() : -metric.number();
  }
  return sum;
}

}  // namespace

TEST_ON_BOTH("organisms: the ledger and the census balance exactly") {
  const Trial trial(backend, hectic(300));
  for (int batch = 0; batch < 10; ++batch) {
    trial->advance(6);
    CHECK(imbalance(trial) == 0);
    CHECK(trial.metric("population") == 300 + trial.metric("births") -
                                            trial.metric("deaths_starved") -
                                            trial.metric("deaths_aged"));
  }
  for (const char* account : kAccountNames) CHECK(trial.metric(account) > 0);
}

TEST_ON_BOTH("organisms: a run is the same however it is split, watched or resumed") {
  test::check_reproducible(backend, hectic(test::emulated(backend) ? 150 : 5000), 45);
}

TEST_ON_CUDA("organisms: a step agrees with the CPU's to rounding") {
  const Trial cpu("cpu", hectic(300));
  for (int round = 0; round < 5; ++round) {
    cpu->advance(7);
    const SmallPond start(cpu->snapshot());
    const SmallPond ours = start.after("cpu");
    const SmallPond theirs = start.after("cuda");
    for (const auto& [name, value] : ours.metrics) {
      CAPTURE(name);
      CHECK(theirs.metrics.at(name) == doctest::Approx(value).epsilon(1e-6));
    }
    float furthest = 0;
    for (const Index slot : ours.snapshot.table("organisms").rows_by_id()) {
      const Vec2 gap = ours.bodies.position.at(slot) - theirs.bodies.position.at(slot);
      furthest = std::max(furthest, length_squared(gap));
    }
    CHECK(furthest < 1e-6);
  }
}

TEST_CASE("organisms: diet follows the food") {
  const auto diet_after = [](const test::Changes& changes) {
    const Trial trial("cpu", test::set_up("pond", changes), 1);
    trial->advance(5000);
    return trial.metric("diet_mean");
  };
  CHECK(diet_after({}) < 0.3);
  CHECK(diet_after({"plant_rate=0.1", "carrion_rate=0.7"}) > 0.7);
}

TEST_ON_BOTH("organisms: the editor's tools keep the books") {
  const Trial trial(backend, test::set_up("pond", {"count=0", "width=1000", "height=1000",
                                                   "capacity=30", "food_capacity=50"}));
  const Vec3 middle(500, 500, 0);
  trial->edit({.at = middle, .radius = 50, .brush = 3, .amount = 20}, 0);
  trial->edit({.at = middle, .radius = 50, .brush = 1, .amount = 40}, 0);
  CHECK(trial->take_notices().empty());
  trial->edit({.at = {100, 100, 0}, .radius = 5, .brush = 2, .amount = 40}, 0);
  CHECK_CONTAINS(trial->take_notices().at(0), "food_capacity");
  CHECK(trial.metric("rotten_food") == 10);
  trial->advance(3);
  CHECK(trial.metric("meat_meals") > 5);

  trial->edit({.kind = Edit::Kind::kMove, .at = {900, 800, 0}, .subject = {"organisms", 4}}, 4);
  trial->edit({.kind = Edit::Kind::kRemove, .subject = {"organisms", 5}}, 5);
  CHECK(trial.metric("population") == 19);
  trial->edit({.kind = Edit::Kind::kErase, .at = middle, .radius = 100}, 0);
  CHECK(trial.metric("population") == 1);
  CHECK(trial.metric("newcomers") - trial.metric("deaths_removed") == 1);
  CHECK(trial.metric("meat_food") == 0);
  CHECK(trial.metric("rotten_food") == 10);
  CHECK(imbalance(trial) == 0);

  const Trial resumed(backend, trial->snapshot());
  trial->advance(5);
  resumed->advance(5);
  CHECK(trial.digest() == resumed.digest());
}

TEST_ON_BOTH("organisms: a body is painted with its size, its diet and its mouth") {
  const SmallPond pond(2, 1);
  pond.bodies.genes[kDiet][1] = 1;
  pond.bodies.radius[1] = 20;
  pond.bodies.mouth[1] = 1;
  const Trial trial(backend, pond.snapshot);
  Device& device = trial->device();
  const Buffer<std::byte> memory(device, 1 << 16);
  const auto queries = device.make_queries();
  const Look look;
  Canvas canvas(device, *queries, {memory.data(), memory.size()}, look, {"body", ""}, {});
  trial->draw(canvas);
  const auto layer = std::ranges::find(canvas.drawing().layers, Shape::kCreature, &Layer::shape);
  REQUIRE(layer != canvas.drawing().layers.end());
  Creature bodies[3];
  device.download(bodies, memory.data() + layer->offset + sizeof(DrawCommand), sizeof bodies);
  CHECK(bodies[1].radius == 20);
  CHECK(bodies[2].radius == 0);
  CHECK(bodies[1].gape > bodies[0].gape);
  CHECK(bodies[1].colour.red > bodies[0].colour.red);
}

TEST_CASE("organisms: bad scenes and states are refused with the cause") {
  const auto refusal = [](const test::Changes& changes) {
    return input_error([&] { test::set_up("pond", changes); });
  };
  CHECK_CONTAINS(refusal({"capacity=399"}), "must be at least 400");
  CHECK_CONTAINS(refusal({"size_min=30"}), "must be at least size_min, 30");
  const SmallPond pond(1, 1);
  const auto build = [&] { const Trial trial("cpu", pond.snapshot); };
  pond.food.type[0] = 3;
  CHECK_CONTAINS(input_error(build), "not plant, meat or rotten");
  pond.bodies.quanta[0] = -1;
  CHECK_CONTAINS(input_error(build), "'energy_quanta'");
}

}  // namespace biotope::organisms
