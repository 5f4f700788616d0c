// Lennard-Jones, pair tables, units and pressure, against LAMMPS and against differences of energy.
#include <sstream>

#include <fmt/format.h>

#include "host/cpu/isa.hpp"
#include "host/io/formats.hpp"
#include "tests/sim/particles/reference.hpp"

namespace biotope::test {
namespace {

/// Runs `script` on the trial's state, which it finds in state.data, and compares the two programs.
void check_against_lammps(const Trial& trial, const ScratchFolder& folder,
                          const std::string& script, double tolerance) {
  const Snapshot now = trial->snapshot();
  export_file(folder / "state.data", now);
  const Vectors forces = forces_in_lammps(folder, script + R"(
    thermo_style custom pe ecoul elong ke press
    thermo_modify norm no
    run 0
    print '$(pe) $(ecoul+elong) $(ke) $(press)' file totals.txt)",
                                          now.table("particles").rows);
  CHECK(relative_error(vectors_of(now, "force"), forces) < tolerance);
  std::istringstream totals(read_file(folder / "totals.txt"));
  for (const char* metric : {"potential_energy", "coulomb_energy", "kinetic_energy", "pressure"}) {
    INFO(metric);
    double theirs = NAN;
    totals >> theirs;
    CHECK(trial.metric(metric) == doctest::Approx(theirs).epsilon(10 * tolerance));
  }
}

std::unique_ptr<World> start_from(Device& device, const std::string& scene, const Changes& changes,
                                  std::string* notices = nullptr) {
  Source source{scene};
  for (const std::string& change : changes) source.set(change);
  Run simulation = start_run(device, source);
  if (notices != nullptr) *notices = fmt::format("{}", fmt::join(simulation.notices, "\n"));
  return std::move(simulation.world);
}

constexpr const char* kConverged = "pair_modify table 0\nkspace_style ewald 1e-9\n";

TEST_ON_BOTH("molten salt has LAMMPS's forces, energies and pressure, in real and metal units") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("lmp"), "LAMMPS is not installed")) return;
  // The smaller box is under twice lj_cutoff.
  for (const auto& [units, count] : {std::pair{"real", 216}, {"metal", 64}}) {
    const Trial trial(
        backend, set_up("salt", {fmt::format("units={}", units), fmt::format("count={}", count),
                                 "accuracy=2e-6", units[0] == 'r' ? "dt=2" : "dt=0.002"}));
    trial->advance(10);
    check_against_lammps(trial, folder,
                         fmt::format(R"(
      units {}
      atom_style full
      read_data state.data
      pair_style lj/cut/coul/long 10
      pair_modify mix arithmetic
      pair_coeff 1 1 0.012785 4.830453
      pair_coeff 2 2 0.3526418 2.159538
      {})",
                                     units, kConverged),
                         2e-5);
  }
}

TEST_ON_BOTH("flexible water has LAMMPS's forces, energies, pressure and motion") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("lmp"), "LAMMPS is not installed")) return;
  const std::string script = std::string(R"(
    units real
    atom_style full
    read_data state.data
    pair_style lj/cut/coul/long 9
    pair_coeff 1 1 0 1
    pair_coeff 2 2 0.1554253 3.165492
    bond_style harmonic
    bond_coeff 1 529.581 1.012
    angle_style harmonic
    angle_coeff 1 37.95 113.24
  )") + kConverged;
  const Trial trial(backend, set_up("water", {"count=300", "accuracy=2e-6", "thermostat=none",
                                              "remove_drift=false"}));
  trial->advance(3);
  check_against_lammps(trial, folder, script, 2e-5);
  const Vectors later =
      forces_in_lammps(folder, script + "timestep 0.5\nfix all all nve\nrun 10", 300);
  trial->advance(10);
  CHECK(relative_error(vectors_of(trial->snapshot(), "force"), later) < 2e-4);
}

