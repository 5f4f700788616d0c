#include <fmt/format.h>

#include "host/cpu/isa.hpp"
#include "host/io/formats.hpp"
#include "tests/sim/particles/reference.hpp"
#include "tests/support/scratch.hpp"

namespace biotope::test {
namespace {

constexpr const char* kMixture = R"(
world = "particles"
layout = "random"
density = 0.15
[species.strong]
charge = 1.7
diameter = 1.3
mass = 3
[species.weak]
charge = -0.6
diameter = 0.8
share = 2
[species.neutral]
diameter = 1.1
)";

void check_against_reference(const Trial& trial) {
  const Snapshot now = trial->snapshot();
  const Reference reference(now);
  const Reference::Sum expected = reference.sum(reference.positions);
  CHECK(relative_error(vectors_of(now, "force"), expected.forces) < 1e-5);
  CHECK(std::abs(trial.metric("potential_energy") - expected.energy) <=
        1e-5 * expected.energy_scale);
  CHECK(std::abs(trial.metric("pairs") - static_cast<double>(expected.pairs)) <=
        expected.borderline_pairs);
}

/// After enough steps that the lists are no longer fresh.
void check_scene(const Backend& backend, const std::string& scene, const Changes& changes) {
  INFO(fmt::format("{}", fmt::join(changes, " ")));
  const Trial trial(backend, set_up(scene, changes + Changes{"integrator=verlet"}));
  trial->advance(45);
  check_against_reference(trial);
}

void check_every_boundary(const Backend& backend) {
  for (const char* scene : {"plasma", kMixture}) {
    for (const char* dimensions : {"dimensions=2", "dimensions=3"}) {
      const Changes common{dimensions, "count=613", "layout=random"};
      for (const char* boundary : {"boundary=periodic", "boundary=walls", "boundary=open"}) {
        check_scene(backend, scene, common + Changes{boundary});
      }
      check_scene(backend, scene, common + Changes{"boundary_x=walls", "boundary_z=open"});
      check_scene(backend, scene, common + Changes{"cutoff=sharp"});
      check_scene(backend, scene, common + Changes{"cutoff=none", "boundary=walls"});
    }
  }
}

TEST_ON_BOTH("forces match a float64 sum for every boundary and cutoff") {
  check_every_boundary(backend);
}

TEST_CASE("forces match a float64 sum with narrower instruction sets") {
  const Isa best = active_isa();
  for (const Isa isa : {Isa::kBaseline, Isa::kAvx2}) {
    limit_isa(isa);
    check_every_boundary("cpu");
    for (const char* scene : {"folding", "membrane"}) {
      const Trial trial("cpu", set_up(scene, {"count=256"}));
      trial->advance(200);
      const Snapshot now = trial->snapshot();
      CHECK(relative_error(vectors_of(now, "force"), Reference(now).differentiated_forces()) <
            1e-5);
    }
  }
  limit_isa(best);
}

TEST_ON_BOTH("forces match a float64 sum for awkward counts") {
  for (const int count : {0, 1, 2, 3, 5, 31, 33, 63, 65, 257}) {
    const Changes common{fmt::format("count={}", count), "layout=random", "width=8.5", "height=8.5",
                         "depth=8.5"};
    check_scene(backend, "plasma", common);
    check_scene(backend, "plasma", common + Changes{"cutoff=none", "boundary=open"});
  }
  check_scene(backend, "plasma", {"count=4099", "layout=random"});
}

TEST_ON_CUDA("lists whose offsets wrap round, or pass 16 bits, give the CPU's forces") {
  // In the strip, neighbours in the next row of cells are more than 2^15 places away.
  for (const Changes& box : {Changes{}, Changes{"width=60000", "height=6.01"}}) {
    const Snapshot start =
        set_up("plasma-2d", box + Changes{"count=70000", "layout=random", "integrator=verlet"});
    const Trial gpu(backend, start);
    const Trial cpu("cpu", start);
    CHECK(relative_error(vectors_of(gpu->snapshot(), "force"),
                         vectors_of(cpu->snapshot(), "force")) < 1e-5);
    CHECK(gpu.metric("potential_energy") ==
          doctest::Approx(cpu.metric("potential_energy")).epsilon(1e-5));
  }
}

// Smaller scenes share each particle among several threads, which search in another way.
TEST_ON_CUDA("lists with one thread a particle give the CPU's forces") {
  const std::pair<const char*, Changes> scenes[] = {{"plasma", {"layout=random"}},
                                                    {kMixture, {"layout=random", "boundary=open"}},
                                                    {"storm", {}},
                                                    {"folding", {}}};
  for (const auto& [scene, changes] : scenes) {
    INFO(std::string(scene));
    const Trial gpu(backend, set_up(scene, changes + Changes{"count=34000", "integrator=verlet"}));
    const double first_pairs = gpu.metric("pairs");
    gpu->advance(12);
    CHECK(gpu.metric("pairs") != first_pairs);
    const Snapshot now = gpu->snapshot();
    const Trial cpu("cpu", now);
    CHECK(gpu.metric("pairs") == doctest::Approx(cpu.metric("pairs")).epsilon(1e-5));
    CHECK(gpu.metric("potential_energy") ==
          doctest::Approx(cpu.metric("potential_energy")).epsilon(1e-5));
    gpu->advance(1);
    cpu->advance(1);
    CHECK(relative_error(vectors_of(gpu->snapshot(), "velocity"),
                         vectors_of(cpu->snapshot(), "velocity")) < 1e-5);
  }
}

TEST_ON_BOTH("forces match a float64 sum in awkward boxes") {
  const Changes random{"layout=random", "temperature=4"};
  check_scene(backend, "plasma", random + Changes{"count=90", "width=6", "height=6", "depth=6"});
  check_scene(backend, "plasma", random + Changes{"count=999", "width=6", "height=61", "depth=7"});
  check_scene(backend, "plasma-2d", random + Changes{"count=2000", "width=900", "height=6.01"});
  check_scene(
      backend, "plasma",
      random + Changes{"count=200", "boundary_z=walls", "width=30", "height=30", "depth=.1"});
  check_scene(backend, "plasma", {"count=900", "layout=clouds", "boundary=open", "separation=1e4"});
}

TEST_ON_BOTH("forces match a float64 sum at awkward positions") {
  Snapshot start = set_up("plasma", {"count=12", "width=5000", "height=10", "depth=10"});
  const double edge = std::nextafter(5000.0F, 0.0F);
  set_vectors(start, "position",
              {{0, 0, 0},
               {edge, 9.25, 0},
               {4999.125, 0, 9.5},
               {0.33, 9.1, 9.2},  // Round a corner.
               {70, 5, 5},
               {70, 5, 5},
               {70.01, 5, 5},  // Coincident.
               {2500, 5, 5},
               {2499.2, 5, 5},  // At the middle.
               {5100, -3, 25},
               {100.9, 7, 5},
               {-4899.5, 7.8, 5}});  // Outside.
  check_against_reference(Trial(backend, start));

  start = set_up("plasma", {"count=300", "boundary=open", "layout=random"});
  Vectors positions = vectors_of(start, "position");
  for (glm::dvec3& position : positions) position -= 4;
  positions[7] = {3e9, -1e12, 0};
  set_vectors(start, "position", positions);
  const Trial with_runaway(backend, start);
  check_against_reference(with_runaway);
  CHECK_CONTAINS(with_runaway->take_notices().at(0), "over 1e-3 of a diameter");
}

TEST_ON_BOTH("a few strong charges reach as far as they should") {
  check_scene(backend, "storm", {"count=3000"});
  check_scene(backend, "storm", {"count=2000", "dimensions=3", "species.anode.charge=9"});
  check_scene(backend, "storm",
              {"count=2000", "boundary=periodic", "species.anode.charge=10",
               "species.cathode.charge=-10", "species.cathode.diameter=0"});
  check_scene(backend, "burst", {"count=1500"});
}

TEST_ON_BOTH("a changed law takes effect at once") {
  const Trial trial(backend, set_up("plasma", {"count=1000"}));
  trial->advance(5);
  trial.retune({"range=4.5", "coulomb_constant=3", "core_strength=0.5"});
  check_against_reference(trial);
  CHECK(trial.metric("pairs") > 70 * 1000);
}

TEST_ON_BOTH("forces match LAMMPS") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("lmp"), "LAMMPS is not installed")) return;
  const Trial trial(backend, set_up("plasma", {"count=1000", "integrator=verlet"}));
  trial->advance(60);
  const Snapshot now = trial->snapshot();
  const Reference reference(now);

  export_file(folder / "state.data", now);
  write_file(folder / "like", reference.table(1, 1));
  write_file(folder / "unlike", reference.table(-1, 1));
  const Vectors theirs = forces_in_lammps(folder, R"(
    atom_style full
    read_data state.data
    pair_style table spline 20000
    pair_coeff * * like LAW
    pair_coeff 1 2 unlike LAW
  )",
                                          1000);
  CHECK(relative_error(vectors_of(now, "force"), theirs) < 1e-5);
}

}  // namespace
}  // namespace biotope::test
