// Dumps, as the programs that people analyse them with read them.
#include <fmt/format.h>

#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

bool lacks_python(const ScratchFolder& folder) {
  return skipped(folder.run("/usr/bin/python3 -c 'import ase, gsd, MDAnalysis'").code != 0,
                 "ASE, gsd or MDAnalysis is not installed");
}

void run_python(const ScratchFolder& folder, const std::string& program) {
  write_file(folder / "check.py",
             "import ase.io, csv, gsd.hoomd, MDAnalysis, numpy as np\n" + program);
  folder.must("/usr/bin/python3 -W ignore check.py");
}

TEST_CASE("gsd and MDAnalysis read dump.gsd whole, and ASE reads velocities in its own units") {
  const ScratchFolder folder;
  if (lacks_python(folder)) return;
  folder.must(
      "biotope run water --backend cpu --set count=300 --set dump_format=gsd --steps 400 "
      "--dump-every 20 --out r && biotope export r --to last.xyz && biotope export r --to "
      "last.gsd");
  run_python(folder, R"(
frames = list(gsd.hoomd.open("r/dump.gsd"))
assert [frame.configuration.step for frame in frames] == list(range(0, 401, 20))
last, atoms = frames[-1], ase.io.read("last.xyz")
stats = list(csv.DictReader(open("r/stats.csv")))[-1]
side = last.configuration.box[0]
assert np.allclose(last.configuration.box, [*atoms.cell.lengths(), 0, 0, 0])
assert [last.particles.types[code] for code in last.particles.typeid] == list(atoms.symbols)
assert np.allclose(last.particles.position + side / 2, atoms.positions, atol=1e-5)
assert np.allclose(last.particles.velocity, atoms.arrays["velo"])
assert np.allclose(last.particles.charge, atoms.get_initial_charges())
assert (last.particles.image == atoms.arrays["image"]).all() and last.particles.image.any()
assert (gsd.hoomd.open("last.gsd")[0].particles.position == last.particles.position).all()
assert last.log["time"][0] == 200 and last.angles.N == 100 and last.bonds.types == ["hydroxyl"]
assert np.isclose(atoms.get_temperature(), float(stats["temperature"]), rtol=1e-5)

unwrapped = [frame.particles.position + side * frame.particles.image for frame in frames]
ends = unwrapped[-1][last.bonds.group]
assert len(ends) == 200 and np.allclose(np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1), 1, atol=0.2)
moved = unwrapped[-1] - unwrapped[0]
moved -= np.average(moved, axis=0, weights=last.particles.mass)
assert np.isclose((moved**2).sum(axis=1).mean(), float(stats["msd"]), rtol=1e-4)

universe = MDAnalysis.Universe("r/dump.gsd")
assert len(universe.trajectory) == 21 and len(universe.bonds) == 200
assert len(universe.select_atoms("type O")) == 100
)");
}

TEST_CASE("species that are no elements are told apart in dump.xyz, and GSD follows reactions") {
  const ScratchFolder folder;
  if (lacks_python(folder)) return;
  folder.must(
      "biotope run plasma-2d --backend cpu --set count=99 --set species.Y.mass=2 --steps 2 "
      "--dump-every 1 --out r && biotope export r --to flat.gsd && biotope run soup --backend cpu "
      "--set count=300 --set dump_format=gsd --steps 200 --dump-every 100 --out s");
  run_python(folder, R"(
universe, atoms = MDAnalysis.Universe("r/dump.xyz"), ase.io.read("r/dump.xyz")
assert len(set(zip(universe.atoms.types, atoms.arrays["species_name"]))) == 3
assert len(set(universe.atoms.types)) == len(set(atoms.numbers)) == 3
assert np.allclose(atoms.get_velocities(), atoms.arrays["velo"])
assert gsd.hoomd.open("flat.gsd")[0].configuration.dimensions == 2
bonds = [frame.bonds.N for frame in gsd.hoomd.open("s/dump.gsd")]
assert bonds[0] == 0 < bonds[2] == int(list(csv.DictReader(open("s/stats.csv")))[-1]["bonds"])
)");
}

TEST_CASE("dump.gsd is whole after a kill or a torn write, and resumes byte for byte") {
  const ScratchFolder folder;
  if (lacks_python(folder)) return;
  const std::string run =
      "biotope run plasma --backend cpu --set count=216 --set dump_format=gsd --dump-every 1 "
      "--checkpoint-every 7 ";
  folder.must(run + "--steps 30 --keep-checkpoints 9 --out whole");
  for (const int step : {0, 7, 21}) {
    folder.must(
        fmt::format("rm -rf torn && cp -r whole torn && head -c 999 /dev/urandom >>torn/dump.gsd "
                    "&& biotope run "
                    "whole/state-{:09}.ckpt --backend cpu --until 30 --out torn --force && cmp "
                    "whole/dump.gsd torn/dump.gsd",
                    step));
  }
  folder.must(run +
              "--steps 1000000 --out killed & while ! [ -s killed/dump.gsd ]; do sleep 0.01; done; "
              "sleep 0.1; kill -9 $!; wait; true");
  run_python(folder, R"(
steps = [frame.configuration.step for frame in gsd.hoomd.open("killed/dump.gsd")]
assert steps == list(range(len(steps))) and steps
)");
  const Outcome foreign = folder.run(
      "echo notes >whole/dump.gsd && biotope run whole --backend cpu --steps 1 --out whole");
  CHECK_CONTAINS(foreign.err, "move it away");
  CHECK(read_file(folder / "whole/dump.gsd") == "notes\n");
}

TEST_CASE("a stats.csv that an earlier release began keeps its columns") {
  const ScratchFolder folder;
  const std::string run = "biotope run plasma --backend cpu --set count=216 --log-every 2 ";
  folder.must(run + "--steps 8 --out whole && " + run + "--steps 4 --out old");
  folder.must(
      "cut -d, -f1-11 old/stats.csv >cut && mv cut old/stats.csv && biotope run old --backend cpu "
      "--until 8 --out old");
  CHECK(read_file(folder / "old/stats.csv") == folder.must("cut -d, -f1-11 whole/stats.csv"));
  CHECK_CONTAINS(read_file(folder / "whole/stats.csv"),
                 "momentum_z,pairs,coulomb_energy,pressure,msd\n");
}

}  // namespace
}  // namespace biotope::test
