// Scenes with random valid parameters are refused, stop with a reason, or keep their world's laws.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/bench.hpp"
#include "biotope/error.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/random.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/text.hpp"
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
  Random random(seed, 0, std::hash<std::string>{}(name) >> 16, kBrushStream);
  for (int k = 0; k < 5; ++k) {
    const Parameter& parameter = keys[random.below(static_cast<uint32_t>(keys.size()))];
    const Value value =
        draw_value(parameter, resolved.scene().settings.at(parameter.key).value, random);
    scene.settings[parameter.key] = {value};
    changes += fmt::format(" --set {}={}", parameter.key, to_text(value));
  }
  return scene;
}

/// Whether a message names a key that was changed, or the size that such a key made too large or
/// small.
bool names_a_change(const std::string& message, const std::string& changes) {
  std::vector<std::string> names{"count", "density", "capacity", "enlarge the box", "of memory"};
  for (const std::string_view word : words_of(changes)) {
    const std::string_view key = word.substr(0, word.find('='));
    if (key != word) names.emplace_back(key.substr(key.rfind('.') + 1));
  }
  return std::ranges::any_of(
      names, [&](const std::string& name) { return message.find(name) != message.npos; });
}

void check_scene(const Backend& backend, const Scene& scene) {
  SetUp context{.room = 3e7};
  const Trial trial(backend, world_type(scene.world).set_up(resolve(scene).scene(), context));
  const auto books = bench::books_of(trial->snapshot(), trial->measure());
  trial->advance(5);
  const Trial resumed(backend, saved_and_read(trial->snapshot()));
  trial->advance(7);
  resumed->advance(7);
  CHECK(resumed.digest() == trial.digest());
  const Metrics metrics = trial->measure();
  CHECK((bench::books_of(trial->snapshot(), metrics) == books));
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
        CHECK_MESSAGE(names_a_change(refusal.what(), changes), name, changes, ": ",
                      std::string(refusal.what()));
      } catch (const RunError& stop) {
        CHECK_CONTAINS(stop.what(), "is too long for these forces");
      }
    }
  }
  CHECK(ran > 0.6 * tried);
}

TEST_CASE("the books show a state that no step could have made") {
  const auto tampered = [](const char* scene, const char* table, const char* column,
                           uint64_t steps) {
    const Trial trial("cpu", set_up(scene, bench::shrunk(scene, 200)));
    trial->advance(steps);
    Snapshot state = trial->snapshot();
    const auto books = bench::books_of(state, trial->measure());
    state.table(table).column(column).bytes.at(3) ^= std::byte{1};
    return bench::books_of(state, trial->measure()) != books;
  };
  CHECK(tampered("plasma", "particles", "charge", 1));
  CHECK(tampered("soup", "particles", "species", 1));
  CHECK(tampered("machines", "trials", "heading", 1));
}

TEST_CASE("a bound that another key decides is listed as that key") {
  for (const WorldType* world : world_types()) {
    const Parameters usual = resolve({std::string(world->name)});
    for (const Parameter& changed : usual.declared()) {
      if (!std::holds_alternative<int64_t>(changed.fallback) &&
          !std::holds_alternative<double>(changed.fallback))
        continue;
      const double doubled = 2 * parse_number<double>(to_text(changed.fallback)).value() + 1;
      std::vector<Parameter> others;
      input_error([&] {
        others = resolve({std::string(world->name), 1, {{changed.key, {doubled}}}}).declared();
      });
      for (const Parameter& other : others) {
        const auto before = std::ranges::find(usual.declared(), other.key, &Parameter::key);
        if (before == usual.declared().end()) continue;
        CHECK_MESSAGE((other.min == before->min || !other.min_follows.empty()), other.key);
        CHECK_MESSAGE((other.max == before->max || !other.max_follows.empty()), other.key);
      }
    }
  }
}

}  // namespace
}  // namespace biotope::test
