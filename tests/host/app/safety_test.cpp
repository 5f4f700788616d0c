// No command loses a run, or passes off a wrong one.
#include <thread>

#include <fmt/format.h>

#include "host/app/advance.hpp"
#include "host/io/csv_table.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

const std::string kOnCpu = "biotope run --backend cpu ";
const std::string kPlasma = kOnCpu + "plasma --set count=216 ";

std::string digest_of(const ScratchFolder& folder, const std::string& arguments) {
  return folder.must(kOnCpu + arguments + " | grep ^digest");
}

/// It must exit with 2, and leave every file as it was.
void check_refused(const ScratchFolder& folder, const std::string& command,
                   const std::string& complaint) {
  const std::string listing = "find . -type f -exec md5sum {} + | sort";
  const std::string before = folder.must(listing);
  const Outcome outcome = folder.run(command);
  CHECK_MESSAGE(outcome.code == 2, command);
  CHECK_CONTAINS(outcome.err, complaint);
  CHECK(folder.must(listing) == before);
}

TEST_CASE("a run that runs away fails, keeps its last good checkpoint, and is failed by a sweep") {
  const ScratchFolder folder;
  const std::string unstable = "membrane --set count=900 --set dt=0.02 --steps 1000 ";
  const Outcome outcome = folder.run(kOnCpu + unstable + "--checkpoint-every 10 --out r");
  CHECK(outcome.code == 1);
  CHECK_CONTAINS(outcome.err, "dt = 0.02 is too long");
  CHECK_CONTAINS(outcome.err, "the last good checkpoint is 'r/state.ckpt'");
  CHECK(std::stod(folder.must(kOnCpu + "r --steps 0 | awk '/^temperature/ {print $2}'")) < 12);
  CHECK(folder.run(kOnCpu + unstable + "--set detect_runaway=false").code == 0);
  CHECK(folder.run("biotope sweep --backend cpu " + unstable + "--out s").code == 1);
  CHECK(CsvTable(folder / "s/results.csv").texts("status") == std::vector<std::string>{"failed"});
}

TEST_CASE("a run's scene.toml repeats it, however it was resumed, changed and forked") {
  const ScratchFolder folder;
  folder.must(kPlasma + "--steps 30 --out a");
  CHECK(digest_of(folder, "a/scene.toml") == digest_of(folder, "a --steps 0"));
  for (const char* change :
       {"--set dt=0.002 --out a", "--set thermostat=langevin --log-every 3 --out a",
        "--seed 5 --out b"}) {
    folder.must(kOnCpu + "a --steps 20 " + change);
  }
  folder.must(kOnCpu +
              "b --steps 20 --set schedule.s.key=friction --set schedule.s.at=90 --set "
              "schedule.s.until=99 --set schedule.s.to=9 --out c");
  for (const std::string name : {"a", "b", "c"}) {
    CHECK(digest_of(folder, name + "/scene.toml") == digest_of(folder, name + " --steps 0"));
  }
}

TEST_CASE("a file that a run read is part of its identity") {
  const ScratchFolder folder;
  const std::string sweep =
      "biotope sweep plasma --backend cpu --from in.xyz --steps 5 --out s --replicates ";
  folder.must(kPlasma + "--steps 1 --out a && biotope export a --to in.xyz && " + sweep + "1");
  folder.must(kOnCpu + "plasma --from in.xyz --steps 1 --out r && " + kOnCpu +
              "a --steps 9 --out a && cp in.xyz old.xyz && biotope export a --to in.xyz");
  check_refused(folder, sweep + "2", "holds another sweep");
  CHECK_CONTAINS(folder.run(kOnCpu + "r/scene.toml").err,
                 "is not the file that this scene was written with");
  CHECK(digest_of(folder, "s/runs/0000/scene.toml") == digest_of(folder, "s/runs/0000 --steps 0"));
  folder.must("mv old.xyz in.xyz && " + sweep + "2");
  check_refused(folder, "biotope sweep plasma --backend cpu --from s/runs/0000 --out s --force",
                "that --force would delete");
}

TEST_CASE("a sweep that version 0.1 began goes on, if it is the same sweep") {
  const ScratchFolder folder;
  const std::string sweep = "biotope sweep jar --backend cpu --steps 5 --out s ";
  folder.must(sweep + "--vary width=20,30");
  write_file(folder / "s/sweep.json",
             R"({"id": "0", "backend": "cpu", "varied": ["width"], "replicates": 1})");
  check_refused(folder, sweep + "--vary width=20,40", "holds another sweep");
  CHECK_CONTAINS(folder.run(sweep + "--vary width=20,30 --replicates 2").err,
                 "2 of 4 runs are done");
}

TEST_CASE("a count that molecules cannot make is refused, or told of") {
  const ScratchFolder folder;
  check_refused(folder, kOnCpu + "folding --set count=31", "makes no whole molecule");
  CHECK_CONTAINS(folder.run(kOnCpu + "membrane --set count=500 --steps 0").err,
                 "make 498 of the 500");
  CHECK_CONTAINS(folder.run(kPlasma + "--set species.plus.count=300 --steps 0").err,
                 "are cut short");
}

