// Files as other programs write them by default.
#include <fmt/format.h>

#include "host/io/formats.hpp"
#include "tests/sim/particles/reference.hpp"

namespace biotope::test {
namespace {

class StartedFrom {
 public:
  StartedFrom(const std::string& name, const std::string& text, const Changes& changes = {}) {
    write_file(folder_ / name, text);
    Source source{"plasma", {{"from", {(folder_ / name).string()}}}};
    for (const std::string& change : changes) source.set(change);
    simulation_ = start_run(*device_, source);
  }

  [[nodiscard]] double metric(const char* name) const {
    return simulation_.world->measure().at(name);
  }
  [[nodiscard]] std::string notices() const {
    return fmt::format("{}\n", fmt::join(simulation_.notices, "\n"));
  }

  [[nodiscard]] std::string exported(const char* name = "out.data") const {
    export_file(folder_ / name, simulation_.world->snapshot());
    return read_file(folder_ / name);
  }

  [[nodiscard]] std::string species() const {
    const Snapshot now = simulation_.world->snapshot();
    const TableData& table = now.table("particles");
    std::string names;
    for (const uint32_t code : by_id<uint32_t>(table, "species"))
      names += table.column("species").labels[code] + ' ';
    return names;
  }

 private:
  ScratchFolder folder_;
  std::unique_ptr<Device> device_ = open("cpu");
  Run simulation_;
};

const std::string kCounts =
    "A molecule\n\n3 atoms\n2 atom types\n2 bonds\n1 bond types\n1 angles\n1 angle types\n";
const std::string kBounds = "-1 9 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n";
const std::string kMasses = "\nMasses\n\n1 32 # S\n2 1 # H\n";
const std::string kCoefficients =
    "\nBond Coeffs # harmonic\n\n1 20 1.3\n\nAngle Coeffs # harmonic\n\n1 5 92\n";
const std::string kAtoms =
    "\nAtoms # full\n\n1 1 1 -0.5 4 4 4\n2 1 2 0.25 5.5 4 4\n3 1 2 0.25 4 5.25 4\n\nBonds\n\n1 1 1 "
    "2\n2 1 1 3\n\nAngles\n\n1 1 2 1 3\n";
const std::string kPlain = kCounts + kBounds + kMasses + kCoefficients + kAtoms;

TEST_CASE("a data file means the same with edge vectors, type labels or GMSO's styles") {
  const Changes changes{"exclude=angles"};
  const StartedFrom plain("in.data", kPlain, changes);
  CHECK(plain.metric("potential_energy") ==
        doctest::Approx(20 * (0.04 + 0.0025) + 5 * std::pow(glm::radians(2.0), 2)));
  const std::string edges = "10 0 0 avec\n0 10 0 bvec\n0 0 10 cvec\n-1 0 0 abc origin\n";
  CHECK(StartedFrom("in.data", kCounts + edges + kMasses + kCoefficients + kAtoms, changes)
            .exported() == plain.exported());
  const std::string gmso =
      "\nBond Coeffs #LAMMPSHarmonicBondPotential\n#\tk\tr\n1\t20\t1.3\t# S\tH\n\nAngle Coeffs "
      "#LAMMPSHarmonicAnglePotential\n1\t5\t92\t#H\tS\tH\n";
  CHECK(StartedFrom("in.data", kCounts + kBounds + kMasses + gmso + kAtoms, changes).exported() ==
        plain.exported());
  const StartedFrom labelled(
      "in.data",
      kCounts + kBounds +
          "\nAtom Type Labels\n\n1 S\n2 H\n\nBond Type Labels\n\n1 S-H\n\nAngle Type Labels\n\n1 "
          "H-S-H\n\nMasses\n\nS 32\nH 1\n"
          "\nBond Coeffs # harmonic\n\nS-H 20 1.3\n\nAngle Coeffs # harmonic\n\n1 5 92\n"
          "\nAtoms # full\n\n1 1 S -0.5 4 4 4\n2 1 H 0.25 5.5 4 4\n3 1 2 0.25 4 5.25 "
          "4\n\nBonds\n\n1 S-H 1 2\n2 S-H 1 3\n\nAngles\n\n1 H-S-H 2 1 3\n",
      changes);
  CHECK(labelled.species() == "S H H ");
  CHECK(labelled.metric("potential_energy") == plain.metric("potential_energy"));
  CHECK_CONTAINS(input_error([] { StartedFrom("in.data", kCounts + "10 1 0 avec\n"); }), "tilted");
}

TEST_CASE(
    "types keep their numbers and atoms their image flags, and a repeated notice is one line") {
  std::string atoms = "\nAtoms # molecular\n\n";
  std::string bonds = "\nBonds\n\n";
  for (int k = 1; k <= 40; ++k) {
    atoms += fmt::format("{0} 1 {1} {0} 2 2 0 -3 1\n", k, 42 - k);
    if (k > 1) bonds += fmt::format("{} {} {} {}\n", k - 1, k, k - 1, k);
  }
  const StartedFrom chain(
      "in.data",
      "\n\n40 atoms\n41 atom types\n39 bonds\n40 bond types\n0 50 xlo xhi\n0 9 ylo "
      "yhi\n0 9 zlo zhi\n" +
          atoms + bonds);
  const std::string text = chain.exported();
  CHECK_CONTAINS(text, "\n41 atom types\n");
  CHECK_CONTAINS(text, "\n32 1 10 0 32 2 2 0 -3 1\n");
  CHECK_CONTAINS(text, "\n9 10 9 10\n");
  CHECK(std::ranges::count(chain.notices(), '\n') == 3);
  CHECK_CONTAINS(chain.notices(), "and 33 more: no coefficients");
  CHECK_CONTAINS(chain.notices(), "no masses");
  CHECK(StartedFrom("again.data", text).exported() == text);
  CHECK_CONTAINS(StartedFrom("in.data", kPlain).exported(), "Masses\n\n1 32 # S\n2 1 # H\n");
}

TEST_CASE("a data file that cannot be meant as it reads says why") {
  const std::string start = "\n\n1 atoms\n1 atom types\n0 9 xlo xhi\n0 9 ylo yhi\n";
  CHECK_CONTAINS(input_error([&] {
                   StartedFrom("in.data",
                               start + "0 9 zlo zhi\n\nAtoms\n\n1 1 1.0 0 0.0 2.5 3.5 4.5\n");
                 }),
                 "an image flag must be a whole number");
  CHECK_CONTAINS(input_error([&] {
                   StartedFrom("in.data", start + "-0.5 0.5 zlo zhi\n\nAtoms\n\n1 1 2 2 0\n");
                 }),
                 "set dimensions=2");
  CHECK_CONTAINS(
      input_error([] { StartedFrom("in.xyz", "1\nLattice=\"1.5 0 0 0 9 0 0 0 9\"\nFe 0 0 0\n"); }),
      "is 1.5, and needs to be 4");
  CHECK_CONTAINS(StartedFrom("in.data", start + "0 9 zlo zhi\n\nAtoms\n\n1 1 2 2 2\n").notices(),
                 "taken for atomic");
}

TEST_CASE("XYZ gives elements by number or in any letter case, and a box's origin") {
  CHECK(StartedFrom("in.xyz", "3\nfcc, lattice = 5.26\nNA 0 0 0\n17 3 0 0\nna 6 0 0\n").species() ==
        "Na Cl Na ");
  CHECK(StartedFrom("in.xyz", "2\n\nPLUS 0 0 0\nOW 3 0 0\n").species() == "plus OW ");
  CHECK(StartedFrom("in.xyz", "2\nProperties=Z:I:1:pos:R:3\n11 0 0 0\n17 3 0 0\n").species() ==
        "Na Cl ");
  CHECK(StartedFrom("in.xyz", "2\nAtoms. Timestep: 0\n1 0 0 0\n2 3 0 0\n").species() == "1 2 ");
  const StartedFrom ovito("in.xyz",
                          "1\nLattice=\"9 0 0 0 9 0 0 0 9\" Origin=\"-4 -4 -4\" "
                          "Properties=id:I:1:type:I:1:pos:R:3\n1 2 -3 0 1\n");
  CHECK_CONTAINS(ovito.exported("out.xyz"), "\nX 1 4 5 ");
  CHECK_CONTAINS(ovito.notices(), "no velocities");
  CHECK_CONTAINS(StartedFrom("in.xyz", "1\nProperties=pos:R:3\n0 0 0\n").notices(),
                 "names no species");
}

TEST_CASE("ASE's momenta give velocities without masses, and --set wins over a file's values") {
  const std::string argon = "1\nProperties=species:S:1:pos:R:3:momenta:R:3\nAr 0 0 0 39.948 0 0\n";
  CHECK(StartedFrom("in.xyz", argon).metric("kinetic_energy") == doctest::Approx(19.974));
  CHECK(StartedFrom("in.xyz", argon, {"species.Ar.mass=19.974"}).metric("kinetic_energy") ==
        doctest::Approx(39.948));
  CHECK(StartedFrom("in.xyz", argon, {"units=metal"}).metric("kinetic_energy") ==
        doctest::Approx(19.974));
  const StartedFrom set("in.data", kPlain, {"species.S.mass=5", "species.H.charge=2", "range=1"});
  CHECK_CONTAINS(set.exported(), "\n1 5 # S\n");
  CHECK_CONTAINS(set.exported(), "\n2 1 2 2 6.5 ");

  const ScratchFolder folder;
  write_file(folder / "in.data", kPlain);
  folder.must(
      "biotope run plasma --backend cpu --from in.data --set species.H.charge=2 --set range=1 "
      "--steps 9 --out a "
      "&& biotope run a/scene.toml --backend cpu --out b && cmp a/stats.csv b/stats.csv");
}

TEST_CASE("--from takes a run's folder, in each world that can start from a file") {
  const ScratchFolder folder;
  const auto energy = [&](const std::string& arguments) {
    return std::stod(
        folder.must("biotope run --backend cpu " + arguments + " | awk '/^potential/ {print $2}'"));
  };
  for (const std::string scene : {"soup", "plasma-2d"}) {
    const double before = energy(scene + " --set count=300 --steps 100 --force --out r");
    CHECK(energy(scene + " --from r --steps 0") == doctest::Approx(before).epsilon(1e-4));
  }
  CHECK_CONTAINS(folder.run("biotope run foragers --from r").err,
                 "of the particles world, not of foragers");
  for (const std::string scene : {"foragers", "machines --set trial_steps=5"}) {
    folder.must(
        fmt::format("biotope run {0} --backend cpu --set count=20 --steps 6 --force --out r && "
                    "biotope run {0} --backend cpu --set count=20 --steps 1 --from r",
                    scene));
  }
}

TEST_CASE("ASE's and LAMMPS's own files are read") {
  const ScratchFolder folder;
  const bool equipped =
      folder.has_program("lmp") && folder.run("/usr/bin/python3 -c 'import ase'").code == 0;
  if (skipped(!equipped, "ASE or LAMMPS is not installed")) return;
  folder.must(R"(/usr/bin/python3 -c '
from ase.build import bulk
salt = bulk("NaCl", "rocksalt", 5.64, cubic=True) * 2
salt.set_velocities([[0.5, 0, 0]] * 64)
salt.write("ase.xyz")
salt.write("ase.data", format="lammps-data")
print(salt.get_kinetic_energy(), file=open("energy.txt", "w"))')");
  write_file(folder / "in.lmp",
             "read_data ase.data\nmass * 2\npair_style lj/cut 4\npair_coeff * * 1 2.5\nwrite_data "
             "lammps.data pair ij\nwrite_dump all xyz lammps.xyz\n");
  folder.must("lmp -in in.lmp");
  CHECK(StartedFrom("in.xyz", read_file(folder / "ase.xyz"), {"units=metal"})
            .metric("kinetic_energy") ==
        doctest::Approx(std::stod(read_file(folder / "energy.txt"))));
  for (const char* name : {"ase.data", "lammps.data", "lammps.xyz"}) {
    CHECK(StartedFrom(name, read_file(folder / name), {"lj_cutoff=4"}).metric("particles") == 64);
  }
}

TEST_CASE("phylotrackpy and ALifeStdDev count the living in phylogeny.csv") {
  const ScratchFolder folder;
  const std::string python = Path(BIOTOPE_SOURCE_DIR) / "build/test-python/bin/python";
  if (skipped(!std::filesystem::exists(python), "scripts/test has not installed them")) return;
  folder.must("biotope run jar --backend cpu --steps 300 --phylogeny --out r");
  write_file(folder / "count.py", R"(
import csv
from ALifeStdDev import phylogeny
from phylotrackpy import systematics

living = sum(row["row"] != "" for row in csv.DictReader(open("r/phylogeny.csv")))
tree = phylogeny.load_phylogeny_to_networkx("r/phylogeny.csv")
assert len(phylogeny.get_extant_taxa_ids(tree, time=300)) == living > 0
tracker = systematics.Systematics(str)
tracker.load_from_file("r/phylogeny.csv", "id", False)
assert tracker.get_num_active() == living
)");
  folder.must("'" + python + "' count.py");
}

}  // namespace
}  // namespace biotope::test
