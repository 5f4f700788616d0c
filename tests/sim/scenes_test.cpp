#include <cmath>

#include "bench/soak.hpp"
#include "host/io/scene_file.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

TEST_ON_BOTH("every scene steps at a small size, with finite metrics") {
  for (const std::string& name : built_in_scene_names()) {
    INFO(name);
    const Trial trial(backend, set_up(name, bench::shrunk(name, 600)));
    const std::string before = trial.digest();
    trial->advance(6);
    CHECK(trial.digest() != before);
    for (const Metric& metric : trial->measure()) {
      CHECK_MESSAGE(std::isfinite(metric.number()), metric.name);
    }
  }
}

// The most violent collision of a start grows with the count, so a small size can hide it.
TEST_CASE("salt starts gently at its own size, and at one that leaves sites empty") {
  for (const Changes& changes : {Changes{}, Changes{"count=7000"}}) {
    const Trial trial("cpu", set_up("salt", changes));
    trial->advance(40);
    CHECK(trial.metric("temperature") < 4000);
  }
}

TEST_CASE("a soak finds flat memory in every world") {
#ifdef __SANITIZE_ADDRESS__
  if (skipped(true, "the sanitizer's allocator keeps no totals")) return;
#endif
  const bench::Bench bench({.backend = "cpu", .threads = 1});
  for (const char* name : {"plasma", "soup", "foragers", "pond", "jar", "machines"}) {
    CHECK_MESSAGE(bench::soak(bench.start(name, bench::shrunk(name, 500)), 1000) < 1.1,
                  std::string(name));
  }
}

}  // namespace
}  // namespace biotope::test
