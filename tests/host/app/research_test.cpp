// Dumps of agents, brains that change scenes, sweeps that grow, and Muller plots.
#include <map>
#include <set>

#include "host/io/csv_table.hpp"
#include "host/io/file.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

TEST_ON_BOTH("dumps of agents and clades change no run, and read the same after a resume") {
  for (const std::string scene : {"predators --set count=40", "reef --set count=30",
                                  "jar-minds --set width=20 --set height=14",
                                  "machines-jointed --set count=8 --set trial_steps=4",
                                  "machines --set count=8 --set trial_steps=4"}) {
    INFO(scene);
    const ScratchFolder folder;
    const std::string run = "biotope run --json --backend " + backend + ' ';
    const std::string recorded = run + scene + " --dump-every 3 --log-every 3 --phylogeny";
    const std::string digest = " | grep digest";
    CHECK(folder.must(recorded + " --steps 9 --out whole" + digest) ==
          folder.must(run + scene + " --steps 9" + digest));
    folder.must(recorded + " --steps 6 --out parts && printf 9,cut >>parts/dump.csv && " + run +
                "parts --until 9 --out parts");
    for (const char* file : {"dump.csv", "clades.csv"}) {
      CHECK((read_file(folder / "whole" / file) == read_file(folder / "parts" / file)));
    }
    const CsvTable dump(folder / "whole/dump.csv");
    CHECK(dump.numbers("step").back() == 9);
    for (const char* prefix : {"sense_", "action"}) {
      CHECK(std::ranges::any_of(dump.header(),
                                [&](const std::string& name) { return name.starts_with(prefix); }));
    }
  }
}

TEST_CASE("a brain acts in a scene with more senses as it did in its own") {
  const ScratchFolder folder;
  const std::string run = "biotope run --backend cpu --set count=30 --steps 0 --dump-every 1 ";
  folder.must(run + "foragers --set 'hidden=[5]' --out plain");
  folder.must(run +
              "foragers --from plain --set retina=4 --set commons=true --set memory=2 --out rich");
  folder.must(run + "foragers --from rich --set 'hidden=[9]' --out back");
  for (const char* other : {"rich/dump.csv", "back/dump.csv"}) {
    CHECK(CsvTable(folder / other).numbers("action_move_x") ==
          CsvTable(folder / "plain/dump.csv").numbers("action_move_x"));
  }
  CHECK(CsvTable(folder / "rich/dump.csv").numbers("action_give") == std::vector(30, 0.0));
  CHECK_CONTAINS(folder.must(run + "foragers --from back --set 'hidden=[4]' --out no 2>&1 || true"),
                 "hidden layers of [9]");

  folder.must(run + "pond --out pond");
  folder.must(run + "reef --from pond --out reef");
  for (const char* column : {"diet", "sight", "action_turn"}) {
    CHECK(CsvTable(folder / "reef/dump.csv").numbers(column) ==
          CsvTable(folder / "pond/dump.csv").numbers(column));
  }
}

TEST_CASE("a jar takes its namesakes' tactics from another run, or says that there are none") {
  const ScratchFolder folder;
  const std::string run = "biotope run --backend cpu --set width=60 --set height=40 ";
  folder.must(run + "jar-evolving --steps 300 --out evolved");
  folder.must(run + "jar-evolving --seed 9 --steps 0 --from evolved --out seeded");
  CHECK(CsvTable(folder / "seeded/stats.csv").numbers("rabbit_copy_above_mean")[0] != 1600);
  CHECK_CONTAINS(folder.must(run + "jar --from evolved 2>&1 || true"), "nothing to pass on");
}

TEST_CASE("totals are exported by name, beside their numbered columns") {
  const ScratchFolder folder;
  folder.must(
      "biotope run foragers --backend cpu --set count=50 --steps 400 --out r && biotope export r "
      "--table creatures_census --to c.csv");
  const CsvTable census(folder / "c.csv");
  CHECK(census.numbers("deaths_starved")[0] ==
        CsvTable(folder / "r/stats.csv").numbers("deaths_starved").back());
  CHECK(census.numbers("deaths_starved") == census.numbers("deaths_0"));
}

TEST_CASE("a sweep gains values and replicates without losing a run, and pairs its seeds") {
  const ScratchFolder folder;
  const std::string sweep =
      "biotope sweep foragers --backend cpu --set count=30 --steps 20 --paired --phylogeny --out s "
      "--vary mutation=";
  folder.must(sweep + "0.1,0.4 --replicates 2");
  const std::string before = read_file(folder / "s/results.csv");
  CHECK_CONTAINS(folder.must(sweep + "0.1,0.2,0.4 --replicates 3 2>&1"),
                 "4 of 9 runs are done already");
  CHECK(read_file(folder / "s/results.csv").starts_with(before));
  const CsvTable results(folder / "s/results.csv");
  std::map<std::string, std::set<std::string>> seeds;
  for (size_t row = 0; row < 9; ++row)
    seeds[results.texts("mutation")[row]].insert(results.texts("seed")[row]);
  CHECK(seeds.at("0.2").size() == 3);
  CHECK(seeds.at("0.1") == seeds.at("0.2"));
  CHECK(seeds.at("0.4") == seeds.at("0.2"));
  CHECK(std::filesystem::exists(folder / "s/runs/0008/phylogeny.csv"));
  CHECK_CONTAINS(folder.must(sweep + "0.1,0.2 --replicates 3 2>&1 || true"), "holds another sweep");
}

TEST_CASE("clades add up to the population, and are drawn as a Muller plot") {
  const ScratchFolder folder;
  folder.must(
      "biotope run foragers --backend cpu --set count=100 --steps 2000 --phylogeny --out r && "
      "biotope plot r --muller --to m.gp");
  const CsvTable clades(folder / "r/clades.csv");
  const CsvTable stats(folder / "r/stats.csv");
  const auto steps = clades.numbers("step");
  const auto counts = clades.numbers("count");
  std::map<double, double> living;
  for (size_t row = 0; row < steps.size(); ++row) living[steps[row]] += counts[row];
  for (size_t row = 0; row < living.size(); ++row)
    CHECK(living[stats.numbers("step")[row]] == stats.numbers("population")[row]);
  CHECK(std::ranges::max(clades.numbers("parent")) >= 0);
  CHECK_CONTAINS(read_file(folder / "m.gp"), "Descent of creatures");
  CHECK_CONTAINS(folder.must("rm r/clades.csv; biotope plot r --muller 2>&1 || true"),
                 "--phylogeny");
}

}  // namespace
}  // namespace biotope::test