void check_mixture(const Backend& backend, const std::string& mixing, int species,
                   const Changes& more, const std::string& lammps) {
  INFO(mixing, ' ', lammps);
  const ScratchFolder folder;
  Changes changes{"count=400", "density=0.3",       "lj_cutoff=2.5",   "cutoff=sharp",
                  "range=4",   "integrator=verlet", "mixing=" + mixing};
  std::string coefficients;
  for (int k = 0; k < species; ++k) {
    const double sigma = 0.8 + 0.4 * k / species;
    const double epsilon = 1.5 - 1.0 * k / species;
    changes = changes + Changes{fmt::format("species.s{:02}.sigma={}", k, sigma),
                                fmt::format("species.s{:02}.epsilon={}", k, epsilon),
                                fmt::format("species.s{:02}.charge={}", k, k % 2 * 2 - 1)};
    coefficients += fmt::format("pair_coeff {0} {0} {1} {2}\n", k + 1, epsilon, sigma);
  }
  const Trial trial(backend, set_up("world = 'particles'", changes + more));
  trial->advance(20);
  const Snapshot now = trial->snapshot();
  export_file(folder / "state.data", now);
  const Vectors forces = forces_in_lammps(
      folder,
      fmt::format(R"(
    {}
    atom_style full
    read_data state.data
    pair_style lj/cut/coul/cut 2.5 4
    pair_modify mix {} shift {}
    {}
    thermo_style custom evdwl
    thermo_modify norm no
    run 0
    print '$(evdwl)' file totals.txt)",
                  lammps, mixing, std::ranges::count(more, "lj_shift=true") > 0 ? "yes" : "no",
                  coefficients),
      400);
  CHECK(relative_error(vectors_of(now, "force"), forces) < 2e-5);
  CHECK(trial.metric("potential_energy") - trial.metric("coulomb_energy") ==
        doctest::Approx(std::stod(read_file(folder / "totals.txt"))).epsilon(2e-5));
}

TEST_ON_BOTH("Lennard-Jones mixes as in LAMMPS, for 2 to 40 species") {
  if (skipped(!ScratchFolder().has_program("lmp"), "LAMMPS is not installed")) return;
  check_mixture(backend, "geometric", 40, {}, "");
  check_mixture(backend, "arithmetic", 3, {"lj_shift=true", "boundary=open"}, "boundary s s s");
  check_mixture(backend, "sixthpower", 2, {"dimensions=2"}, "dimension 2");
  if (backend != "cpu") return;
  const Isa best = active_isa();
  for (const Isa isa : {Isa::kBaseline, Isa::kAvx2}) {
    limit_isa(isa);
    for (const int species : {2, 3}) check_mixture(backend, "geometric", species, {}, "");
  }
  limit_isa(best);
}

/// Born-Mayer-Huggins's law of Tosi and Fumi for Na and Cl, in kcal/mol and angstrom.
std::pair<double, double> born(double r) {
  const double repulsion = 4.863 * std::exp((2.755 - r) / 0.317);
  return {repulsion - 161.2 / std::pow(r, 6), repulsion / 0.317 - 6 * 161.2 / std::pow(r, 7)};
}

TEST_ON_BOTH(
    "a table gives LAMMPS's answer for its formula, and the run needs no file afterwards") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("lmp"), "LAMMPS is not installed")) return;
  std::string table =
      "# UNITS: real\n\nOTHER\nN 2\n\n1 1 0 0\n2 2 0 0\n\nBORN\nN 600 RSQ 1.2 9\n\n";
  for (int row = 0; row < 600; ++row) {
    const double r = std::sqrt(std::lerp(1.44, 81.0, row / 599.0));
    table += fmt::format("{} {:.3f} {} {}\n", row + 1, r, born(r).first, born(r).second);
  }
  write_file(folder / "born.table", table);
  const auto device = open(backend);
  const Snapshot start = start_from(*device, "salt",
                                    {"count=216", "accuracy=2e-6", "pair.born.between=Na:Cl",
                                     "pair.born.table=" + (folder / "born.table").string()})
                             ->snapshot();
  std::filesystem::remove(folder / "born.table");
  const Trial trial(backend, saved_and_read(start));
  trial->advance(10);
  check_against_lammps(trial, folder, std::string(R"(
    units real
    atom_style full
    read_data state.data
    pair_style hybrid/overlay coul/long 10 lj/cut 10 born 9
    pair_coeff * * coul/long
    pair_coeff 1 1 lj/cut 0.012785 4.830453
    pair_coeff 2 2 lj/cut 0.3526418 2.159538
    pair_coeff 1 2 born 4.863 0.317 2.755 161.2 0
  )") + kConverged,
                       2e-5);
}

