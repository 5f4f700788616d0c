// `sweep` and `plot`, as a user meets them.
#include <set>

#include <nlohmann/json.hpp>

#include "host/app/child.hpp"
#include "host/app/plot/estimate.hpp"
#include "host/app/plot/figures.hpp"
#include "host/app/sweep/axis.hpp"
#include "host/io/csv_table.hpp"
#include "host/io/quoting.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

using nlohmann::json;
using Texts = std::vector<std::string>;

const std::string kSweep = "biotope sweep plasma --backend cpu --set count=216 ";
const std::string kGrid = kSweep + "--vary temperature=0.5:1.5:3 --vary integrator=verlet,rk4 ";

Texts values_of(const std::string& vary) {
  Texts texts;
  for (const Value& value : sweep::parse_axis(vary).values) texts.push_back(to_text(value));
  return texts;
}

TEST_CASE("--vary takes lists, ranges and both") {
  CHECK(values_of("a=0.01:0.1:5") == Texts{"0.01", "0.0325", "0.055", "0.0775", "0.1"});
  CHECK(values_of("a=0, 0.001:1:4:log") == Texts{"0", "0.001", "0.01", "0.1", "1"});
  CHECK(values_of("a=-0.1:0.2:4") == Texts{"-0.1", "0", "0.1", "0.2"});
  CHECK(values_of("a=[8,4],[2],\"x,y\",true") == Texts{"[8, 4]", "[2]", "x,y", "true"});
}

TEST_ON_BOTH("every row of a sweep is repeated by one run") {
  const ScratchFolder folder;
  folder.must(
      "biotope sweep plasma --set count=216 --vary temperature=0.5,2 --replicates 2 "
      "--steps 5 --jobs 3 --out s --backend " +
      backend);
  const CsvTable results(folder / "s/results.csv");
  const Texts seeds = results.texts("seed");
  const Texts temperatures = results.texts("temperature");
  CHECK(temperatures == Texts{"0.5", "2", "0.5", "2"});
  CHECK(results.texts("replicate") == Texts{"0", "0", "1", "1"});
  CHECK(results.texts("backend") == Texts(4, backend));
  CHECK(std::set(seeds.begin(), seeds.end()).size() == 4);
  const std::string run = "biotope run --json --backend " + backend;
  for (size_t row = 0; row < seeds.size(); ++row) {
    const json report = json::parse(
        folder.must(row % 2 == 0 ? run + " s/runs/000" + std::to_string(row) + "/scene.toml"
                                 : run + " plasma --set count=216 --steps 5 --seed " + seeds[row] +
                                       " --set temperature=" + temperatures[row]));
    CHECK(report["digest"] == results.texts("digest")[row]);
    CHECK(report["metrics"]["temperature"] == results.numbers("final_temperature")[row]);
  }
}

TEST_ON_BOTH("runs side by side give the table that they give in turn, with a failure among them") {
  const ScratchFolder folder;
  const std::string sweep =
      "biotope sweep plasma --set count=216 --vary dt=0.002,50,0.004 --steps 40 --backend " +
      backend;
  folder.must(sweep + " --jobs 1 --out turns; test $? = 1");
  folder.must(sweep + " --jobs 3 --out streams; test $? = 1");
  const CsvTable turns(folder / "turns/results.csv");
  const CsvTable streams(folder / "streams/results.csv");
  CHECK(streams.texts("status") == Texts{"ok", "failed", "ok"});
  CHECK(streams.texts("digest") == turns.texts("digest"));
}

TEST_CASE("a sweep of a checkpoint forks it") {
  const ScratchFolder folder;
  folder.must("biotope run foragers --backend cpu --set count=50 --steps 7 --out r");
  folder.must("biotope sweep r --backend cpu --replicates 2 --steps 400 --out s");
  const CsvTable results(folder / "s/results.csv");
  CHECK(results.texts("step") == Texts{"407", "407"});
  CHECK(results.texts("digest")[0] != results.texts("digest")[1]);
  CHECK_CONTAINS(
      folder.must("biotope run r --backend cpu --steps 400 --seed " + results.texts("seed")[1]),
      results.texts("digest")[1]);
}

