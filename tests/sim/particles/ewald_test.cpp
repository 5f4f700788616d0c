#include <numbers>

#include <fmt/format.h>

#include "host/cpu/isa.hpp"
#include "sim/particles/streams.hpp"
#include "tests/sim/particles/ewald_sum.hpp"

namespace biotope::test {
namespace {

/// Placed without overlap, and then made points, so that Coulomb's is the only force.
Snapshot point_charges(const Changes& changes) {
  Snapshot start = set_up("plasma", Changes{"cutoff=ewald", "layout=random", "count=200",
                                            "integrator=verlet", "min_distance=1e-3"} +
                                        changes);
  std::ranges::fill(start.table("particles").column("diameter").plane<float>(), 0.0F);
  return start;
}

/// Sheets of like charge, alternating along z.
Snapshot layers() {
  Snapshot start = point_charges({"count=256", "width=8", "height=8", "depth=24"});
  Vectors at = vectors_of(start, "position");
  const auto charge = start.table("particles").column("charge").plane<float>();
  for (size_t i = 0; i < at.size(); ++i) {
    Random random(1, 0, i, particles::kPlaceStream);
    const glm::dvec3 jitter(random.uniform(), random.uniform(), random.uniform());
    at[i] = glm::dvec3(i % 8, i / 8 % 8, 3 * (i / 64)) + 0.3 * jitter;
    charge[i] = i / 64 % 2 == 0 ? 1 : -1;
  }
  set_vectors(start, "position", at);
  return start;
}

/// With neighbours a unit apart, each displaced by up to `jitter` along each axis.
Snapshot rock_salt(size_t side, double jitter, const Changes& changes = {}) {
  Snapshot start = point_charges(
      Changes{fmt::format("count={}", side * side * side), "density=1", "layout=alternating"} +
      changes);
  Vectors at = vectors_of(start, "position");
  for (size_t i = 0; i < at.size(); ++i) {
    Random random(1, 0, i, particles::kPlaceStream);
    for (int axis = 0; axis < 3; ++axis) at[i][axis] += jitter * random.uniform(-1, 1);
  }
  set_vectors(start, "position", at);
  return start;
}

double force_error(const Trial& trial) {
  const Snapshot now = trial->snapshot();
  return relative_error(vectors_of(now, "force"), EwaldSum(now).forces);
}

/// An error under `least_share` of the accuracy would be paid for in time.
void check_accuracies(const Backend& backend, Snapshot start, const std::string& what,
                      double least_share = 0) {
  const EwaldSum exact(start);
  for (const double accuracy : {1e-3, 1e-4, 1e-5}) {
    INFO(what, " at ", accuracy);
    start.scene.settings["accuracy"] = {accuracy};
    const Trial trial(backend, start);
    const double error = relative_error(vectors_of(trial->snapshot(), "force"), exact.forces);
    CHECK(error < accuracy);
    CHECK(error > least_share * accuracy);
    CHECK(std::abs(trial.metric("coulomb_energy") - exact.energy) <
          accuracy * (std::abs(exact.energy) + trial.metric("particles")));
  }
}

TEST_ON_BOTH("Ewald forces are within accuracy of a float64 sum") {
  check_accuracies(backend, point_charges({}), "disordered", 0.2);
  check_accuracies(backend, layers(), "layered");
  check_accuracies(backend, point_charges({"species.minus.charge=0.3"}), "net-charged", 0.2);
  check_accuracies(backend, point_charges({"count=30", "density=1e-4"}), "dilute");
  check_accuracies(backend, point_charges({"fill=0.3"}), "a cluster");
  check_accuracies(backend, rock_salt(6, 0.05), "a cold crystal");
}

TEST_ON_BOTH("Ewald forces are within accuracy in boxes that are small, long or thin") {
  check_accuracies(backend, point_charges({"count=2", "density=0.1", "seed=2"}), "two ions");
  check_accuracies(backend, point_charges({"count=150", "width=2", "height=2.5", "depth=90"}),
                   "long");
  check_accuracies(backend, point_charges({"count=80", "width=20", "height=0.7", "depth=15"}),
                   "thin");
}

TEST_CASE("every spline order, odd meshes and narrower instruction sets give Ewald's forces") {
  const Isa best = active_isa();
  for (const Isa isa : {Isa::kBaseline, Isa::kAvx2, best}) {
    limit_isa(isa);
    for (int order = 4; order <= 8; ++order) {
      const Changes changes{fmt::format("ewald_order={}", order), "ewald_mesh=[27, 30, 25]",
                            "count=101", "accuracy=1e-4"};
      CHECK(force_error(Trial("cpu", point_charges(changes), 3)) < 1e-4);
    }
  }
}

TEST_ON_BOTH("Ewald's parameters can each be set, and are reported") {
  for (int order = 4; order <= 8; ++order) {
    const Trial trial(
        backend, point_charges({"ewald_splitting=0.8", "ewald_cutoff=3.5",
                                "ewald_mesh=[24, 25, 27]", fmt::format("ewald_order={}", order)}));
    CHECK_CONTAINS(
        trial->take_notices().at(0),
        fmt::format("splitting 0.8, real-space cutoff 3.5, mesh 24 x 25 x 27, order {}", order));
    CHECK(force_error(trial) < 5e-4);
  }
  for (const char* key :
       {"ewald_splitting=0.5", "ewald_cutoff=2", "ewald_cutoff=9", "ewald_mesh=8"}) {
    CHECK(force_error(Trial(backend, point_charges({key}))) < 5e-4);
  }
  const Trial coarse(backend, point_charges({"ewald_splitting=1", "ewald_cutoff=1.5"}));
  CHECK_CONTAINS(coarse->take_notices().at(0), "above accuracy");
  coarse.retune({"ewald_cutoff=0", "accuracy=1e-5"});
  CHECK(force_error(coarse) < 1e-5);
}

TEST_ON_BOTH("rock salt has Madelung's constant, and one charge in a cube Wigner's") {
  for (const size_t side : {2, 4, 8}) {
    const Trial trial(backend, rock_salt(side, 0, {"accuracy=1e-5"}));
    const double energy = trial.metric("coulomb_energy");
    CHECK(std::abs(-2 * energy / trial.metric("particles") - 1.747565) < 1e-5);
    // Coulomb's virial is its energy.
    CHECK(3 * trial.metric("pressure") * trial.metric("particles") -
              2 * trial.metric("kinetic_energy") ==
          doctest::Approx(energy).epsilon(1e-4));
  }
  const Trial alone(backend,
                    point_charges({"count=1", "width=3", "height=3", "depth=3", "accuracy=1e-5"}));
  CHECK(alone.metric("coulomb_energy") == doctest::Approx(-2.837297 / 6).epsilon(1e-5));
  CHECK_CONTAINS(alone->take_notices().at(1), "a uniform background neutralises it");
  CHECK(Trial(backend, point_charges({"count=0"})).metric("coulomb_energy") == 0);
}

TEST_CASE("the one-component plasma has its published energies") {
  for (const auto& [coupling, expected] :
       {std::pair{1.0, -0.572}, {10.0, -7.998}, {100.0, -87.53}}) {
    const Trial trial(
        "cpu", set_up("ocp", {"count=512", fmt::format("coulomb_constant={}", coupling)}), 1);
    trial->advance(1000);
    const int samples = coupling == 1 ? 250 : 30;
    double sum = 0;
    for (int sample = 0; sample < samples; ++sample) {
      trial->advance(20);
      sum += trial.metric("coulomb_energy");
    }
    CHECK(std::abs(sum / samples / 512 / expected - 1) < 0.01);
  }
}

/// The force less that of the same state with no charges.
double coulomb_force_error(const Backend& backend, const Trial& trial) {
  Snapshot now = trial->snapshot();
  Vectors forces = vectors_of(now, "force");
  const Trial uncharged(backend, now);
  uncharged.retune({"coulomb_constant=0"});
  const Vectors others = vectors_of(uncharged->snapshot(), "force");
  for (size_t i = 0; i < forces.size(); ++i) forces[i] -= others[i];
  return relative_error(forces, EwaldSum(now).forces);
}

TEST_ON_BOTH("Ewald's sum leaves out excluded pairs, and follows reactions and edits") {
  // Strong charges, or their force would be lost in the rounding of the bonds' forces.
  const Trial soup(backend,
                   set_up("soup", {"cutoff=ewald", "count=150", "density=0.2", "temperature=0.5",
                                   "accuracy=1e-4", "species.Pt.share=0", "coulomb_constant=60"}));
  soup->advance(emulated(backend) ? 100 : 530);
  REQUIRE(soup.metric("bonds_formed") > 20);
  CHECK(coulomb_force_error(backend, soup) < 1e-4);
  CHECK(soup.metric("coulomb_energy") ==
        doctest::Approx(EwaldSum(soup->snapshot()).energy).epsilon(1e-3));

  const Trial ions(backend, set_up("plasma", {"cutoff=ewald", "count=100", "density=0.05",
                                              "species.big.charge=40", "species.big.share=0"}));
  ions->edit({.kind = Edit::Kind::kBrush, .at = {6, 6, 6}, .radius = 4, .brush = 0, .amount = 3},
             0);
  ions->edit({.kind = Edit::Kind::kErase, .at = {2, 2, 2}, .radius = 3}, 0);
  REQUIRE(std::ranges::count(by_id<float>(ions->snapshot().table("particles"), "charge"), 40.0F) >
          0);
  CHECK(coulomb_force_error(backend, ions) < 5e-4);
}

TEST_ON_BOTH("a ring's excluded pairs are each taken from the mesh once") {
  const Trial rings(backend, set_up(R"(
    world = "particles"
    cutoff = "ewald"
    exclude = "angles"
    count = 70
    density = 0.05
    accuracy = 1e-4
    species.A = { valence = 3, charge = 1 }
    species.B = { valence = 3, charge = -1 }
    bond.side.stiffness = 0
    [molecule.rings]
    atoms = [{ element = "A", at = [0, 0, 0] }, { element = "B", at = [1, 0, 0] },
             { element = "A", at = [1, 1, 0] }, { element = "B", at = [0, 1, 0] },
             { element = "B", at = [-1, 0.5, 0] }]
    bonds = [{ atoms = [1, 2], type = "side" }, { atoms = [2, 3], type = "side" },
             { atoms = [3, 4], type = "side" }, { atoms = [4, 1], type = "side" },
             { atoms = [4, 5], type = "side" }, { atoms = [5, 1], type = "side" }]
  )"));
  CHECK(coulomb_force_error(backend, rings) < 1e-4);
}

TEST_ON_BOTH(
    "with an Ewald sum, both integrators conserve energy and the same seed gives the same run") {
  for (const char* integrator : {"integrator=verlet", "integrator=rk4"}) {
    // The second box is under twice the core's reach.
    for (const char* count : {"count=216", "count=8"}) {
      INFO(integrator, ' ', count);
      const Snapshot start =
          set_up("plasma", {"cutoff=ewald", count, integrator, "accuracy=1e-4", "dt=0.003"});
      const Trial trial(backend, start);
      const double before = trial.metric("total_energy");
      trial->advance(emulated(backend) ? 30 : 600);
      CHECK(std::abs(trial.metric("total_energy") - before) <
            2e-3 * trial.metric("kinetic_energy"));
      check_reproducible(backend, start, emulated(backend) ? 10 : 60);
    }
  }
  check_reproducible(backend, set_up("water", {"count=300"}), emulated(backend) ? 6 : 60);
}

TEST_CASE("Ewald's parameters follow a lattice as it melts, however the run is split") {
  const Snapshot start = set_up("ocp", {"count=216"});
  const Trial trial("cpu", start);
  const std::string first = trial->take_notices().at(0);
  trial->advance(520);
  CHECK(trial->take_notices().at(0) != first);
  CHECK(force_error(trial) < 5e-4);
  CHECK(check_reproducible("cpu", start, 520) == trial.digest());
}

TEST_CASE("a scene that Ewald's sum cannot serve is told what to do") {
  const auto refusal = [](const Changes& changes) {
    return input_error(
        [&] { Trial("cpu", set_up("plasma", Changes{"cutoff=ewald", "count=64"} + changes)); });
  };
  CHECK_CONTAINS(refusal({"dimensions=2"}), "needs three dimensions; in a plane use");
  CHECK_CONTAINS(refusal({"boundary_z=walls"}), "boundary_z periodic; set boundary");
  CHECK_CONTAINS(refusal({"ewald_order=3"}), "at least 4");
  CHECK_CONTAINS(refusal({"ewald_mesh=[8, 9]"}), "one or three whole numbers");
  CHECK_CONTAINS(refusal({"ewald_mesh=5000"}), "2^30 points at most");
  CHECK_CONTAINS(refusal({"ewald_cutoff=1000"}), "lower ewald_cutoff");
  CHECK_CONTAINS(refusal({"lj_cutoff=1000"}), "lower the diameters or lj_cutoff");
  CHECK_CONTAINS(Trial("cpu", set_up("ocp", {"cutoff=smooth", "count=512"}))->take_notices().at(0),
                 "set cutoff = \"ewald\"");

  const ScratchFolder folder;
  const Outcome broken = folder.run(
      "touch libfftw3f.so.3 && LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH biotope run ocp --backend cpu "
      "--steps 0");
  CHECK(broken.code == 2);
  CHECK_CONTAINS(broken.err, "needs FFTW on the CPU");
  CHECK_CONTAINS(broken.err, "libfftw3-single3");
}

}  // namespace
}  // namespace biotope::test
