#include <cmath>

#include "host/io/scene_file.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

TEST_ON_BOTH("every scene steps at a small size, with finite metrics") {
  for (const std::string& name : built_in_scene_names()) {
    INFO(name);
    const bool on_grid = built_in_scene(name)->world == "ecosystem";
    const Trial trial(
        backend, set_up(name, on_grid ? Changes{"width=40", "height=30"}
                                      : Changes{name == "vesicle" ? "count=3000" : "count=600"}));
    const std::string before = trial.digest();
    trial->advance(6);
    CHECK(trial.digest() != before);
    for (const Metric& metric : trial->measure()) {
      CHECK_MESSAGE(std::isfinite(metric.number()), metric.name);
    }
  }
}

}  // namespace
}  // namespace biotope::test