TEST_CASE("a stopped or killed sweep goes on without redoing a run") {
  const ScratchFolder folder;
  const std::string sweep =
      kSweep + "--vary steps=5,1500 --replicates 2 --jobs 1 --threads 1 --checkpoint-every 500 ";
  folder.must(sweep + "--out whole");
  for (const auto& [signal, code] : {std::pair{"INT", 130}, {"KILL", 137}}) {
    const std::string out = signal;
    const Outcome stopped = folder.run(
        "set -m; " + sweep + "--out " + out + " & for _ in $(seq 5000); do grep -qs '^100,' " +
        out + "/runs/0001/stats.csv && break; sleep 0.002; done; kill -" + out + " $!; wait $!");
    CHECK(stopped.code == code);
    CHECK(CsvTable(folder / out / "results.csv").texts("status").back() == "pending");
    const Path first = folder / out / "runs/0000/state.ckpt";
    const auto written = std::filesystem::last_write_time(first);
    folder.must("flock " + out + "/runs/0001 true; " + sweep + "--out " + out);
    CHECK((std::filesystem::last_write_time(first) == written));
    for (const char* name : {"results.csv", "runs/0001/stats.csv"}) {
      CHECK(read_file(folder / out / name) == read_file(folder / "whole" / name));
    }
  }
}

TEST_CASE("a failed run is recorded, and the rest go on") {
  const ScratchFolder folder;
  const Outcome outcome = folder.run(kSweep + "--vary range=9,2 --steps 3 --out s");
  CHECK(outcome.code == 1);
  CHECK_CONTAINS(outcome.err, "run 0 with range=9 failed");
  const CsvTable results(folder / "s/results.csv");
  CHECK(results.texts("status") == Texts{"failed", "ok"});
  CHECK_CONTAINS(results.texts("error")[0], "longest reach");
}

TEST_CASE("a mistake in a sweep is refused before anything is written") {
  const ScratchFolder folder;
  const std::pair<std::string, std::string> cases[] = {
      {"--vary temprature=1,2", "did you mean 'temperature'"},
      {"--vary temperature=1,hot", "must be a number"},
      {"--vary dt=0.001,-1", "dt = -1"},
      {"--vary species.pluss.charge=1,2", "did you mean 'plus'"},
      {"--vary temperature=1:2", "FIRST:LAST:COUNT"},
      {"--vary temperature=0:2:3:log", "zero"},
      {"--vary temperature=1,,2", "missing"},
      {"--vary temperature=1,1.0", "twice"},
      {"--vary count=100,200", "also given by --set"},
      {"--vary seed=1,2", "--replicates"},
      {"--vary dt=0.001:0.002:9999 --replicates 9999", "at most"}};
  for (const auto& one : cases) {
    INFO(one.first);
    const Outcome outcome = folder.run(kSweep + one.first + " --out s");
    CHECK(outcome.code == 2);
    CHECK_CONTAINS(outcome.err, one.second);
    CHECK(!std::filesystem::exists(folder / "s"));
  }
}

TEST_CASE("a sweep grows by replicates, and keeps another out of its folder") {
  const ScratchFolder folder;
  folder.must(kGrid + "--steps 2 --out s");
  const std::string before = read_file(folder / "s/results.csv");
  CHECK_CONTAINS(folder.run(kGrid + "--steps 3 --out s").err, "holds another sweep");
  CHECK_CONTAINS(folder.run(kGrid + "--steps 2 --replicates 2 --out s").err,
                 "6 of 12 runs are done");
  CHECK(read_file(folder / "s/results.csv").starts_with(before));
  CHECK_CONTAINS(folder.must(kSweep + "--steps 3 --out s --force; ls s/runs"), "cpu\n0000\n");
  folder.must("mkdir -p mine/runs/kept");
  CHECK(folder.run(kSweep + "--out mine --force").code == 2);
  CHECK(std::filesystem::exists(folder / "mine/runs/kept"));
  CHECK(folder.run(kSweep + "--steps 1 --out s/runs/0000").code == 2);
  CHECK_CONTAINS(folder.run("biotope run plasma --set count=216 --out s").err, "holds a sweep");
}

