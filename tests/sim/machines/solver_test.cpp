// The solver against closed forms, conservation laws and Box2D.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/machines/box2d_trial.hpp"
#include "bench/machines/hand_built.hpp"
#include "sim/machines/tables.hpp"
#include "tests/support/trial.hpp"

namespace biotope::machines {
namespace {

using doctest::Approx;
using test::Changes;
using test::Trial;

constexpr double kGravity = 9.81;
constexpr double kDt = 0.05;

/// Trials on the host, to set up or to read.
struct Field {
  Snapshot snapshot;
  Trials trials = trials_in(snapshot.table("trials"));

  explicit Field(Snapshot from) : snapshot(std::move(from)) {}
  explicit Field(const Trial& trial) : Field(trial->snapshot()) {}

  Field(const std::vector<Design>& designs, Changes changes)
      : Field(test::set_up("machines", with_count(std::move(changes), designs.size()))) {
    install(snapshot, designs);
  }

  Field(const Field&) = delete;
  Field& operator=(const Field&) = delete;

  static Changes with_count(Changes changes, size_t count) {
    changes.push_back(fmt::format("count={}", count));
    return changes;
  }

  [[nodiscard]] double x(Index row = 0) const { return trials.position[0][row]; }
  [[nodiscard]] double y(Index row = 0) const { return trials.position[1][row]; }
  [[nodiscard]] double speed(Index row = 0) const { return trials.velocity[0][row]; }

  [[nodiscard]] Box2dTrial in_box2d(Index row) const {
    const auto settings = read_settings<Settings>(snapshot.scene);
    return {design_in(snapshot.table("trials"), row), settings,
            settings.lay_out(course_number_in(snapshot))};
  }
};

/// Summed part by part in float64, without the solver's own mass and inertia.
struct Books {
  double mass = kChassisMass;
  double energy = 0;  ///< For each kilogram.
  double angular_momentum = 0;

