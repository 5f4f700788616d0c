#include <numbers>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "tests/sim/particles/reference.hpp"

namespace biotope::test {
namespace {

constexpr const char* kPoints = R"(
world = "particles"
[species.plus]
charge = 1
diameter = 0
[species.minus]
charge = -1
diameter = 0
)";

/// The error in going from the far end of an orbit of eccentricity 0.3 to the near end.
double kepler_error(const Backend& backend, const char* integrator, uint64_t steps) {
  // With unit masses and a semi-major axis of 1, the separation moves round a mass of 2.
  const double period = std::numbers::pi * std::numbers::sqrt2;
  const double speed = std::sqrt(2 * 0.7 / 1.3);
  Snapshot start = set_up(kPoints, {"count=2", "cutoff=none", "boundary=open", integrator,
                                    fmt::format("dt={}", period / 2 / static_cast<double>(steps))});
  set_vectors(start, "position", {{0.65, 0, 0}, {-0.65, 0, 0}});
  set_vectors(start, "velocity", {{0, speed / 2, 0}, {0, -speed / 2, 0}});
  const Trial trial(backend, start);
  trial->advance(steps);
  return relative_error(vectors_of(trial->snapshot(), "position"), {{-0.35, 0, 0}, {0.35, 0, 0}});
}

TEST_ON_BOTH("on a Kepler orbit RK4 is of fourth order and Verlet of second") {
  const auto order = [&](const char* integrator, uint64_t steps) {
    return std::log2(kepler_error(backend, integrator, steps) /
                     kepler_error(backend, integrator, 2 * steps));
  };
  CHECK(std::abs(order("integrator=rk4", 16) - 4) < 0.3);
  CHECK(std::abs(order("integrator=verlet", 80) - 2) < 0.1);
}

TEST_ON_BOTH("no RK4 stage misses a pair, however fast particles move") {
  // Strides from a tenth of the reach to several times the box.
  for (const double temperature : {0.003, 0.3, 30.0}) {
    for (const char* boundary : {"boundary=periodic", "boundary=open"}) {
      INFO(temperature, " ", std::string(boundary));
      const Trial trial(
          backend, set_up(kPoints, {"count=400", "layout=random", "density=0.3", "dt=2", boundary,
                                    "min_distance=1", "coulomb_constant=0.01",
                                    fmt::format("temperature={}", temperature)}));
      for (int step = 0; step < 4; ++step) {
        Reference reference(trial->snapshot());
        reference.step();
        trial->advance(1);
        const Vectors velocities = vectors_of(trial->snapshot(), "velocity");
        double worst = 0;
        for (size_t i = 0; i < velocities.size(); ++i) {
          worst = std::max(worst, glm::length(velocities[i] - reference.velocities[i]));
        }
        CHECK(worst < 1e-5);  // One pair at half the reach gives 1e-3 in a stage.
      }
    }
  }
}

TEST_ON_BOTH("a particle that speeds up suddenly misses no pair") {
  // Two cores overlap in a cold lattice, and fly apart far faster than the lists were planned for.
  for (const char* integrator : {"integrator=verlet", "integrator=rk4"}) {
    Snapshot start = set_up("plasma-2d", {"count=400", "temperature=0", "dt=0.002", integrator});
    Vectors positions = vectors_of(start, "position");
    positions[211] = positions[210] + glm::dvec3(0.4, 0.3, 0);
    set_vectors(start, "position", positions);
    const Trial trial(backend, start);
    for (int look = 0; look < 6; ++look) {
      trial->advance(13);
      const Snapshot now = trial->snapshot();
      const Reference reference(now);
      const Reference::Sum expected = reference.sum(reference.positions);
      CHECK(trial.metric("pairs") == expected.pairs);
      CHECK(relative_error(vectors_of(now, "force"), expected.forces) < 1e-5);
    }
  }
}

TEST_ON_BOTH("no pair is skipped at any age of the lists") {
  // With a sharp cutoff, a pair that has only just come within reach pushes with a ninth.
  for (const char* charge : {"species.plus.charge=1", "species.plus.charge=1.3"}) {
    const Trial trial(backend, set_up("plasma", {"count=343", "cutoff=sharp", "temperature=3",
                                                 "integrator=verlet", charge}));
    for (int step = 0; step < 40; ++step) {
      trial->advance(1);
      const Snapshot now = trial->snapshot();
      const Reference reference(now);
      const Reference::Sum expected = reference.sum(reference.positions);
      if (expected.borderline_pairs > 0) continue;
      CHECK(relative_error(vectors_of(now, "force"), expected.forces) < 1e-5);
    }
  }
}

TEST_ON_BOTH("plasma keeps its energy and momentum") {
  for (const char* integrator : {"integrator=rk4", "integrator=verlet"}) {
    const bool brief = emulated(backend);
    const Trial trial(backend, set_up("plasma", {brief ? "count=216" : "count=4096", integrator}));
    trial->advance(brief ? 100 : 300);
    if (!brief) CHECK(std::abs(trial.metric("pairs") / 4096 - 28) < 1);
    const double before = trial.metric("total_energy");
    trial->advance(brief ? 200 : 2000);
    CHECK(std::abs(trial.metric("total_energy") - before) < 3e-4 * trial.metric("kinetic_energy"));
    for (const char* name : {"momentum_x", "momentum_y", "momentum_z"}) {
      CHECK(std::abs(trial.metric(name)) < 2e-3);
    }
  }
}

TEST_ON_BOTH("walls mirror a particle and periodic edges pass it on") {
  for (const char* integrator : {"integrator=rk4", "integrator=verlet"}) {
    Snapshot start = set_up("plasma-2d", {"count=1", "width=10", "height=10", "boundary_x=walls",
                                          "dt=0.25", integrator});
    set_vectors(start, "position", {{9, 9, 0}});
    set_vectors(start, "velocity", {{3, 3, 0}});
    const Trial trial(backend, start);
    trial->advance(4);
    const Snapshot now = trial->snapshot();
    CHECK(vectors_of(now, "position")[0].x == 8);
    CHECK(std::fmod(vectors_of(now, "position")[0].y, 10) == 2);
    CHECK(vectors_of(now, "velocity")[0] == glm::dvec3(-3, 3, 0));
  }
}

TEST_ON_BOTH("the thermostat relaxes a free gas at the rate of its friction") {
  const Trial trial(backend, set_up(kPoints, {"count=3000", "coulomb_constant=0", "density=0.001",
                                              "species.plus.mass=9", "integrator=verlet", "dt=0.05",
                                              "thermostat=langevin", "temperature=1"}));
  CHECK(trial.metric("temperature") == doctest::Approx(1));
  trial.retune({"temperature=3"});
  trial->advance(10);
  CHECK(trial.metric("temperature") == doctest::Approx(3 - 2 * std::exp(-1)).epsilon(0.03));
  trial->advance(50);
  CHECK(trial.metric("temperature") == doctest::Approx(3).epsilon(0.03));
}

TEST_ON_BOTH("particles run the same way whatever the threads, batches and resumes") {
  const bool small = emulated(backend);
  const char* count = small ? "count=700" : "count=6001";
  const auto check = [&](const char* scene, Changes changes) {
    INFO(fmt::format("{} {}", scene, fmt::join(changes, " ")));
    changes.insert(changes.begin(), count);
    check_reproducible(backend, set_up(scene, changes), small ? 36 : 70);
  };
  check("plasma", {"integrator=verlet"});
  check("plasma-2d", {"temperature=300", "dt=0.002"});
  check("plasma", {"thermostat=langevin", "dt=0.01"});
  check("crystal", {"cooling_steps=50"});
  check("storm", {"integrator=verlet", "species.anode.count=2", "species.cathode.count=3"});
  check("burst", {"count=200", "cutoff=none"});
}

TEST_ON_CUDA("replayed graphs that sort the particles give the same run as single launches") {
  const auto check = [&](const char* scene, const Changes& changes) {
    INFO(std::string(scene));
    const Trial replayed(backend, set_up(scene, changes));
    const Trial launched(backend, set_up(scene, changes));
    launched->device().set_profiling(true);
    // Long enough for each kind of sort to be run, captured and replayed, from either buffer.
    replayed->advance(320);
    launched->advance(320);
    CHECK(replayed.digest() == launched.digest());
  };
  check("plasma-2d", {"count=100", "temperature=30"});
  check("replicator", {"count=100", "washout=0.05", "washout_every=50"});
  check("water", {"count=24"});  // A small box, which is sorted at every rebuild.
}

TEST_ON_CUDA("a run saved on one back end goes on on the other") {
  const Trial first("cpu", set_up("plasma", {"count=512"}));
  first->advance(20);
  const Trial second("cuda", saved_and_read(first->snapshot()));
  CHECK(second.digest() == first.digest());
  second->advance(10);
  const Trial third("cpu", saved_and_read(second->snapshot()));
  third->advance(10);
  first->advance(20);
  CHECK(relative_error(vectors_of(third->snapshot(), "velocity"),
                       vectors_of(first->snapshot(), "velocity")) < 1e-4);
}

TEST_ON_BOTH("a state that stops being finite ends the run with its cause") {
  const Trial trial(backend, set_up("plasma", {"count=216", "layout=random", "dt=1e6",
                                               "species.plus.mass=1e-9", "core_strength=1e6"}));
  CHECK_THROWS_WITH_AS(trial->advance(8), doctest::Contains("dt is too long"), RunError);
}

TEST_ON_BOTH("memory follows the particles, not the space between them") {
  const auto bytes_at = [&](const char* separation) {
    const Trial trial(
        backend, set_up("plasma", {"count=2000", "layout=clouds", "boundary=open", separation}));
    return static_cast<double>(trial->device().peak_bytes());
  };
  CHECK(bytes_at("separation=10000") < 1.1 * bytes_at("separation=20"));
}

}  // namespace
}  // namespace biotope::test
