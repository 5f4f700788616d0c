// External fields, Bussi's thermostat, drift and displacements, against closed forms.
#include <numbers>

#include <fmt/format.h>

#include "tests/sim/particles/reference.hpp"

namespace biotope::test {
namespace {

const Changes kIntegrators{"integrator=verlet", "integrator=rk4"};

/// One particle of charge 2 and mass 4, in the middle of a box of 10.
Snapshot one_particle(glm::dvec3 velocity, const Changes& changes) {
  Snapshot start = set_up(
      "world = 'particles'\nspecies.ion = { charge = 2, mass = 4 }",
      Changes{"count=1", "range=1", "width=10", "height=10", "depth=10", "dt=0.01"} + changes);
  set_vectors(start, "velocity", {velocity});
  return start;
}

glm::dvec3 only(const Trial& trial, const char* column) {
  return vectors_of(trial->snapshot(), column).front();
}

TEST_ON_BOTH(
    "an electric field accelerates a charge round a periodic box, and the energy is kept") {
  for (const std::string& integrator : kIntegrators) {
    const Trial trial(backend, one_particle({0, 0, 0}, {integrator}));
    trial.retune({"electric_field=[0, -30, 0]"});
    const double energy = trial.metric("total_energy");
    trial->advance(200);
    CHECK(only(trial, "velocity").y == doctest::Approx(-30));
    CHECK(only(trial, "position").y +
              10 * by_id<int32_t>(trial->snapshot().table("particles"), "image", 1)[0] ==
          doctest::Approx(-25));
    CHECK(trial.metric("total_energy") == doctest::Approx(energy).epsilon(1e-4));
  }
}

TEST_ON_BOTH("a trap makes a particle swing at each axis's frequency") {
  for (const std::string& integrator : kIntegrators) {
    const Trial trial(backend,
                      one_particle({1, 1, 1}, {integrator, "boundary=open", "trap=[4, 16, 0]"}));
    trial->advance(100);
    CHECK(glm::distance(only(trial, "position"),
                        5.0 + glm::dvec3(std::sin(1), std::sin(2) / 2, 1)) < 1e-4);
    CHECK(trial.metric("total_energy") == doctest::Approx(6).epsilon(1e-4));
    CHECK(trial.metric("pressure") == 0);
  }
}

TEST_ON_BOTH(
    "a gyration has the cyclotron's frequency and keeps its speed, and crossed fields drift") {
  for (const std::string& integrator : kIntegrators) {
    const Trial trial(backend, one_particle({3, 0, 1}, {integrator, "magnetic_field=[0, 0, 4]"}));
    trial->advance(100);
    CHECK(glm::distance(only(trial, "velocity"), {3 * std::cos(2), -3 * std::sin(2), 1}) < 1e-4);
    CHECK(glm::distance(only(trial, "position"),
                        5.0 + glm::dvec3(1.5 * std::sin(2), 1.5 * (std::cos(2) - 1), 1)) < 1e-3);
    trial.retune({"magnetic_field=[30, 50, -70]"});
    trial->advance(emulated(backend) ? 300 : 20000);
    CHECK(trial.metric("kinetic_energy") == doctest::Approx(20).epsilon(1e-4));

    const Trial drifting(
        backend, one_particle({0.5, 0, 0}, {integrator, "dimensions=2", "electric_field=[0, 2]",
                                            "magnetic_field=[0, 0, 4]"}));
    drifting->advance(100);
    CHECK(glm::distance(only(drifting, "position"), {5.5, 5, 0}) < 1e-3);
  }
}

TEST_CASE("fields are in volts an angstrom and tesla, in real and metal units") {
  constexpr double kChargeOverMass = 2 * 1.602176634e-19 / (4 * 1.66053907e-27);
  for (const auto& [units, second] : {std::pair{"units=real", 1e15}, {"units=metal", 1e12}}) {
    const Trial trial("cpu",
                      one_particle({1e10 / second, 0, 0},
                                   {units, "boundary=open", fmt::format("dt={}", 1e-14 * second),
                                    "electric_field=[0, 0, 1e-3]", "magnetic_field=[0, 0, 1e4]"}));
    trial->advance(100);
    const glm::dvec3 metres_a_second = only(trial, "velocity") * 1e-10 * second;
    CHECK(metres_a_second.z == doctest::Approx(kChargeOverMass * 1e7 * 1e-12));
    CHECK(metres_a_second.x == doctest::Approx(std::cos(kChargeOverMass * 1e4 * 1e-12)));
  }
  CHECK(Trial("cpu", set_up("salt", {"count=216"})).metric("temperature") == doctest::Approx(1400));
  CHECK_CONTAINS(input_error([] { set_up("plasma", {"trap=3"}); }), "a number for each axis");
  CHECK_CONTAINS(input_error([] { set_up("plasma-2d", {"magnetic_field=[1, 0, 0]"}); }),
                 "must cross the plane");
}

TEST_ON_BOTH("Bussi's thermostat gives the canonical mean and variance of kinetic energy") {
  // Four particles that keep their momentum have 9 degrees of freedom.
  const Trial trial(
      backend, set_up("plasma", {"count=4", "density=1e-3", "integrator=verlet", "thermostat=bussi",
                                 "friction=600", "temperature=2"}));
  const int samples = emulated(backend) ? 400 : 20000;
  double sum = 0;
  double squares = 0;
  for (int sample = 0; sample < samples; ++sample) {
    trial->advance(1);
    const double kinetic = trial.metric("kinetic_energy");
    sum += kinetic;
    squares += kinetic * kinetic;
  }
  CHECK(sum / samples == doctest::Approx(9).epsilon(2 / std::sqrt(samples)));
  CHECK(squares / samples - std::pow(sum / samples, 2) ==
        doctest::Approx(18).epsilon(7 / std::sqrt(samples)));
}

TEST_ON_BOTH("remove_drift stops the centre of mass, and the same seed gives the same run") {
  const Changes bath{"count=216", "integrator=verlet", "thermostat=langevin",
                     "species.plus.mass=5"};
  const Trial drifting(backend, set_up("plasma", bath));
  const Trial still(backend, set_up("plasma", bath + Changes{"remove_drift=true"}));
  drifting->advance(40);
  still->advance(40);
  CHECK(std::abs(drifting.metric("momentum_x")) > 0.1);
  CHECK(std::abs(still.metric("momentum_x")) < 1e-4);
  for (const std::string& integrator : kIntegrators) {
    check_reproducible(
        backend,
        set_up("plasma", {"count=216", integrator, "temperature=20", "thermostat=bussi",
                          "remove_drift=true", "magnetic_field=[1, 2, 3]", "trap=[1, 0, 0]"}),
        36);
  }
}

TEST_ON_BOTH(
    "msd counts every crossing of the box, leaves out the drift, and survives a checkpoint") {
  Snapshot start = set_up("plasma", {"count=125", "coulomb_constant=0", "core_strength=0",
                                     "species.plus.mass=3", "integrator=verlet", "dt=0.1"});
  Vectors velocities = vectors_of(start, "velocity");
  double speed2 = 0;
  for (glm::dvec3& velocity : velocities) {
    speed2 += glm::dot(velocity, velocity) / 125;
    velocity.x += 2;
  }
  set_vectors(start, "velocity", velocities);
  const Trial first(backend, start);
  CHECK(first.metric("msd") == 0);
  first->advance(100);
  const Trial second(backend, saved_and_read(first->snapshot()));
  second->advance(100);
  CHECK(second.metric("msd") == doctest::Approx(speed2 * 20 * 20).epsilon(1e-4));
}

}  // namespace
}  // namespace biotope::test