  Books(const Trials& trials, Index row) {
    double inertia = kChassisMass * (1.6 * 1.6 + 0.6 * 0.6) / 12;
    double moment[2] = {};
    double wheel_energy = 0;
    for (int node = 0; node < kNodes; ++node) {
      const double radius = trials.genomes.radius[node][row];
      const double part =
          trials.genomes.cone[node][row] > 0 ? kSensorMass : M_PI * radius * radius * kWheelDensity;
      const double x = node_place(node).x;
      const double y = node_place(node).y;
      mass += part;
      moment[0] += part * x;
      moment[1] += part * y;
      inertia += part * (x * x + y * y);
      const double spin = trials.wheel_spin[node][row];
      angular_momentum += part * radius * radius / 2 * spin;
      wheel_energy += part * radius * radius / 4 * spin * spin;
    }
    inertia -= (moment[0] * moment[0] + moment[1] * moment[1]) / mass;
    const double spin = trials.spin[row];
    const double speed = std::hypot(trials.velocity[0][row], trials.velocity[1][row]);
    angular_momentum += inertia * spin;
    energy = (wheel_energy + inertia * spin * spin / 2) / mass + speed * speed / 2 +
             kGravity * trials.position[1][row];
  }
};

Design cart(float radius, float command) {
  Design design;
  design.radius[0] = design.radius[2] = radius;
  design.bias[0] = design.bias[2] = command;
  return design;
}

/// The speed that the first machine gains in each second, from step `from` to step `to`.
double acceleration(const test::Backend& backend, const Field& start, uint64_t from, uint64_t to) {
  const Trial trial(backend, start.snapshot);
  trial->advance(from);
  const double before = Field(trial).speed();
  trial->advance(to - from);
  return (Field(trial).speed() - before) / (static_cast<double>(to - from) * kDt);
}

TEST_CASE("machines: the portable cosine is within 1e-6 of the library's") {
  double worst = 0;
  for (int i = -3000; i <= 3000; ++i) {
    const float turns = static_cast<float>(i) / 997;
    worst = std::max(worst, std::abs(cosine(turns) - std::cos(2 * M_PI * turns)));
  }
  CHECK(worst < 1e-6);
}

TEST_ON_BOTH("machines: free flight is a parabola, and motors keep angular momentum") {
  const Field start(steady_bodies(), {});
  for (Index row = 0; row < 20; ++row) {
    start.trials.position[1][row] = 20;
    start.trials.velocity[0][row] = 1.5F;
    start.trials.spin[row] = 1;
  }
  const Trial trial(backend, start.snapshot);
  trial->advance(20);
  const Field end(trial);
  for (Index row = 0; row < 20; ++row) {
    CHECK(std::abs(end.x(row) - start.x(row) - 1.5) < 1e-4);
    CHECK(std::abs(end.y(row) - (20 - kGravity / 2)) < 1e-4);
    CHECK(std::abs(end.trials.spin[row] - 1) > 0.001);
    CHECK(Books(end.trials, row).angular_momentum ==
          Approx(Books(start.trials, row).angular_momentum).epsilon(1e-4));
  }
}

TEST_ON_BOTH("machines: a body at rest neither creeps nor jitters") {
  std::vector<Design> bodies = steady_bodies();
  bodies.emplace_back();
  // On hills only the brakes and friction hold it.
  for (const char* hills : {"hills=0", "hills=0.45"}) {
    const Trial trial(backend, Field(bodies, {"top_speed=0", "torque=60", hills}).snapshot);
    trial->advance(100);
    const Field settled(trial);
    trial->advance(400);
    const Field later(trial);
    for (Index row = 0; row < bodies.size(); ++row) {
      INFO(std::string(hills), ", body ", row);
      CHECK(std::hypot(later.x(row) - settled.x(row), later.y(row) - settled.y(row)) < 1e-4);
      CHECK(std::hypot(later.speed(row), later.trials.velocity[1][row]) < 1e-4);
      CHECK(std::abs(later.trials.spin[row]) < 1e-4);
    }
  }
}

TEST_ON_BOTH("machines: rolling and slipping follow theory") {
  constexpr double kRadius = 0.4;
  const double wheel = M_PI * kRadius * kRadius * kWheelDensity;
  const double mass = kChassisMass + 2 * wheel;
  const Design car = cart(static_cast<float>(kRadius), 1);

  SUBCASE("torque accelerates the mass and the wheels' inertia") {
    CHECK(acceleration(backend, Field({car}, {"torque=4"}), 10, 40) ==
          Approx(2 * 4 / kRadius / (mass + wheel)).epsilon(0.001));
  }
  SUBCASE("spinning wheels pull with the force of friction") {
    CHECK(acceleration(backend, Field({car}, {"friction=0.1"}), 10, 40) ==
          Approx(0.1 * kGravity).epsilon(0.001));
  }
  SUBCASE("at top speed the wheels roll without slip") {
    const Trial trial(backend, Field({car}, {"platform=100"}).snapshot);
    trial->advance(60);
    const Field end(trial);
    CHECK(end.speed() == Approx(12 * kRadius).epsilon(0.001));
    CHECK(std::abs(end.y() - kRadius - kHalfHeight * kChassisMass / mass) < 0.002);
  }
  SUBCASE("a bare chassis slides to a stop") {
    const Field start({Design{}}, {"friction=0.3"});
    start.trials.position[1][0] = kHalfHeight;
    start.trials.velocity[0][0] = 5;
    const Trial trial(backend, start.snapshot);
    trial->advance(60);
    CHECK(Field(trial).x() == Approx(25 / (2 * 0.3 * kGravity)).epsilon(0.001));
  }
  SUBCASE("a skid on free wheels becomes a roll") {
    const Field start({car}, {"torque=0", "platform=100"});
    start.trials.velocity[0][0] = 5;
    const Trial trial(backend, start.snapshot);
    trial->advance(60);
    CHECK(Field(trial).speed() == Approx(5 * mass / (mass + wheel)).epsilon(0.001));
  }
}

/// The most that any body's energy rose, as a height.
struct Gains {
  double above_start = 0;
  double above_lowest = 0;
};

/// Half of the random bodies are set down, and half are thrown, spinning, toward a cliff.
Gains coast(const test::Backend& backend, Changes changes) {
  const Index count = 256;
  changes.emplace_back("torque=0");
  const Field start(test::set_up("machines", Field::with_count(changes, count)));
  for (Index row = 0; row < count; row += 2) {
    Random random(7, 0, row, kBrushStream);
    start.trials.position[1][row] += random.uniform(1, 3);
    start.trials.velocity[0][row] = random.uniform(-8, 8);
    start.trials.spin[row] = random.uniform(-5, 5);
  }
  std::vector<double> first(count);
  for (Index row = 0; row < count; ++row) first[row] = Books(start.trials, row).energy / kGravity;
  std::vector<double> lowest = first;
  Gains gains;
  const Trial trial(backend, start.snapshot);
  for (int step = 0; step < 200; ++step) {
    trial->advance(1);
    const Field now(trial);
    for (Index row = 0; row < count; ++row) {
      const double height = Books(now.trials, row).energy / kGravity;
      gains.above_start = std::max(gains.above_start, height - first[row]);
      gains.above_lowest = std::max(gains.above_lowest, height - lowest[row]);
      lowest[row] = std::min(lowest[row], height);
    }
  }
  return gains;
}

TEST_ON_BOTH("machines: with motors off, no body gains energy") {
  for (const char* hills : {"hills=0", "hills=0.45"}) {
    INFO(std::string(hills));
    const Gains usual = coast(backend, {hills});
    const Gains fine = coast(backend, {hills, "substeps=16"});
    CHECK(usual.above_start < 1e-4);
    CHECK(fine.above_start < 1e-4);
    // A hard landing or a fast valley gives back a little of what it took. That is an error of the
    // substep's length, so it must shrink with it.
    CHECK(usual.above_lowest < 0.02);
    CHECK(fine.above_lowest < usual.above_lowest / 2);
  }
}

TEST_ON_BOTH("machines: a chassis rests on a cliff's edge until its centre is over it") {
  const Field start({Design{}, Design{}, Design{}, Design{}}, {});
  const float places[] = {8.9F, -8.9F, 9.1F, -9.1F};
  std::ranges::copy(places, start.trials.position[0]);
  const Trial trial(backend, start.snapshot);
  trial->advance(100);
  const Field end(trial);
  for (Index row = 0; row < 2; ++row) {
    CHECK(std::abs(end.x(row) - places[row]) < 0.005);
    CHECK(std::abs(end.y(row) - kHalfHeight) < 0.005);
    CHECK(end.trials.running[row] == 1);
    CHECK(end.trials.running[row + 2] == 0);
  }
}

TEST_ON_BOTH("machines: twenty bodies go within 10% as far as in Box2D") {
  const Field start(steady_bodies(), {"platform=200"});
  const Trial trial(backend, start.snapshot);
  trial->advance(100);
  const Field end(trial);
  REQUIRE(steady_bodies().size() == 20);
  for (Index row = 0; row < 20; ++row) {
    Box2dTrial oracle = start.in_box2d(row);
    const double from = oracle.centre_of_mass().x;
    oracle.advance(100);
    const double expected = oracle.centre_of_mass().x - from;
    INFO("body ", row);
    CHECK(std::abs(expected) > 1);
    CHECK(std::abs((end.x(row) - start.x(row)) / expected - 1) < 0.1);
  }
}

TEST_ON_BOTH("machines: a sensible car eats about a dozen meals, as it does in Box2D") {
  const int courses = test::emulated(backend) ? 1 : 8;
  for (const char* hills : {"hills=0", "hills=0.45"}) {
    for (int course = 1; course <= courses; ++course) {
      const Field start({sensible_car()}, {fmt::format("course={}", course), hills});
      const Trial trial(backend, start.snapshot);
      trial->advance(800);
      Box2dTrial oracle = start.in_box2d(0);
      oracle.advance(800);
      INFO(std::string(hills), ", course ", course);
      CHECK(std::abs(trial.metric("best_meals") - 12) <= 3);
      CHECK(std::abs(trial.metric("best_meals") - oracle.meals()) <= 1);
    }
  }
}

}  // namespace
}  // namespace biotope::machines