TEST_ON_BOTH("32 species can each have a table, and pairs without one keep the core") {
  Changes cored{"count=320", "density=0.3", "layout=random"};
  Changes tables;
  for (int k = 0; k < 32; ++k) {
    const double diameter = 0.8 + k / 80.0;
    cored.push_back(fmt::format("species.s{:02}.diameter={}", k, diameter));
    cored.push_back(fmt::format("species.s{:02}.charge=1", k));
    Numbers columns[3];
    for (int row = 0; row <= 200; ++row) {
      const double r = diameter * std::lerp(0.7, 2.0, row / 200.0);
      const double core = std::pow(diameter / r, 12);
      for (int c = 0; const double value : {r, core - 1.0 / 4096, 12 * core / r})
        columns[c++].push_back(value);
    }
    tables.push_back(fmt::format("pair.p{0}.between=s{0:02}:s{0:02}", k));
    for (int c = 0; const char* name : {"r", "energy", "force"})
      tables.push_back(fmt::format("pair.p{}.{}=[{}]", k, name, fmt::join(columns[c++], ",")));
  }
  for (const Changes& mode : {Changes{"cutoff=ewald"}, Changes{"cutoff=none", "boundary=walls"},
                              Changes{"dimensions=2"}}) {
    INFO(mode[0]);
    const Trial plain(backend, set_up("world = 'particles'", cored + mode));
    const Trial tabulated(backend, set_up("world = 'particles'", cored + mode + tables));
    // Only under an Ewald sum does the plain core end at two diameters too.
    const double tolerance = mode[0] == "cutoff=ewald" ? 1e-5 : 2e-3;
    CHECK(relative_error(vectors_of(tabulated->snapshot(), "force"),
                         vectors_of(plain->snapshot(), "force")) < tolerance);
    CHECK(tabulated.metric("coulomb_energy") ==
          doctest::Approx(plain.metric("coulomb_energy")).epsilon(1e-5));
    CHECK(tabulated->take_notices().size() == plain->take_notices().size());
  }
}

TEST_ON_BOTH("pressure is the slope of the energy with volume") {
  const Changes ewald{"cutoff=ewald", "accuracy=2e-6"};
  for (const auto& [scene, changes] : std::vector<std::pair<std::string, Changes>>{
           {"plasma", {}},
           {"plasma-2d", {}},
           {"plasma", {"cutoff=none", "boundary=walls"}},
           {"membrane", {"boundary_z=periodic"}},
           {"membrane", ewald + Changes{"boundary_z=periodic"}},
           {"ocp", ewald},
           {"plasma", ewald + Changes{"species.plus.diameter=0.8"}},
           {"water", ewald + Changes{"lj_shift=true"}}}) {
    INFO(scene, ' ', fmt::format("{}", fmt::join(changes, " ")));
    const Trial trial(backend, set_up(scene, Changes{"count=300", "integrator=verlet"} + changes));
    trial->advance(emulated(backend) ? 2 : 50);
    const auto settings = read_settings<particles::Settings>(trial->scene());
    const int dimensions = settings.box.dimensions;
    const auto energy_at = [&](double scale) {
      Snapshot scaled = trial->snapshot();
      for (int axis = 0; axis < dimensions; ++axis) {
        scaled.scene.settings[particles::kSideKeys[axis]] = {scale * settings.box.length[axis]};
        for (float& x : scaled.table("particles").column("position").plane<float>(axis))
          x = static_cast<float>(x * scale);
        std::ranges::fill(scaled.table("particles").column("anchor").plane<float>(axis), 0.0F);
      }
      return Trial(backend, scaled).metric("potential_energy");
    };
    const double virial = (energy_at(0.999) - energy_at(1.001)) / 0.002;
    const double volume = double{settings.box.length[0]} * settings.box.length[1] *
                          (dimensions == 3 ? settings.box.length[2] : 1);
    const double measured =
        trial.metric("pressure") / settings.units.pressure * dimensions * volume -
        2 * trial.metric("kinetic_energy");
    CHECK(std::abs(measured - virial) < 1e-3 * (std::abs(virial) + trial.metric("kinetic_energy")));
  }
}

