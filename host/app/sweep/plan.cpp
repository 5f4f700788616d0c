#include "host/app/sweep/plan.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/sweep/axis.hpp"
#include "host/io/digest.hpp"
#include "sim/config/run_settings.hpp"
#include "sim/engine/registry.hpp"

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

void number_runs(Plan& plan) {
  const SweepSize whole{plan.combinations.size(), plan.replicates};
  if (plan.sizes.empty() || plan.sizes.back() != whole) plan.sizes.push_back(whole);
  plan.order.clear();
  SweepSize before;
  for (const SweepSize& size : plan.sizes) {
    for (size_t replicate = 0; replicate < size.replicates; ++replicate) {
      const size_t first = replicate < before.replicates ? before.combinations : 0;
      for (size_t nth = first; nth < size.combinations; ++nth)
        plan.order.push_back({nth, replicate});
    }
    before = size;
  }
}

}  // namespace

bool Plan::extend(const SweepManifest& earlier) {
  if (earlier.sizes.empty()) return earlier.id == id && earlier.replicates <= replicates;
  std::map<std::string, size_t> places;
  for (const std::string& known : earlier.combinations) places.emplace(known, places.size());
  const auto place_of = [&](const Combination& one) {
    return places.contains(one.id) ? places.at(one.id) : places.size();
  };
  const auto is_known = [&](const Combination& one) { return places.contains(one.id); };
  const bool only_grew = std::ranges::is_sorted(earlier.sizes, {}, &SweepSize::combinations) &&
                         std::ranges::is_sorted(earlier.sizes, {}, &SweepSize::replicates);
  if (!only_grew || earlier.sizes.back().combinations != places.size() ||
      earlier.sizes.back().replicates > replicates ||
      std::cmp_not_equal(std::ranges::count_if(combinations, is_known), places.size()))
    return false;
  std::ranges::stable_sort(combinations, {}, place_of);
  sizes = earlier.sizes;
  number_runs(*this);
  return true;
}

SweepManifest Plan::manifest(const std::string& backend) const {
  SweepManifest written{
      .id = id, .backend = backend, .varied = keys, .replicates = replicates, .sizes = sizes};
  for (const Combination& one : combinations) written.combinations.push_back(one.id);
  return written;
}

uint64_t Plan::seed_of(size_t run) const {
  // Sweeps with neighbouring seeds share no run, and a spreadsheet keeps all 14 digits.
  return ((seed + 1) * 0x9E3779B97F4A7C15 >> 18) + (paired ? replicate_of(run) : run);
}

Plan make_plan(const SweepArguments& options) {
  const std::vector<Axis> axes = axes_of(options);
  Plan plan{.origin = open_origin(options.source.name),
            .replicates = options.replicates,
            .paired = options.paired,
            .phylogeny = options.phylogeny};
  const Snapshot& start = plan.origin.start;
  plan.seed = options.source.seed.value_or(start.scene.seed);
  for (const Axis& axis : axes) plan.keys.push_back(axis.key);

  std::string decisive =
      fmt::format("{} {} {}", plan.seed, digest(start), fmt::join(plan.keys, " "));
  if (!plan.origin.checkpoint.empty()) decisive += digest(read_file(plan.origin.checkpoint));
  if (plan.paired) decisive += " paired";
  if (plan.phylogeny) decisive += " phylogeny";
  if (plan.phylogeny && !world_type(start.scene.world).records_agents) {
    throw InputError(
        fmt::format("nothing is born in the {} world, so it has no phylogeny", start.scene.world));
  }
  const std::string common = decisive;
  std::set<std::vector<Value>> seen;
  for (SettingMap& changes : cross(options.source.changes, axes)) {
    const Scene scene = planned_scene(plan.origin, changes);
    const std::string own =
        plan.inputs.identify(plan.origin.checkpoint.empty() ? start.scene : Scene{}, changes);
    decisive += own;
    Combination& combination = plan.combinations.emplace_back();
    combination.id = digest(common + own);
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
  number_runs(plan);
  return plan;
}

}  // namespace biotope::sweep