TEST_CASE("a sweep may replace the one whose run it starts from") {
  const ScratchFolder folder;
  folder.must(kSweep + "--steps 3 --out s");
  folder.must("biotope sweep s/runs/0000 --backend cpu --steps 4 --out s --force");
  CHECK(CsvTable(folder / "s/results.csv").texts("step") == Texts{"7"});
}

TEST_CASE("results.csv shows runs that end together, while another goes on") {
  const ScratchFolder folder;
  folder.must(kSweep +
              "--vary steps=0,1,2,1000000000 --jobs 4 --threads 1 --out s &\n"
              "for _ in $(seq 1000); do [[ $(grep -sc ,ok, s/results.csv) == 3 ]] && break\n"
              "sleep 0.01; done; cp s/results.csv seen.csv; kill $!; wait");
  CHECK(CsvTable(folder / "seen.csv").texts("status") == Texts{"ok", "ok", "ok", "pending"});
}

TEST_CASE("MPI ranks share a sweep, with the same results") {
  const ScratchFolder folder;
  const bool built = std::filesystem::exists(own_program().parent_path() / "biotope-mpi.so");
  if (skipped(!built || !folder.has_program("mpirun"), "there is no MPI")) return;
  // Open MPI does not free all that it allocates.
  const std::string launch =
      "ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe --mca btl self,vader "
      "--mca pml ob1 -n ";
  const std::string sweep = kGrid + "--replicates 2 --steps 20 ";
  folder.must(sweep + "--out alone");
  // Each rank is given a thread count of its own, by which its runs can be told apart.
  folder.must(launch + "3 bash -c '" + sweep + "--out s --threads $((OMPI_COMM_WORLD_RANK + 1))'");
  CHECK(read_file(folder / "s/results.csv") == read_file(folder / "alone/results.csv"));
  CHECK(folder.must("grep -h '\"device\"' s/runs/*/result.json | sort -u | wc -l") == "3\n");

  const Outcome refused = folder.run(launch + "2 " + kSweep + "--vary temprature=1 --out t");
  CHECK(refused.code == 2);
  CHECK(refused.err.find("unknown key") == refused.err.rfind("unknown key"));
  CHECK_CONTAINS(refused.err, "unknown key");
}

TEST_CASE("confidence intervals follow the table of Student's t") {
  for (const auto& [count, t] :
       {std::pair{2, 12.7062}, {3, 4.3027}, {4, 3.1824}, {11, 2.2281}, {121, 1.9799}}) {
    // One sample of `count` among zeros has a mean and a standard error of 1.
    std::vector<double> samples(count);
    samples[0] = count;
    CHECK(plot::estimate(samples).mean == 1);
    CHECK(std::abs(plot::estimate(samples).margin - t) < 1e-4);
  }
}

TEST_CASE("a sweep's figure shows the means of results.csv") {
  const ScratchFolder folder;
  folder.must(kSweep + "--vary temperature=0.01,0.1,1 --replicates 2 --steps 8 --out s");
  const auto energy = CsvTable(folder / "s/results.csv").numbers("total_energy");
  const plot::Figure figure =
      plot::figure_of_sweep(folder / "s", *read_manifest(folder / "s"), {"total_energy"});
  REQUIRE(figure.panels.size() == 2);
  CHECK(figure.panels[1].log_x);
  for (size_t i = 0; i < 3; ++i) {
    for (const plot::Point point : {figure.panels[0].series.at(i).points.back(),
                                    figure.panels[1].series.at(0).points.at(i)}) {
      CHECK(point.y == doctest::Approx((energy[i] + energy[i + 3]) / 2));
      CHECK(point.high - point.low ==
            doctest::Approx(12.7062 * std::abs(energy[i] - energy[i + 3])));
    }
  }
}

