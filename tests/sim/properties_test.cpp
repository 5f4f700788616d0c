// Scenes with random valid parameters are refused, stop with a reason, or keep their world's laws.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/bench.hpp"
#include "host/io/scene_file.hpp"
#include "sim/core/error.hpp"
#include "sim/core/random.hpp"
#include "sim/worlds.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

/// Usually within a factor of 30 of its present value, and now and then at an end of its range.
double draw_number(const Parameter& parameter, double present, Random& random) {
  const uint32_t way = random.below(8);
  if (way == 0) return parameter.min;
  if (way == 1 && parameter.max <= 1e6) return parameter.max;
  const double drawn = (present == 0 ? 1 : present) * std::pow(30.0, random.uniform(-1, 1));
  return std::clamp(drawn, parameter.min, parameter.max);
}

Value draw_value(const Parameter& parameter, const Value& present, Random& random) {
  if (!parameter.choices.empty()) {
    return parameter.choices[random.below(static_cast<uint32_t>(parameter.choices.size()))];
  }
  if (const auto* flag = std::get_if<bool>(&present)) return !*flag;
  if (const auto* real = std::get_if<double>(&present))
    return draw_number(parameter, *real, random);
  if (const auto* whole = std::get_if<int64_t>(&present)) {
    return static_cast<int64_t>(
        std::round(draw_number(parameter, static_cast<double>(*whole), random)));
  }
  return present;
}

/// A small version of a built-in scene with a few keys changed, which `changes` lists.
Scene random_scene(const std::string& name, uint64_t seed, std::string& changes) {
  Scene scene = built_in_scene(name).value();
  scene.seed = seed;
  for (const std::string& change : bench::shrunk(name, 240)) {
    const auto [key, setting] = parse_assignment(change);
    scene.settings[key] = setting;
  }
  const Parameters resolved = resolve(scene);
  std::vector<Parameter> keys = resolved.declared();
  std::erase_if(keys, [](const Parameter& one) {
    return one.key.starts_with("look.") || one.key.starts_with("camera.");
  });
  Random random(seed, 0, std::hash<std::string>{}(name) >> 16, Purpose::kBrush);
  for (int k = 0; k < 5; ++k) {
    const Parameter& parameter = keys[random.below(static_cast<uint32_t>(keys.size()))];
    const Value value =
        draw_value(parameter, resolved.scene().settings.at(parameter.key).value, random);
    scene.settings[parameter.key] = {value};
    changes += fmt::format(" --set {}={}", parameter.key, to_text(value));
  }
  return scene;
}

void check_scene(const Backend& backend, const Scene& scene) {
  SetUp context{.room = 3e7};
  const Trial trial(backend, world_type(scene.world).set_up(resolve(scene).scene(), context));
  const double books = bench::books_of(scene.world, trial->measure());
  trial->advance(5);
  const Trial resumed(backend, saved_and_read(trial->snapshot()));
  trial->advance(7);
  resumed->advance(7);
  CHECK(resumed.digest() == trial.digest());
  const Metrics metrics = trial->measure();
  CHECK(bench::books_of(scene.world, metrics) == books);
  for (const Metric& metric : metrics) CHECK_MESSAGE(std::isfinite(metric.number()), metric.name);
}

TEST_ON_BOTH("scenes with random parameters keep their books, stay finite and resume") {
  double ran = 0;
  double tried = 0;
  for (const std::string& name : built_in_scene_names()) {
    for (uint64_t seed = 1; seed <= (emulated(backend) ? 1 : 8); ++seed, ++tried) {
      std::string changes;
      try {
        const Scene scene = random_scene(name, seed, changes);
        INFO(name, " --seed ", seed, changes);
        check_scene(backend, scene);
        ++ran;
      } catch (const InputError& refusal) {
        CHECK_MESSAGE(std::string(refusal.what()).size() > 20, name, changes);
      } catch (const RunError& stop) {
        CHECK_CONTAINS(stop.what(), "stopped being finite");
      }
    }
  }
  CHECK(ran > 0.6 * tried);
}

}  // namespace
}  // namespace biotope::test
