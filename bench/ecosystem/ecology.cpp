// Long runs that check what the ecosystem does, rather than how fast.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "bench/bench.hpp"
#include "bench/ecosystem/plain_jar.hpp"
#include "host/io/scene_file.hpp"

namespace biotope::bench {
namespace {

using Series = std::vector<double>;

constexpr int kSettled = 1000;
constexpr int kLength = 5000;
constexpr int kEvery = 5;

std::string with_seed(int seed) { return fmt::format("seed={}", seed); }

double mean(const Series& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double median(Series values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

/// The shift, in steps from `least` to `most`, by which `follower` best repeats `leader`.
double best_shift(const Series& leader, const Series& follower, int least, int most) {
  const double leader_mean = mean(leader);
  const double follower_mean = mean(follower);
  const int size = static_cast<int>(leader.size());
  std::pair best(-HUGE_VAL, 0);
  for (int shift = least / kEvery; shift <= most / kEvery; ++shift) {
    double sum = 0;
    for (int k = std::max(0, -shift); k < std::min(size, size - shift); ++k) {
      sum += (leader[k] - leader_mean) * (follower[k + shift] - follower_mean);
    }
    best = std::max(best, {sum, shift * kEvery});
  }
  return best.second;
}

bool all_alive(const Running& running) {
  return std::ranges::none_of(running->measure(), [](const Metric& metric) {
    return metric.name.ends_with("_count") && metric.number() == 0;
  });
}

/// Shares of the total mass, and the cycle, of each run that kept its rabbits.
struct Cycles {
  Series plants;
  Series rabbits;
  Series periods;
  Series lags;

  /// `advance(steps)` returns the plants' and the rabbits' shares.
  template <class Advance>
  void add_run(const Advance& advance) {
    advance(kSettled);
    Series plant;
    Series rabbit;
    for (int step = kSettled; step < kLength; step += kEvery) {
      const auto [plant_share, rabbit_share] = advance(kEvery);
      plant.push_back(plant_share);
      rabbit.push_back(rabbit_share);
    }
    if (rabbit.back() == 0) return;
    plants.push_back(100 * mean(plant));
    rabbits.push_back(100 * mean(rabbit));
    periods.push_back(best_shift(rabbit, rabbit, 100, 1000));
    lags.push_back(best_shift(plant, rabbit, -150, 150));
  }
};

void report_between(Bench& bench, const Figure& figure, double least, double most) {
  for (const Target target : {at_least(least), at_most(most)}) {
    bench.report({figure.name, figure.value, figure.unit, target});
  }
}

void cycles(Bench& bench) {
  constexpr int kSeeds = 50;
  Cycles engine;
  Cycles plain;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const Running jar = bench.start("jar", {with_seed(seed)});
    PlainJar other(jar->snapshot());
    const double total = jar.metric("total_mass");
    engine.add_run([&](int steps) {
      jar->advance(steps);
      const Metrics metrics = jar->measure();
      return std::pair(metrics.at("plant_mass") / total, metrics.at("rabbit_mass") / total);
    });
    plain.add_run([&](int steps) {
      other.advance(steps);
      return std::pair(static_cast<double>(other.mass_of("plant")) / total,
                       static_cast<double>(other.mass_of("rabbit")) / total);
    });
  }
  bench.check(!engine.plants.empty() && !plain.plants.empty(), "some jars keep their rabbits");
  bench.report({"keep both species", static_cast<double>(engine.plants.size()), "of 50 seeds",
                at_least(0.9 * kSeeds)});
  report_between(bench, {"mass in plants", mean(engine.plants), "%"}, 18, 30);
  report_between(bench, {"mass in rabbits", mean(engine.rabbits), "%"}, 4, 12);
  report_between(bench, {"median period", median(engine.periods), "steps"}, 200, 330);
  bench.report({"median lag of rabbits", median(engine.lags), "steps", at_least(kEvery)});
  bench.report({"plain version: plants", mean(plain.plants), "%"});
  bench.report({"plain version: rabbits", mean(plain.rabbits), "%"});
  bench.report({"plain version: period", median(plain.periods), "steps"});
  bench.report({"plain version: lag", median(plain.lags), "steps"});
}

void survival(Bench& bench, const std::string& scene, int seeds, double share) {
  double survivors = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    const Running running = bench.start(scene, {with_seed(seed)});
    running->advance(kLength);
    survivors += all_alive(running) ? 1 : 0;
  }
  bench.report({"keep every species", survivors, fmt::format("of {} seeds", seeds),
                at_least(share * seeds)});
}

constexpr int kEvolutionSeeds = 5;

/// The mean tactics of jar-evolving's rabbits at its end, by the last part of their keys.
SettingMap evolved_tactics(Bench& bench, int seed) {
  const Running running = bench.start("jar-evolving", {with_seed(seed)});
  running->advance(std::get<int64_t>(running->scene().settings.at("steps").value));
  SettingMap tactics;
  for (const Metric& metric : running->measure()) {
    if (!metric.name.ends_with("_mean")) continue;
    const size_t first = metric.name.find('_') + 1;
    const std::string key = metric.name.substr(first, metric.name.rfind('_') - first);
    tactics[key] = {key.ends_with("_chance") ? metric.number() : std::round(metric.number())};
  }
  return tactics;
}

/// Two kinds of rabbit start in equal numbers, and neither evolves. Each has the tactics of `jar`
/// but for those given. Returns the challengers' share of all rabbits at the end, in percent.
double duel(Bench& bench, int seed, const SettingMap& challenger, const SettingMap& holder) {
  Scene scene = *built_in_scene("jar");
  scene.seed = seed;
  SettingMap& settings = scene.settings;
  for (const char* key : {"width", "height"}) {
    settings[key] = built_in_scene("jar-evolving")->settings.at(key);
  }
  settings["species.rabbit.share"] = {0.005};
  const std::string rabbit = "species.rabbit.";
  for (const auto& [key, setting] : SettingMap(settings)) {
    if (key.starts_with(rabbit)) settings["species.hare." + key.substr(rabbit.size())] = setting;
  }
  for (const auto& [key, setting] : challenger) settings["species.hare." + key] = setting;
  for (const auto& [key, setting] : holder) settings[rabbit + key] = setting;

  const auto device = bench.open();
  const auto world = start_run(*device, scene).world;
  world->advance(kLength);
  const Metrics metrics = world->measure();
  const double challengers = metrics.at("hare_count");
  return 100 * challengers / std::max(1.0, challengers + metrics.at("rabbit_count"));
}

void evolution(Bench& bench) {
  std::map<std::string, Series> tactics;
  Series evolved;
  Series control;
  Series with_memory;
  Series only_memory;
  for (int seed = 1; seed <= kEvolutionSeeds; ++seed) {
    const SettingMap found = evolved_tactics(bench, seed);
    for (const auto& [key, setting] : found)
      tactics[key].push_back(std::get<double>(setting.value));
    SettingMap forgetful = found;
    forgetful.erase("return_chance");
    evolved.push_back(duel(bench, seed, found, {}));
    control.push_back(duel(bench, seed, {}, {}));
    with_memory.push_back(duel(bench, seed, {{"return_chance", {0.5}}}, {}));
    only_memory.push_back(duel(bench, seed, found, forgetful));
  }
  for (const auto& [key, values] : tactics) bench.report({"evolved " + key, mean(values)});
  bench.report({"evolved against hand-set, worst seed", std::ranges::min(evolved), "% of rabbits",
                at_least(90)});
  bench.report({"hand-set against hand-set", mean(control), "% of rabbits"});
  bench.report({"evolved against the same without memory", mean(only_memory), "% of rabbits"});
  bench.report({"hand-set, heading back half the time, against hand-set", mean(with_memory),
                "% of rabbits"});
}

const Registered kEcologyCases[] = {
    Registered({"ecosystem-cycles", kValidation,
                "The jar's biomass and predator-prey cycle over steps 1,000-5,000", cycles}),
    Registered({"ecosystem-foxes", kValidation, "Three species share a jar for 5,000 steps",
                [](Bench& bench) { survival(bench, "jar-foxes", 50, 0.9); }}),
    Registered({"ecosystem-continent", kValidation, "The continent loses no species in 5,000 steps",
                [](Bench& bench) { survival(bench, "continent", 10, 1); }}),
    Registered({"ecosystem-evolution", kValidation,
                "Evolved tactics against hand-set ones in one jar, and what memory is worth",
                evolution}),
};

}  // namespace
}  // namespace biotope::bench
