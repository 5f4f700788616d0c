// Running out of memory is a clear error, and loses nothing that was saved.
#include <nlohmann/json.hpp>

#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

/// Dust that attracts itself, so that its lists grow step by step.
constexpr const char* kCollapse = R"(
world = "particles"
count = 4000
layout = "ball"
boundary = "open"
integrator = "verlet"
temperature = 0
coulomb_constant = -40
min_distance = 1
dt = 0.02
[species.dust]
charge = 1
diameter = 0
)";

/// A real GPU cannot be given less memory without starving whatever else runs on it.
bool can_limit(const Backend& backend) {
#ifdef __SANITIZE_ADDRESS__
  if (skipped(true, "the sanitizer needs all the address space")) return false;
#endif
  return !skipped(backend == "cuda" && !emulated(backend), "only an emulated GPU can be shrunk");
}

/// `biotope run`, on a device with little memory.
std::string cramped_run(const Backend& backend) {
  return backend == "cuda" ? "SOFTGPU_MEMORY_MB=8 biotope run --backend cuda "
                           : "ulimit -v 150000; biotope run --backend cpu --threads 1 ";
}

TEST_CASE("more threads than there is room for are refused, or run") {
#ifdef __SANITIZE_ADDRESS__
  if (skipped(true, "the sanitizer reserves terabytes")) return;
#endif
  const ScratchFolder folder;
  const std::string run =
      "biotope run plasma --backend cpu --set count=5000 --steps 20 --threads 64";
  CHECK(folder.run("ulimit -v 1000000; " + run).code == 0);
  const Outcome cramped = folder.run("ulimit -v 200000; " + run);
  CHECK(cramped.code == 2);
  CHECK_CONTAINS(cramped.err, "lower --threads");
}

/// The checkpoint that `failure` left must be that of a run with all the memory it wants.
void check_intact(const ScratchFolder& folder, const Outcome& failure, const std::string& run) {
  CHECK(failure.code == 1);
  CHECK_CONTAINS(failure.err, "out of memory");
  const auto saved = nlohmann::json::parse(folder.must("biotope run r --steps 0 --json"));
  REQUIRE(saved["step"] > 0);
  const std::string step = saved["step"].dump();
  CHECK_CONTAINS(failure.err, "the last good checkpoint is 'r/state.ckpt', at step " + step);
  const std::string whole = folder.must("biotope run --json --steps " + step + run);
  CHECK(nlohmann::json::parse(whole)["digest"] == saved["digest"]);
}

TEST_ON_BOTH("a scene that is too large for the memory is refused with its need and the room") {
  if (!can_limit(backend)) return;
  const ScratchFolder folder;
  for (const char* scene : {"plasma --set count=2e6", "membrane --set count=2e6",
                            "foragers --set count=1e6", "ocean --set count=1e6",
                            "jar --set width=4096 --set height=4096", "machines --set count=1e6"}) {
    const Outcome outcome = folder.run(cramped_run(backend) + scene + " --out r");
    CHECK_MESSAGE(outcome.code == 2, std::string(scene));
    CHECK_CONTAINS(outcome.err, "need about");
    CHECK(!std::filesystem::exists(folder / "r"));
  }
}

TEST_ON_CUDA("a checkpoint that is too large for the device is left as it was") {
  if (!can_limit(backend)) return;
  const ScratchFolder folder;
  for (const std::string scene :
       {"plasma --set count=40000", "foragers --set count=40000", "ocean --set count=40000",
        "jar --set width=1024 --set height=512", "machines --set count=20000"}) {
    folder.must("rm -rf r; biotope run --backend cpu --steps 0 --out r " + scene);
    const std::string before = read_file(folder / "r/state.ckpt");
    const Outcome outcome = folder.run(cramped_run(backend) + "r --steps 1 --out r");
    CHECK_MESSAGE(outcome.code == 1, scene);
    CHECK_CONTAINS(outcome.err, "out of memory");
    CHECK((read_file(folder / "r/state.ckpt") == before));
  }
}

TEST_ON_BOTH("a longer reach than the memory allows ends the run, with its checkpoint intact") {
  if (!can_limit(backend)) return;
  const ScratchFolder folder;
  const std::string run =
      " plasma --set integrator=verlet --set schedule.far.key=range --set schedule.far.at=5 " +
      std::string(backend == "cuda" ? "--set count=4000 --set schedule.far.to=9.9"
                                    : "--set count=64000 --set schedule.far.to=25");
  const Outcome failure = folder.run(cramped_run(backend) + "--checkpoint-every 2 --out r" + run);
  check_intact(folder, failure, run + " --backend " + backend);
}

TEST_ON_CUDA("lists that outgrow the device in mid-batch end the run, with its checkpoint intact") {
  if (!can_limit(backend)) return;
  const ScratchFolder folder;
  write_file(folder / "collapse.toml", kCollapse);
  const Outcome failure =
      folder.run(cramped_run(backend) + "collapse.toml --steps 99 --checkpoint-every 8 --out r");
  check_intact(folder, failure, " collapse.toml --backend cuda");
}

}  // namespace
}  // namespace biotope::test
