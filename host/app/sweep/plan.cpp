#include "host/app/sweep/plan.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/sweep/axis.hpp"
#include "host/io/digest.hpp"
#include "sim/config/run_settings.hpp"

namespace biotope::sweep {
namespace {

constexpr double kMostRuns = 1e6;

std::vector<Axis> axes_of(const SweepArguments& options) {
  std::vector<Axis> axes;
  auto runs = static_cast<double>(options.replicates);
  for (const std::string& text : options.vary) {
    Axis axis = parse_axis(text);
    const auto fixed = options.source.changes.find(axis.key);
    const bool twice = std::ranges::find(axes, axis.key, &Axis::key) != axes.end();
    if (twice || fixed != options.source.changes.end()) {
      throw InputError(fmt::format("--vary: {} is also given by {}; give it once", axis.key,
                                   twice ? "another --vary" : fixed->second.origin));
    }
    runs *= static_cast<double>(axis.values.size());
    axes.push_back(std::move(axis));
  }
  if (runs > kMostRuns) {
    throw InputError(
        fmt::format("that is {:.0f} runs, and a sweep takes at most {:.0f}", runs, kMostRuns));
  }
  return axes;
}

/// The last axis changes fastest.
std::vector<SettingMap> cross(const SettingMap& fixed, const std::vector<Axis>& axes) {
  std::vector<SettingMap> all{fixed};
  for (const Axis& axis : axes) {
    std::vector<SettingMap> longer;
    for (const SettingMap& changes : all) {
      for (const Value& value : axis.values) {
        longer.emplace_back(changes)[axis.key] = {value, "--vary"};
      }
    }
    all = std::move(longer);
  }
  return all;
}

}  // namespace

uint64_t Plan::seed_of(size_t run) const {
  // Sweeps with neighbouring seeds share no run, and a spreadsheet keeps all 14 digits.
  return ((seed + 1) * 0x9E3779B97F4A7C15 >> 18) + run;
}

Plan make_plan(const SweepArguments& options) {
  const std::vector<Axis> axes = axes_of(options);
  Plan plan{.origin = open_origin(options.source.name), .replicates = options.replicates};
  const Snapshot& start = plan.origin.start;
  plan.seed = options.source.seed.value_or(start.scene.seed);
  for (const Axis& axis : axes) plan.keys.push_back(axis.key);

  std::string decisive =
      fmt::format("{} {} {}", plan.seed, digest(start), fmt::join(plan.keys, " "));
  if (!plan.origin.checkpoint.empty()) decisive += digest(read_file(plan.origin.checkpoint));
  std::set<std::vector<Value>> seen;
  for (SettingMap& changes : cross(options.source.changes, axes)) {
    const Scene scene = planned_scene(plan.origin, changes);
    decisive +=
        plan.inputs.identify(plan.origin.checkpoint.empty() ? start.scene : Scene{}, changes);
    Combination& combination = plan.combinations.emplace_back();
    for (const std::string& key : plan.keys) {
      combination.values.push_back(scene.settings.at(key).value);
    }
    if (!seen.insert(combination.values).second) {
      throw InputError("--vary: a value is given twice; use --replicates to repeat runs");
    }
    combination.changes = std::move(changes);
    combination.last_step = start.clock.step + read_settings<RunSettings>(scene).steps;
  }
  plan.id = digest(decisive);
  return plan;
}

}  // namespace biotope::sweep
