// The program as a user meets it: commands, exit codes, messages and the files that it leaves.
#include <nlohmann/json.hpp>

#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

using nlohmann::json;

const std::string kRun = "biotope run --backend cpu ";
const std::string kSmall = kRun + "plasma --set count=216 ";

/// Waits for the run that was last put in the background to log past step 200.
const std::string kAwait =
    "for _ in $(seq 2000); do grep -qs '^2..,' r/stats.csv && break; sleep 0.01; done; ";

void check_same_output(const ScratchFolder& folder) {
  for (const char* name : {"stats.csv", "dump.xyz"}) {
    CHECK_MESSAGE((read_file(folder / "r" / name) == read_file(folder / "whole" / name)), name);
  }
}

TEST_ON_BOTH("run --json reports the run, and its saved scene repeats it") {
  const ScratchFolder folder;
  const std::string options = " --json --steps 12 --backend " + backend;
  const json report = json::parse(folder.must(
      "biotope run plasma --set count=216 --seed 18446744073709551615 --out r" + options));
  CHECK(report["world"] == "particles");
  CHECK(report["backend"] == backend);
  CHECK(report["seed"] == UINT64_MAX);
  CHECK(report["step"] == 12);
  CHECK(report["seconds"] > 0);
  CHECK(report["metrics"]["particles"] == 216);
  CHECK(json::parse(folder.must("biotope run r/scene.toml" + options))["digest"] ==
        report["digest"]);
  CHECK(json::parse(folder.must("biotope run r/scene.toml --seed 2" + options))["digest"] !=
        report["digest"]);
}

TEST_CASE("every built-in scene is listed and has its world's parameters") {
  const ScratchFolder folder;
  const json scenes = json::parse(folder.must("biotope scenes --json"));
  CHECK(scenes.size() >= 5);
  for (const json& scene : scenes) {
    CHECK(scene["summary"] != "");
    CHECK_CONTAINS(folder.must("biotope params " + scene["world"].get<std::string>()), "log_every");
  }
}

TEST_CASE("the command that a refusal suggests works, whatever the folder is called") {
  const ScratchFolder folder;
  const std::string run = kSmall + "--set steps=2 --out \"it's \\$a run\"";
  folder.must(run);
  const std::string message = folder.run(run + " --seed 2").err;
  const size_t first = message.find('`') + 1;
  CHECK_CONTAINS(folder.must(message.substr(first, message.rfind('`') - first) + " --json"),
                 "\"step\": 4");
}

TEST_CASE("a resumed run leaves the files of one that never stopped") {
  const ScratchFolder folder;
  const std::string logging = "--log-every 4 --dump-every 6 ";
  folder.must(kSmall + logging + "--steps 40 --out whole");
  folder.must(kSmall + logging + "--steps 17 --out r");
  folder.must(kRun + "r/state.ckpt --until 40 --out r --threads 1");
  check_same_output(folder);
}

TEST_CASE("a signal saves the run, and a kill leaves a checkpoint to go on from") {
  for (const auto& [signal, code] :
       {std::pair{"INT", 130}, {"TERM", 143}, {"HUP", 129}, {"KILL", 137}}) {
    const ScratchFolder folder;
    const std::string run = kSmall + "--log-every 10 --dump-every 50 --checkpoint-every 30 ";
    const Outcome stopped =
        folder.run("set -m; env --default-signal " + run + "--steps 1e9 --out r & " + kAwait +
                   "kill -" + signal + " $!; wait $!");
    CHECK(stopped.code == code);
    if (code != 137) CHECK_CONTAINS(stopped.err, "continue with `biotope run r/state.ckpt");
    const json resumed = json::parse(folder.must(kRun + "r/state.ckpt --steps 75 --out r --json"));
    folder.must(run + "--out whole --steps " + resumed["step"].dump());
    check_same_output(folder);
  }
}

TEST_CASE("under nohup a run outlives its terminal") {
  const ScratchFolder folder;
  const Outcome stopped = folder.run("nohup " + kSmall + "--steps 1e9 --out r & " + kAwait +
                                     "kill -HUP $!; sleep 0.6; kill -TERM $!; wait $!");
  CHECK(stopped.code == 143);
}

