// Molecule files and LAMMPS data files.
#include <set>

#include <fmt/format.h>

#include "host/io/formats.hpp"
#include "host/io/particles/lammps_data.hpp"
#include "host/io/particles/molecule_file.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/registry.hpp"
#include "sim/particles/structure.hpp"
#include "tests/sim/particles/reference.hpp"
#include "tests/support/scratch.hpp"

namespace biotope::test {
namespace {

constexpr const char* kData = R"(a title
3 atoms   # in any order
2 atom types
2 bonds
1 bond types
1 angles
1 angle types
1 dihedrals
-10 10 xlo xhi
0 20 ylo yhi
0 20 zlo zhi
0 0 0 xy xz yz

Masses

1 16 # O
2 1

Bond Coeffs # harmonic

1 50 1

Atoms # full

30 1 2 0.25 0 25 5 0 0 0
10 1 1 -0.5 0 4 5
20 1 2 0.25 1.1 4 5

Velocities

20 1 2 3
10 0 0 0
30 0 0 0

Bonds

1 1 10 20
2 1 10 30

Angles

1 1 20 10 30

Dihedrals

1 1 10 20 30 10
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

struct Started {
  Snapshot snapshot;
  Metrics metrics;
  std::string notices;
};

Started start_from(const Path& path, const std::string& scene = "plasma") {
  const auto device = open("cpu");
  const Run simulation = start_run(*device, {scene, {{"from", {path.string()}}}});
  return {simulation.world->snapshot(), simulation.world->measure(),
          fmt::format("{}", fmt::join(simulation.notices, "\n"))};
}

TEST_CASE("LAMMPS data gives atoms, bonds and angles, and names what it leaves out") {
  const ScratchFolder folder;
  write_file(folder / "in.data", kData);
  const auto [start, metrics, notices] = start_from(folder / "in.data");
  CHECK(vectors_of(start, "position") == Vectors{{10, 4, 5}, {11.1F, 4, 5}, {10, 5, 5}});
  CHECK(vectors_of(start, "velocity")[1] == glm::dvec3(1, 2, 3));
  CHECK(by_id<float>(start.table("particles"), "mass") == std::vector{16.0F, 1.0F, 1.0F});
  CHECK(by_id<float>(start.table("particles"), "charge") == std::vector{-0.5F, 0.25F, 0.25F});
  CHECK(start.table("formulas").column("formula").labels.at(0) == "O type22");
  CHECK(std::get<double>(start.scene.settings.at("bond.type1.stiffness").value) == 100);
  CHECK(std::get<double>(start.scene.settings.at("angle.type1.degrees").value) ==
        doctest::Approx(90));
  CHECK_CONTAINS(notices, "Dihedrals");
  CHECK_CONTAINS(notices, "angle.type1: no coefficients");
}

TEST_CASE("comments in LAMMPS data change no mass or law, and make no name that cannot be saved") {
  std::string text = replaced(kData, "Masses", "Masses # hybrid");
  text = replaced(text, "16 # O", "16 # O\x7F");
  text = replaced(text, "1 bond types", "2 bond types");
  text = replaced(text, "1 50 1", "1 50 1 # spring\n2 70 1 # spring");
  text = replaced(text, "2 1 10 30", "2 2 10 30");
  const ScratchFolder folder;
  write_file(folder / "in.data", text);
  const Snapshot start = saved_and_read(start_from(folder / "in.data").snapshot);
  CHECK(by_id<float>(start.table("particles"), "mass") == std::vector{16.0F, 1.0F, 1.0F});
  CHECK(std::get<double>(start.scene.settings.at("bond.type1.stiffness").value) == 100);
  CHECK(std::get<double>(start.scene.settings.at("bond.type2.stiffness").value) == 140);
}

TEST_CASE("each LAMMPS atom style is read, with or without its name") {
  const std::pair<const char*, const char*> styles[] = {
      {"atomic", "1 1"}, {"charge", "1 1 -1.0"}, {"full", "1 7 1 -1"}, {"molecular", "1 7 1"}};
  for (const auto& [style, start] : styles) {
    for (const bool named : {true, false}) {
      const std::string text = fmt::format(
          "\n1 atoms\n1 atom types\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\nAtoms # {}\n\n{} 2 3 4",
          named ? style : "", start);
      std::vector<std::string> notices;
      const auto read = [&] { return parse_lammps_data(text, "in.data", {}, notices); };
      if (!named && std::string(style) == "molecular") {
        CHECK_CONTAINS(input_error(read), "could be of either style");
      } else {
        CHECK(vectors_of(read(), "position") == Vectors{{2, 3, 4}});
      }
    }
  }
}

TEST_CASE("LAMMPS data that would be misread is refused with its line") {
  const std::array<const char*, 3> cases[] = {
      {"0 0 0 xy", "1 0 0 xy", "in.data:12: the box is tilted"},
      {"# full", "# sphere", "in.data:25: the atom style \"sphere\""},
      {"3 atoms", "4000000000 atoms", "in.data:29: the header has 4000000000 atoms"},
      {"2 bonds", "1 bonds", "in.data:38: the header has 1 bonds, and this section has more"},
      {"10 1 1 -0.5", "30 1 1 -0.5", "in.data:26: there are two atoms 30"},
      {"10 1 1 -0.5", "10 1 3 -0.5", "in.data:26: there is no atom type 3"},
      {"2 1 10 30", "2 1 10 40", "in.data:38: there is no atom 40"},
      {"2 1 10 30", "2 1 20 10", "in.data:38: these atoms are bonded already"},
      {"1 1 20 10 30", "1 1 10 20 30", "in.data:42: an angle must lie along two bonds"},
      {"2 1\n\nBond", "1 1\n\nBond", "Masses has no line for type 2"},
      {"0 20 ylo", "0 -20 ylo", "in.data:10: the upper bound"}};
  for (const auto& one : cases) {
    std::vector<std::string> notices;
    const std::string text = replaced(kData, one[0], one[1]);
    CHECK_CONTAINS(input_error([&] { parse_lammps_data(text, "in.data", {}, notices); }), one[2]);
  }
}

TEST_CASE("an exported data file starts the same molecules again") {
  const ScratchFolder folder;
  for (const char* scene : {"soup", "membrane", "storm"}) {
    const Trial trial("cpu", set_up(scene, {"count=900"}));
    trial->advance(100);
    export_file(folder / "out.data", trial->snapshot());
    const Started again = start_from(folder / "out.data", scene);
    CHECK(again.notices == "");
    CHECK(relative_error(vectors_of(again.snapshot, "force"),
                         vectors_of(trial->snapshot(), "force")) < 1e-5);
    CHECK(again.metrics.at("kinetic_energy") == doctest::Approx(trial.metric("kinetic_energy")));
  }
}

TEST_CASE("a faulty molecule file is refused with its line") {
  constexpr const char* kGood = R"(atoms = [
  { element = "O", at = [0, 0, 0] },
  { element = "H", at = [1, 0, 0] },
  { element = "H", at = [0, 1, 0] },
]
bonds = [
  { atoms = [1, 2], type = "b" },
  { atoms = [1, 3], type = "b" },
]
angles = [{ atoms = [2, 1, 3], type = "a" }]
species = { O = { valence = 2 }, H = { valence = 1 } }
bond.b.length = 1
angle.a.degrees = 90
)";
  const auto error = [&](const char* from, const char* to) {
    return input_error([&] {
      Scene scene{"particles"};
      include_molecule(replaced(kGood, from, to), "m.toml", "m", scene);
      resolve(scene);
    });
  };
  CHECK(error("O", "O") == "no error");
  const std::array<const char*, 4> cases[] = {
      {"\"H\", at = [0", "\"Hh\", at = [0", "m.toml:4", "unknown element 'Hh'"},
      {"[1, 3], type", "[1, 4], type", "m.toml:8", "missing atom"},
      {"[1, 3], type", "[2, 3], type", "m.toml:8", "too many bonds"},
      {"[1, 3], type", "[2, 1], type", "m.toml:8", "repeats a bond"},
      {"type = \"b\"", "type = \"c\"", "m.toml:7", "unknown bond type"},
      {"[2, 1, 3]", "[1, 2, 3]", "m.toml:10", "middle atom"},
      {"\"a\" }]", "\"a\" }, { atoms = [3, 1, 2], type = \"a\" }]", "m.toml:10",
       "repeats an angle"},
      {"at = [1, 0, 0]", "att = [1, 0, 0]", "m.toml:3", "unknown key"},
      {"angles =", "angels =", "m.toml:10", "unknown key"}};
  for (const auto& one : cases) {
    CHECK_CONTAINS(error(one[0], one[1]), one[2]);
    CHECK_CONTAINS(error(one[0], one[1]), one[3]);
  }
}

