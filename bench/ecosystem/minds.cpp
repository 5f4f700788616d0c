// What rabbits' brains are worth: against hand-set tactics, against foxes, and with a memory.
#include <cmath>

#include "bench/behaviour.hpp"
#include "host/io/scene_file.hpp"
#include "sim/agents/records.hpp"
#include "sim/ecosystem/cells.hpp"
#include "sim/engine/registry.hpp"

namespace biotope::bench {
namespace {

/// Step 0 of a scene, whose rabbits take the brains of a run if one is given.
Snapshot jar_of(Scene scene, int seed, const Snapshot* run) {
  scene.seed = seed;
  SetUp context{.imported = run};
  return ecosystem::kWorldType.set_up(resolve(scene).scene(), context);
}

/// Adds hares, which are another scene's rabbits.
Scene with_hares(Scene scene, const Scene& other) {
  const std::string rabbit = "species.rabbit.";
  for (const auto& [key, setting] : other.settings) {
    if (key.starts_with(rabbit))
      scene.settings["species.hare." + key.substr(rabbit.size())] = setting;
  }
  return scene;
}

/// NaN if both kinds have died out.
double rabbits_share_after(const Bench& bench, const Snapshot& start, uint64_t steps) {
  const Running run = bench.start(start);
  run->advance(steps);
  return 100 * run.metric("rabbit_count") / (run.metric("rabbit_count") + run.metric("hare_count"));
}

/// The mean cosine between a rabbit's move and the way from the foxes that it sees.
double flight_in(const Bench& bench, const Snapshot& start) {
  using namespace ecosystem;
  const Running run = bench.start(start);
  const auto way = [](uint32_t d) {
    return Vec2(std::cos(kPi / 3 * static_cast<float>(d)),
                std::sin(kPi / 3 * static_cast<float>(d)));
  };
  double sum = 0;
  double moves = 0;
  for (int sample = 0; sample < 30; ++sample) {
    run->advance(3);
    const TableData record = run->agent_records().front();
    const auto plane = [&](const std::string& name) {
      return record.column(name).plane<uint8_t>();
    };
    std::vector<Vec2> threats(record.rows, Vec2(0));
    for (uint32_t d = 0; d < kDirections; ++d) {
      const auto seen = plane("sense_threats_" + as_column_name(kCompass[d]));
      for (Index row = 0; row < record.rows; ++row)
        threats[row] += static_cast<float>(seen[row]) * way(d);
    }
    for (Index row = 0; row < record.rows; ++row) {
      const float length = std::hypot(threats[row].x, threats[row].y);
      if (length < 0.5F || record.column("species").labels[plane("species")[row]] != "rabbit")
        continue;
      if (plane("action")[row] != kMove && plane("action")[row] != kHunt) continue;
      const Vec2 move = way(plane("action_toward")[row] - 1U);
      sum -= (move.x * threats[row].x + move.y * threats[row].y) / length;
      ++moves;
    }
  }
  return sum / moves;
}

void minds(Bench& bench) {
  const Scene scene = *built_in_scene("jar-minds");
  Scene duel = with_hares(scene, *built_in_scene("jar-foxes"));
  duel.settings["species.fox.share"] = {
      0.0};  // These foxes would kill off hand-set rabbits unaided.
  duel.settings["species.rabbit.brain_mutations"] = {int64_t{0}};
  duel.settings["species.rabbit.share"] = duel.settings["species.hare.share"] = {0.01};
  Scene unopposed = duel;
  unopposed.settings["species.rabbit.share"] = {0.0};
  for (const int seed : kFreshSeeds) {
    const auto evolve = [&](std::vector<std::string> changes) {
      const Running run = start_seeded(bench, "jar-minds", seed, std::move(changes));
      run->advance(4000);
      return run->snapshot();
    };
    const Snapshot hunted = evolve({});
    const Snapshot safe = evolve({"species.fox.share=0"});
    bench.report({of_seed(seed, "evolved rabbits against hand-set"),
                  rabbits_share_after(bench, jar_of(duel, seed, &hunted), 1500), "%",
                  at_least(80)});
    bench.report({of_seed(seed, "random brains against hand-set"),
                  rabbits_share_after(bench, jar_of(duel, seed, nullptr), 1500), "%"});
    const Running alone = bench.start(jar_of(unopposed, seed, nullptr));
    alone->advance(1500);
    bench.report({of_seed(seed, "hand-set ones left, if unopposed"), alone.metric("hare_count"), "",
                  at_least(100)});
    const double flight = flight_in(bench, jar_of(scene, seed, &hunted));
    bench.report({of_seed(seed, "flight"), flight, "", at_least(0.2)});
    bench.report({of_seed(seed, "flight, if evolved without foxes"),
                  flight_in(bench, jar_of(scene, seed, &safe)), "", at_most(flight)});
  }
}

/// Rabbits evolve with their memory. Then every other one, as a hare, loses it, and both go on
/// evolving.
void memory(Bench& bench) {
  constexpr int kSeeds = 20;
  for (const double fertile_share : {0.3, 1.0}) {
    Scene scene = *built_in_scene("jar-oases");
    scene.settings["fertile_share"] = {fertile_share};
    scene = with_hares(scene, scene);
    scene.settings["species.hare.share"] = {0.0};
    scene.settings["species.hare.remembers"] = {false};
    double sum = 0;
    double squares = 0;
    double wins = 0;
    double duels = 0;
    for (int seed = kFreshSeeds[0]; seed < kFreshSeeds[0] + kSeeds; ++seed) {
      const Running run = bench.start(jar_of(scene, seed, nullptr));
      run->advance(2500);
      Snapshot state = run->snapshot();
      ColumnData& species = state.table(ecosystem::kCellTable).column("species");
      const auto code_of = [&](const char* name) {
        return static_cast<uint8_t>(std::ranges::find(species.labels, name) -
                                    species.labels.begin());
      };
      for (int nth = 0; uint8_t& code : species.plane<uint8_t>()) {
        if (code == code_of("rabbit") && ++nth % 2 == 0) code = code_of("hare");
      }
      const double share = rabbits_share_after(bench, state, 1000);
      if (std::isnan(share)) continue;
      sum += share;
      squares += share * share;
      wins += share > 50 ? 1 : 0;
      ++duels;
    }
    const std::string ground = fertile_share < 1 ? "with oases" : "without";
    bench.report(
        {ground + ": share of those that remember", sum / duels,
         fmt::format("% +- {:.1f}",
                     std::sqrt((squares / duels - std::pow(sum / duels, 2)) / (duels - 1)))});
    bench.report({ground + ": they are the more numerous in", wins, fmt::format("of {}", duels)});
  }
}

const Registered kMindsCases[] = {
    Registered({"ecosystem-minds", kValidation,
                "Evolved brains against hand-set tactics, and against foxes", minds}),
    Registered({"ecosystem-memory", kValidation, "What memory is worth, over 20 seeds", memory})};

}  // namespace
}  // namespace biotope::bench