TEST_CASE("a full disk fails the run and leaves earlier output whole") {
  const ScratchFolder folder;
  folder.must(kSmall + "--steps 5 --out r");
  const std::string before = read_file(folder / "r/state.ckpt");
  const Outcome outcome = folder.run("ulimit -f 4; " + kRun + "r/state.ckpt --steps 5 --out r");
  CHECK(outcome.code == 1);
  CHECK_CONTAINS(outcome.err, "state.ckpt");
  CHECK((read_file(folder / "r/state.ckpt") == before));
  CHECK(folder.must("ls r") == "scene.toml\nstate.ckpt\nstats.csv\n");
}

TEST_CASE("bad input exits with 2 and names its cause") {
  const ScratchFolder folder;
  folder.must(kSmall + "--steps 1 --out r");
  const std::string good = read_file(folder / "r/state.ckpt");
  std::string changed = good;
  changed[good.size() / 2] ^= 1;
  write_file(folder / "changed.ckpt", changed);
  write_file(folder / "short.ckpt", good.substr(0, good.size() - 9));
  std::string newer = good;
  newer[8] = 99;
  write_file(folder / "newer.ckpt", newer);
  write_file(folder / "typo.toml", "world = 'particles'\n\ntemprature = 2\n");
  write_file(folder / "broken.toml", "world = 'particles'\ncount = = 2\n");

  const std::pair<std::string, std::string> cases[] = {
      {kRun + "plasm", "did you mean 'plasma'"},
      {kRun + "typo.toml", "typo.toml:3"},
      {kRun + "typo.toml", "did you mean 'temperature'"},
      {kRun + "broken.toml", "broken.toml:2"},
      {kRun + "absent.toml", "absent.toml"},
      {kSmall + "--stepz 3", "did you mean '--steps'"},
      {kSmall + "--steps -1", "--steps must be a whole number"},
      {kSmall + "--set dt=-1", "dt"},
      {kSmall + "--set dt=nan", "finite"},
      {kSmall + "--set integrator=euler", "verlet"},
      {kSmall + "--set species.pluss.charge=2", "did you mean 'plus'"},
      {kSmall + "--set range=9", "twice the longest reach"},
      {kSmall + "--set count=900000000000", "900000000000 particles need"},
      {kSmall + "--out r", "holds another run"},
      {kSmall + "--out ''", "--out is empty"},
      {kSmall + "--from ''", "--from is empty"},
      {kRun + "r/state.ckpt --set count=9", "mid-run"},
      {kRun + "changed.ckpt", "damaged"},
      {kRun + "short.ckpt", "damaged"},
      {kRun + "newer.ckpt", "format version 99"},
      {"CUDA_VISIBLE_DEVICES= biotope run plasma --backend cuda", "CUDA"},
      {"biotope export r/state.ckpt --to out.pdf", ".xyz"},
      {"biotope export r --table particles --to out.xyz", "must end in .csv"},
      {"biotope plasma --backend cpu", "`biotope view plasma --backend cpu`"},
      {"biotope params partcles", "did you mean 'particles'"}};
  for (const auto& one : cases) {
    INFO(one.first);
    const Outcome outcome = folder.run(one.first);
    CHECK(outcome.code == 2);
    CHECK_CONTAINS(outcome.err, one.second);
  }
  CHECK((read_file(folder / "r/state.ckpt") == good));
}

TEST_CASE("a scene file gives the same run however it was saved, in any locale") {
  const ScratchFolder folder;
  write_file(folder / "plain.toml", "world = 'particles'\ncount = 216\ndt = 0.0025\n");
  write_file(folder / "windows.toml",
             "\xEF\xBB\xBFworld\t=\t'particles'\r\ncount = 216\r\ndt = 0.0025");
  folder.must(kRun + "plain.toml --steps 5 --dump-every 5 --out whole");
  folder.must("LC_ALL=de_DE.UTF-8 " + kRun + "windows.toml --steps 5 --dump-every 5 --out r");
  check_same_output(folder);
}

TEST_ON_BOTH("no particles, and one, run, save and export") {
  const ScratchFolder folder;
  for (const std::string count : {"0", "1"}) {
    const std::string options = " --steps 40 --force --out r --backend " + backend;
    folder.must("biotope run plasma --set count=" + count + options);
    folder.must("biotope run r/state.ckpt" + options);
    CHECK(folder.must("biotope export r/state.ckpt --to r.xyz; head -n 1 r.xyz") == count + '\n');
    CHECK(read_file(folder / "r/stats.csv").find("nan") == std::string::npos);
  }
}

}  // namespace
}  // namespace biotope::test