TEST_CASE("a data file's pair coefficients are used under lj_cutoff, and its units are compared") {
  const ScratchFolder folder;
  const auto device = open("cpu");
  std::string notices;
  const auto energy = [&](const std::string& section, const Changes& changes) {
    write_file(folder / "two.data",
               "From write_data, timestep = 0, units = metal\n\n2 atoms\n3 atom types\n0 30 xlo "
               "xhi\n0 30 ylo yhi\n0 30 zlo zhi\n\nMasses\n\n1 1 # C\n2 1 # C\n3 1\n\n" +
                   section + "\nAtoms # charge\n\n1 1 0 1 1 1\n2 2 0 5 1 1\n");
    return start_from(*device, "plasma",
                      changes + Changes{"from=" + (folder / "two.data").string()}, &notices)
        ->measure()
        .at("potential_energy");
  };
  const auto law = [](double epsilon, double sigma) {
    return doctest::Approx(4 * epsilon * (std::pow(sigma / 4, 12) - std::pow(sigma / 4, 6)));
  };
  const std::string each = "Pair Coeffs # lj/cut\n\n1 1 2\n2 4 4.5\n3 9 9\n";
  CHECK(energy(each, {"lj_cutoff=10", "units=metal"}) == law(2, 3));
  CHECK(notices.find("units") == std::string::npos);
  CHECK(energy(each, {"lj_cutoff=10", "mixing=lorentz-berthelot"}) == law(2, 3.25));
  CHECK_CONTAINS(notices, "is in metal units, and the scene in reduced");
  CHECK(energy(each, {"lj_cutoff=10", "species.C_1.epsilon=9"}) == law(6, 3));
  CHECK(energy(each, {}) == 0);
  CHECK_CONTAINS(notices, "set lj_cutoff");
  CHECK(energy("PairIJ Coeffs # lj/cut\n\n1 1 1 2 8\n1 2 0.5 3.5 8\n2 2 4 4.5 8\n",
               {"lj_cutoff=10"}) == law(0.5, 3.5));
  CHECK_CONTAINS(notices, "cutoffs of their own");
  CHECK(energy("Pair Coeffs # buck\n\n1 1 2 3\n2 4 4.5 3\n", {"lj_cutoff=10"}) == 0);
  CHECK_CONTAINS(notices, "\"buck\" is not modelled");
  CHECK_CONTAINS(input_error([&] { energy("Pair Coeffs\n\n1 1\n", {"lj_cutoff=10"}); }),
                 "two.data:17: a pair needs two numbers");
}

TEST_CASE("pair keys that do not fit together are refused") {
  const auto refusal = [](const std::string& scene, const Changes& changes) {
    return input_error([&] { set_up(scene, changes); });
  };
  CHECK_CONTAINS(refusal("plasma", {"pair.a.between=plus:plus"}), "needs a table, or else sigma");
  CHECK_CONTAINS(refusal("plasma", {"pair.a.sigma=2"}), "needs lj_cutoff");
  CHECK_CONTAINS(refusal("plasma", {"pair.a.r=[1, 2]", "pair.a.energy=[1]"}), "must have 2 values");
  CHECK_CONTAINS(
      refusal("plasma", {"pair.a.r=[2, 1]", "pair.a.energy=[1, 0]", "pair.a.force=[1, 1]"}),
      "must rise");
  CHECK_CONTAINS(refusal("membrane", {"lj_cutoff=2"}), "cannot be used with lj_cutoff");
  const Trial flipped(
      "cpu", set_up("plasma", {"count=216", "pair.a.r=[1, 2, 3]", "pair.a.energy=[2, 1, 0]",
                               "pair.a.force=[-1, -1, -1]"}));
  CHECK_CONTAINS(flipped->take_notices().at(0), "force is not minus the slope of energy");
}

}  // namespace
}  // namespace biotope::test
