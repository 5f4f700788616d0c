#include "host/io/particles/xyz.hpp"

#include <sstream>

#include "tests/sim/particles/reference.hpp"
#include "tests/support/scratch.hpp"

namespace biotope::test {
namespace {

constexpr const char* kExtended =
    "1\nan earlier frame Lattice=\"9 0 0 1 9 0 0 0 9\"\nH 0 0 0\n"
    "2\n"
    "flag pbc=\"T F T\" Properties=species:S:1:other:L:2:pos:R:3:velo:R:3:charges:R:1:masses:R:1"
    " Lattice=\"20 0 0 0 30 0 0 0 40\"\n"
    "Na T F 1 2 3 0.5 0 0 1 23\n"
    "Cl T F 4 5 6.5D0 0 -1 0 -1 35.5\n";

std::string setting(const Snapshot& snapshot, const std::string& key) {
  return to_text(snapshot.scene.settings.at(key).value);
}

/// Step 0 of `plasma --from` a file with this text.
Snapshot started_from(const std::string& text, const Changes& changes = {}) {
  const ScratchFolder folder;
  write_file(folder / "in.xyz", text);
  Source source{"plasma", {{"from", {(folder / "in.xyz").string()}}}};
  for (const std::string& change : changes) source.set(change);
  const auto device = open("cpu");
  return start_run(*device, source).world->snapshot();
}

std::string written(const Snapshot& snapshot) {
  std::string text;
  write_xyz(snapshot, [&](std::string_view piece) { text += piece; });
  return text;
}

TEST_CASE("extended XYZ gives its last frame, box and columns") {
  const Snapshot start = started_from(kExtended);
  CHECK(vectors_of(start, "position") == Vectors{{1, 2, 3}, {4, 5, 6.5}});
  CHECK(vectors_of(start, "velocity") == Vectors{{0.5, 0, 0}, {0, -1, 0}});
  CHECK(by_id<float>(start.table("particles"), "charge") == std::vector{1.0F, -1.0F});
  CHECK(by_id<float>(start.table("particles"), "mass") == std::vector{23.0F, 35.5F});
  CHECK(setting(start, "boundary_x") == "periodic");
  CHECK(setting(start, "boundary_y") == "open");
  CHECK(std::stod(setting(start, "depth")) == 40);
  CHECK(setting(started_from(kExtended, {"boundary=walls"}), "boundary_y") == "walls");
}

TEST_CASE("plain XYZ starts at rest in open space, with the scene's species where it has them") {
  const Snapshot start = started_from("  2\n\nplus 0 0 0 extra\nXx -5 1e2 0\n\n\n");
  CHECK(setting(start, "boundary_z") == "open");
  CHECK(vectors_of(start, "velocity") == Vectors(2, glm::dvec3(0)));
  CHECK(by_id<float>(start.table("particles"), "charge") == std::vector{1.0F, 0.0F});
  CHECK(by_id<float>(start.table("particles"), "diameter") == std::vector{1.0F, 1.0F});
}

TEST_CASE("XYZ reads the same however it was saved") {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : std::string_view(kExtended)) {
    saved += letter == '\n' ? "\r\n" : (letter == ' ' ? "\t" : std::string(1, letter));
  }
  saved.resize(saved.size() - 2);
  CHECK(written(started_from(saved)) == written(started_from(kExtended)));
}

TEST_CASE("broken XYZ is refused with its line") {
  const std::pair<const char*, const char*> cases[] = {
      {"", "in.xyz:1: the number of particles"},
      {"two\n\n", "in.xyz:1: the number of particles"},
      {"3\n\nH 0 0 0\n", "in.xyz:4: the frame at in.xyz:1 has 3 particles, but only 1"},
      {"999999999\n\n", "in.xyz:3"},
      {"1\n\nH 0 0 0\nH 1 1 1\n", "in.xyz:4: the number of particles"},
      {"1\n\nH 0 0\n", "in.xyz:3: a particle needs 4 values"},
      {"1\n\nH\" 0 0 0\n", "in.xyz:3: the name"},  // No checkpoint could hold these two.
      {"1\n\nH\x01 0 0 0\n", "in.xyz:3: the name"},
      {"1\n\nH 0 nan 0\n", "in.xyz:3: position must be a finite"},
      {"1\n\nH 0 1,5 0\n", "in.xyz:3: position must be a finite"},
      {"1\nLattice=\"9 0 0 1 9 0 0 0 9\"\nH 0 0 0\n", "in.xyz:2: Lattice is a skewed cell"},
      {"1\nLattice=\"9 9 9\"\nH 0 0 0\n", "in.xyz:2: Lattice has 3 numbers"},
      {"1\npbc=\"T T T\"\nH 0 0 0\n", "in.xyz:2: the box needs a Lattice"},
      {"1\nProperties=species:S:1\nH\n", "in.xyz:2: Properties has no pos"},
      {"1\nProperties=species:S:1:pos:R:2\nH 0 0\n", "in.xyz:2: the property pos must have 3"}};
  for (const auto& [text, message] : cases) {
    CHECK_CONTAINS(input_error([&, file = text] {
                     std::vector<std::string> notices;
                     parse_xyz(file, "in.xyz", {}, notices);
                   }),
                   message);
  }
}

TEST_CASE("an exported frame starts the same state again") {
  for (const char* scene : {"plasma", "storm"}) {
    const Trial trial("cpu", set_up(scene, {"count=500", "species.plus.diameter=0.9"}));
    trial->advance(30);
    const std::string text = written(trial->snapshot());
    const Snapshot again = started_from(text);
    CHECK(vectors_of(again, "velocity") == vectors_of(trial->snapshot(), "velocity"));
    CHECK(relative_error(vectors_of(again, "force"), vectors_of(trial->snapshot(), "force")) <
          1e-5);
    for (const char* key : {"dimensions", "boundary_y"}) {
      CHECK(setting(again, key) == setting(trial->snapshot(), key));
    }
  }
}

TEST_CASE("ASE reads our dumps, and we read what it writes") {
  const ScratchFolder folder;
  if (skipped(folder.run("/usr/bin/python3 -c 'import ase'").code != 0, "ASE is not installed")) {
    return;
  }
  folder.must("biotope run plasma --backend cpu --set count=216 --steps 4 --dump-every 2 --out r");
  write_file(folder / "read.py", R"(
import ase.io
frames = ase.io.read("r/dump.xyz", ":")
last = frames[-1]
print(len(frames), len(last), last.info["step"], int(last.pbc.all()), last.cell[1, 1])
print(last.positions[5, 2], last.get_forces()[5, 2], last.arrays["velo"][5, 2])
print(last.get_initial_charges()[5], last.get_masses()[5], last.arrays["species_name"][5])
ase.io.write("theirs.xyz", last)
)");
  std::istringstream words(folder.must("/usr/bin/python3 read.py"));
  const Trial trial("cpu", set_up("plasma", {"count=216"}));
  trial->advance(4);
  const Snapshot now = trial->snapshot();
  const float charge = by_id<float>(now.table("particles"), "charge")[5];
  for (const double expected :
       {3.0, 216.0, 4.0, 1.0, std::cbrt(432.0), vectors_of(now, "position")[5].z,
        vectors_of(now, "force")[5].z, vectors_of(now, "velocity")[5].z, double{charge}, 1.0}) {
    double read = 0;
    words >> read;
    CHECK(static_cast<float>(read) == static_cast<float>(expected));
  }
  std::string name;
  words >> name;
  CHECK(name == (charge > 0 ? "plus" : "minus"));
  CHECK(relative_error(vectors_of(started_from(read_file(folder / "theirs.xyz")), "force"),
                       vectors_of(now, "force")) < 1e-5);
}

}  // namespace
}  // namespace biotope::test