TEST_CASE("a sweep's legend is short, and tells every combination apart") {
  const ScratchFolder folder;
  folder.must(kSweep +
              "--vary temperature=0.1:1:3:log --vary dt=0.00100001,0.00100002 --steps 0 --out s");
  const std::vector<plot::Series> series =
      plot::figure_of_sweep(folder / "s", *read_manifest(folder / "s"), {"pairs"}).panels[0].series;
  REQUIRE(series.size() == 6);
  CHECK(series[2].name == "0.3162, 0.00100001");
  CHECK(series[3].name == "0.3162, 0.00100002");
  CHECK(series[2].colour.green == series[3].colour.green);
  CHECK(series[2].colour.green != series[4].colour.green);
  CHECK(series[2].dashes != series[3].dashes);
}

TEST_CASE("odd names and paths stay plain text in tables and figures") {
  CHECK(csv_field("=1+1") == "'=1+1");
  CHECK(csv_field("-2.5") == "-2.5");
  const ScratchFolder folder;
  if (skipped(!folder.has_program("gnuplot"), "there is no gnuplot")) return;
  const std::string odd = "=`touch ran` 'é' <b>&%s@x^2,\\";
  write_file(folder / "vary", "summary=plain," + quoted_text(odd));
  const std::string out = " \"l'été \\\"d\\\" 1\"";
  folder.must(kSweep + "--vary \"$(cat vary)\" --steps 2 --out" + out);
  CHECK(CsvTable(folder / "l'été \"d\" 1/results.csv").texts("summary")[1] == odd);
  const std::string plot = "biotope plot --metric pairs" + out;
  folder.must(plot + " && " + plot + " --to 'a b.svg' && " + plot + " --to é.pdf");
  CHECK(read_file(folder / "l'été \"d\" 1/figure.png").starts_with("\x89PNG"));
  CHECK(read_file(folder / "é.pdf").starts_with("%PDF"));
  CHECK_CONTAINS(read_file(folder / "a b.svg"), "=`touch ran` 'é' &lt;b>&amp;%s@x^2,\\");
  CHECK(!std::filesystem::exists(folder / "ran"));
}

TEST_CASE("plot --follow keeps up with a run, and ends with it") {
  const ScratchFolder folder;
  const std::string plot = "biotope plot r --metric temperature ";
  folder.must(plot +
              "--follow --to live.gp & follower=$!\n"
              "biotope run plasma --backend cpu --threads 1 --set count=216 --steps 1e9 --out r &\n"
              "for _ in $(seq 2000); do [[ -e live.gp ]] && break; sleep 0.01; done\n"
              "cp live.gp early.gp; sleep 0.1; kill $!; wait $!; wait $follower");
  folder.must(plot + "--to last.gp");
  CHECK(read_file(folder / "live.gp") == read_file(folder / "last.gp"));
  CHECK(read_file(folder / "early.gp") != read_file(folder / "last.gp"));

  const std::pair<std::string, std::string> cases[] = {
      {"biotope plot r --metric temprature", "did you mean 'temperature'"},
      {"biotope plot nowhere", "holds no results"},
      {plot + "--to a.jpg", ".svg"},
      {"PATH=$1 " + plot, "install"},
      {"sed -i '2s/,/,,/' r/stats.csv; " + plot, "stats.csv:2"}};
  for (const auto& one : cases) {
    const Outcome outcome = folder.run(one.first);
    CHECK_MESSAGE(outcome.code == 2, one.first);
    CHECK_CONTAINS(outcome.err, one.second);
  }
}

TEST_CASE("a sweep over two hosts goes on after a rank is killed") {
  const ScratchFolder folder;
  const std::string apart = "unshare --user --map-root-user --net ";
  const bool possible =
      folder.has_program("mpirun") &&
      folder.run(apart + "ip link add near type veth peer name far").code == 0 &&
      folder.run("test -e \"$(dirname \"$(command -v biotope)\")/biotope-mpi.so\"").code == 0;
  if (skipped(!possible, "it needs MPI and network namespaces")) return;
  folder.must("timeout 100 " + apart + "'" BIOTOPE_SOURCE_DIR "/tests/host/app/two_hosts'");
}

}  // namespace
}  // namespace biotope::test