TEST_CASE("a chain's links get their species' angles with all their other bonds") {
  constexpr const char* kChain = R"(world = "particles"
count = 6
density = 0.001
species = { L = { valence = 3, angle = "bent" }, S = { valence = 1 } }
bond.b.joins = "L:L"
angle.bent.degrees = 120
molecule.chain.sequence = "m m m"
[molecule.m]
atoms = [{ element = "L" }, { element = "S", at = [0, 1, 0] }]
bonds = [{ atoms = [1, 2], type = "b" }]
link = 1
share = 0
)";
  const Snapshot start = set_up(kChain);
  const auto settings = read_settings<particles::Settings>(start.scene);
  std::set<std::array<Index, 3>> angles;
  for (const auto& [from, corner, to, type] :
       structure_of(start.table("particles"), settings).angles) {
    angles.insert({std::min(from, to), corner, std::max(from, to)});
  }
  CHECK((angles ==
         std::set<std::array<Index, 3>>{{1, 0, 2}, {0, 2, 3}, {0, 2, 4}, {3, 2, 4}, {2, 4, 5}}));
  CHECK_CONTAINS(input_error([&] { set_up(kChain, {"species.L.valence=2"}); }), "more valence");
}

TEST_CASE("a list of pairs that is only space joins nothing") {
  const Trial trial("cpu",
                    set_up("world = 'particles'\ncount = 300\ndensity = 0.9\nreaction_every = 1\n"
                           "species.A.valence = 1\nbond.b = { joins = ' ', breaks_at = 2 }"));
  trial->advance(2);
  CHECK(trial.metric("bonds") == 0);
}

TEST_CASE(
    "every built-in molecule fills a box without overlap, and its saved scene needs no file") {
  for (const std::string& name : built_in_molecule_names()) {
    const Snapshot start = set_up(fmt::format(
        "world = 'particles'\ncount = 600\ndensity = 0.25\nmolecule.m.file = '{}'", name));
    const Vectors at = vectors_of(start, "position");
    const auto diameters = by_id<float>(start.table("particles"), "diameter");
    const auto molecule =
        by_id<uint32_t>(Trial("cpu", start)->snapshot().table("particles"), "molecule");
    const double side = std::cbrt(2400);
    double closest = INFINITY;
    for (size_t i = 0; i < at.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        const glm::dvec3 apart = at[i] - at[j] - side * glm::round((at[i] - at[j]) / side);
        if (molecule[i] == molecule[j]) continue;
        closest = std::min(closest, 2 * glm::length(apart) / (diameters[i] + diameters[j]));
      }
    }
    CHECK_MESSAGE(closest > 0.9999, name);
    CHECK(vectors_of(set_up(format_scene(start.scene)), "position") == at);
  }
}

}  // namespace
}  // namespace biotope::test