TEST_CASE("going back needs --force, and an abandoned history cannot be spliced in") {
  const ScratchFolder folder;
  folder.must(
      kPlasma +
      "--steps 10 --log-every 5 --checkpoint-every 10 --out w && cp w/state.ckpt early.ckpt");
  folder.must(kOnCpu +
              "w --until 50 --keep-checkpoints 9 --out w && cp w/state.ckpt abandoned.ckpt");
  check_refused(folder, kOnCpu + "early.ckpt --steps 10 --out w",
                "what this run did after step 10");
  folder.must(kOnCpu + "early.ckpt --steps 10 --set dt=0.001 --out w --force");
  CHECK(CsvTable(folder / "w/stats.csv").numbers("step") == Numbers{0, 5, 10, 15, 20});
  CHECK(folder.must("ls w/state-*") == "w/state-000000010.ckpt\n");
  check_refused(folder, kOnCpu + "abandoned.ckpt --steps 10 --out w", "holds another run");
  folder.must("echo >w/state.ckpt && " + kOnCpu + "w/state-000000010.ckpt --steps 5 --out w");
}

TEST_CASE("resuming keeps the rows and notes of a stats.csv that a spreadsheet saved again") {
  const ScratchFolder folder;
  folder.must(kPlasma + "--steps 20 --log-every 5 --out whole && " + kPlasma +
              "--steps 10 --log-every 5 --out part");
  for (const char* edit :
       {"sed 's/,/;/g; s/\\./,/g; s/$/\\r/'", "sed 's/[^,]*/\"&\"/g; 1s/.*/\\xEF\\xBB\\xBF\\U&/'",
        "tr , '\\t' | iconv -t utf-16",
        "sed '1s/^/My run\\n\\n/; 2s/$/\\n# melting\\nsee notes,,/; s/^5,/5.00E+00,/'",
        "sed '1s/^/remark,/; 2,$s/^/fine,/' | head -c -1"}) {
    INFO(edit);
    folder.must(fmt::format(
        "rm -rf r && cp -r part r && ({}) <part/stats.csv >r/stats.csv && {}r --until 20 --out r",
        edit, kOnCpu));
    for (const char* column : {"step", "kinetic_energy"}) {
      CHECK(CsvTable(folder / "r/stats.csv").numbers(column) ==
            CsvTable(folder / "whole/stats.csv").numbers(column));
    }
    CHECK((read_file(folder / "r/stats.csv").find("see notes") == std::string::npos) ==
          (std::string(edit).find("see notes") == std::string::npos));
  }
  folder.must("sed -i 1d part/stats.csv");
  check_refused(folder, kOnCpu + "part --out part", "has lost its header");
  folder.must("printf '1\\nmine\\nH 0 0 0\\n' >whole/dump.xyz");
  check_refused(folder, kOnCpu + "whole --out whole", "another program has changed");
}

TEST_CASE("no command replaces its own input, a hand-written scene or a run's files") {
  const ScratchFolder folder;
  folder.must(kPlasma + "--steps 2 --dump-every 1 --out d && ln -s d/stats.csv link.csv");
  check_refused(folder, kOnCpu + "plasma --from d/dump.xyz --out d --force", "this run reads");
  check_refused(folder, kOnCpu + "plasma --from d --out d --force", "this run reads");
  for (const std::string to : {"d/stats.csv", "link.csv", "d/dump.xyz"}) {
    check_refused(folder, "biotope export d --to " + to, "belongs to the run");
  }
  folder.must(
      "biotope export d --to d/last.csv && mkdir e && echo 'world = \"foragers\"' >e/scene.toml");
  check_refused(folder, kOnCpu + "e/scene.toml --out e --force", "was not written by a run");
  folder.must("sed -i '1i # my first run' d/scene.toml && " + kOnCpu + "d --steps 2 --out d");
  CHECK_CONTAINS(read_file(folder / "d/scene.toml"), "# my first run\n");
}

TEST_CASE("with stdout and stderr closed, no message lands in a file") {
  const ScratchFolder folder;
  folder.must(kOnCpu + "ocp --set count=64 --steps 4 --out open");
  CHECK(folder.run(kOnCpu + "ocp --set count=64 --steps 4 --out closed <&- >&- 2>&-").code == 1);
  folder.must("cmp open/stats.csv closed/stats.csv");
}

TEST_CASE("the program looks for no library in the current folder") {
  const std::string path =
      ScratchFolder().must("readelf -d \"$(command -v biotope)\" | grep -E 'R(UN)?PATH'");
  for (const char* empty : {"[:", "::", ":]", "[]"}) CHECK(path.find(empty) == std::string::npos);
}

TEST_CASE(
    "steps are taken few enough at once that Ctrl-C is heard, and at multiples of their number") {
  BatchSizer batches(0.2, 32);
  const auto quick = [](uint64_t) {};
  CHECK(batches.take(0, 1000, quick) == 1);
  CHECK(batches.take(1, 1000, quick) == 31);
  BatchSizer slow(0.01, 64);
  slow.take(0, 1000, [](uint64_t) { std::this_thread::sleep_for(std::chrono::milliseconds(130)); });
  CHECK(slow.take(0, 1000, quick) <= 16);
}

TEST_CASE("a long schedule runs in time that grows no faster than it") {
  const ScratchFolder folder;
  std::string scene = "world = 'particles'\ncount = 1\nsteps = 4000\n";
  for (int k = 0; k < 4000; ++k)
    scene += fmt::format("schedule.s{0} = {{ key = 'friction', at = {0}, to = {0} }}\n", k);
  write_file(folder / "long.toml", scene);
  // Time in proportion to the square would be many minutes.
  folder.must("timeout 60 " + kOnCpu + "long.toml --threads 1 --out r");
  CHECK_CONTAINS(read_file(folder / "r/scene.toml"), "[schedule.s3999]");
}

}  // namespace
}  // namespace biotope::test
