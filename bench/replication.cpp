// Whether strands copy themselves, evolve, and live inside a membrane; and what rules cost.
#include <algorithm>

#include <glm/geometric.hpp>

#include "bench/behaviour.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::bench {
namespace {

constexpr const char* kSeedSequence = "e a c b f";

/// Steps on until a metric reaches a value, or the last step has come. Returns the metric.
double run_until(const Running& run, const char* metric, double value, uint64_t last,
                 uint64_t stride = 100) {
  while (run.metric(metric) < value && run->step() < last) run->advance(stride);
  return run.metric(metric);
}

/// The sequence that most strands have, and their share of all.
std::pair<std::string, double> commonest(const Running& run) {
  const Snapshot now = run->snapshot();
  const TableData& table = now.table("sequences");
  if (table.rows == 0) return {"none", 0};
  return {table.column("sequence").labels[0],
          table.column("strands").plane<uint32_t>()[0] / run.metric("strands")};
}

double fidelity_of_first_20(const Running& run) {
  return run_until(run, "births", 20, 60000, 5) < 20
             ? 0
             : run.metric("true_copies") / run.metric("births");
}

void validate_replicator(Bench& bench) {
  std::array<double, 4> passed{};
  for (const int seed : kFreshSeeds) {
    const Running run = start_seeded(bench, "replicator", seed);
    const double fidelity = fidelity_of_first_20(run);
    const double strands = run_until(run, "strands", 100, 60000);
    bench.report({of_seed(seed, "true copies of the first 20"), fidelity});
    bench.report({of_seed(seed, "strands"), strands, fmt::format("by step {}", run->step())});

    const Running other =
        start_seeded(bench, "replicator", seed, {"molecule.seed.sequence=e:8 b:1 a:1 a:1 a:1 f:1"});
    const bool bred = run_until(other, "strands", 20, 60000) >= 20;
    const auto [kind, share] = commonest(other);
    bench.report({of_seed(seed, "from e b a a a f"), share, "are " + kind});

    const Running barren =
        start_seeded(bench, "replicator", seed, {"molecule.seed.count=0", "molecule.seed.share=0"});
    barren->advance(10000);
    passed[0] += fidelity >= 0.8 ? 1 : 0;
    passed[1] += strands >= 100 ? 1 : 0;
    passed[2] += bred && kind == "e b a a a f" && share >= 0.8 ? 1 : 0;
    passed[3] += barren.metric("bonds_formed") == 0 ? 1 : 0;
  }
  const std::array names{"80% true copies", "100 strands from one", "another seed breeds true",
                         "nothing without a seed"};
  for (size_t k = 0; k < names.size(); ++k)
    bench.report({names[k], passed[k], "of 5 seeds", at_least(4)});

  const Running loose =
      start_seeded(bench, "replicator", kFreshSeeds[0], {"rule.4-link.bonds_apart=0"});
  const Running strict = start_seeded(bench, "replicator", kFreshSeeds[0]);
  for (const auto& [name, run] : {std::pair{"with", &strict}, {"without", &loose}}) {
    (*run)->advance(20000);
    bench.report({fmt::format("true copies by step 20,000, {} bonds_apart", name),
                  run->metric("true_copies") / std::max(run->metric("births"), 1.0)});
  }
}

void validate_evolution(Bench& bench) {
  // Until a mutant has over half of a population that is past its first growth.
  const auto taken_over = [&](const std::string& label, const Running& run, uint64_t last) {
    std::pair<std::string, double> leader;
    bool taken = false;
    while (!taken && run->step() < last) {
      run->advance(2000);
      leader = commonest(run);
      taken = leader.first != kSeedSequence && leader.second > 0.5 && run.metric("strands") >= 100;
    }
    bench.report(
        {label, leader.second, fmt::format("are {} at step {}", leader.first, run->step())});
    return taken ? 1.0 : 0.0;
  };
  double passed = 0;
  for (const int seed : kFreshSeeds)
    passed +=
        taken_over(fmt::format("seed {}", seed), start_seeded(bench, "replicator", seed), 150000);
  bench.report({"a mutant takes over", passed, "of 5 seeds", at_least(4)});
  const Running control =
      start_seeded(bench, "replicator", kFreshSeeds[0], {"rule.mutation.probability=0"});
  bench.report(
      {"without mutation", taken_over("no mutation", control, 60000), "take over", at_most(0)});
}

/// Lipids that are made outside may gather in micelles, which are no growth of the membrane.
double lipids_in_largest_aggregate(const Running& run) {
  constexpr float kTouching = 1.6F;
  const Snapshot now = run->snapshot();
  const TableData& table = now.table("particles");
  const ColumnData& species = table.column("species");
  const ColumnData& position = table.column("position");
  const particles::Box box = read_settings<particles::Settings>(now.scene).box;
  std::vector<Vec3> tails;
  for (Index row = 0; row < table.rows; ++row) {
    if (species.labels[species.plane<uint32_t>()[row]] != "tail") continue;
    tails.emplace_back(position.plane<float>(0)[row], position.plane<float>(1)[row],
                       position.plane<float>(2)[row]);
  }
  ptrdiff_t largest = 0;
  for (auto first = tails.begin(); first != tails.end();) {
    auto end = first + 1;
    for (auto member = first; member != end; ++member) {
      end = std::partition(end, tails.end(), [&](Vec3 other) {
        return glm::length(box.between(*member, other)) < kTouching;
      });
    }
    largest = std::max(largest, end - first);
    first = end;
  }
  return static_cast<double>(largest) / 2;
}

void validate_protocell(Bench& bench) {
  const Running cell = start_seeded(bench, "protocell", kFreshSeeds[0]);
  const double first_lipids = lipids_in_largest_aggregate(cell);
  double escaped = 0;
  double daughters = 0;
  while (cell->step() < 60000) {
    cell->advance(1000);
    const Metrics now = cell->measure();
    escaped = std::max(escaped, now.at("strands_outside"));
    daughters = std::max(daughters, now.at("protocells"));
  }
  bench.report({"strands", cell.metric("strands"), "from one", at_least(8)});
  bench.report({"most strands outside", escaped, "", at_most(0)});
  bench.report({"lipids in the membrane", lipids_in_largest_aggregate(cell) / first_lipids,
                "times the first", at_least(1.2)});
  bench.report({"most vesicles with strands", daughters, "; a division would make 2"});

  const Running sealed =
      start_seeded(bench, "protocell", kFreshSeeds[0], {"contact.food.diameter=0.9"});
  const Running leaky =
      start_seeded(bench, "protocell", kFreshSeeds[0], {"contact.food.strength=0"});
  sealed->advance(60000);
  leaky->advance(5000);
  bench.report({"strands if food cannot pass", sealed.metric("strands"), "from the food inside",
                at_most(cell.metric("strands") - 1)});
  bench.report(
      {"strands outside if all can pass", leaky.metric("strands_outside"), "", at_least(1)});
}

/// Against the same atoms and bonds, with no rounds of reactions.
void time_reactions(Bench& bench) {
  for (const std::string scene : {"replicator", "soup"}) {
    std::vector<std::string> changes{bench.emulated() ? "count=1000" : "count=100000"};
    // Enough seeds that every round changes bonds.
    if (scene == "replicator")
      changes.emplace_back(bench.emulated() ? "molecule.seed.count=20"
                                            : "molecule.seed.count=2000");
    const Running reacting = bench.start(scene, changes, 1);
    reacting->advance(bench.emulated() ? 20 : 500);
    Snapshot same = reacting->snapshot();
    same.scene.settings["reaction_every"] = {int64_t{0}};
    same.scene.settings["washout"] = {0.0};
    const Running inert = bench.start(same, 1);
    const double formed = reacting.metric("bonds_formed");
    const uint64_t steps = bench.emulated() ? 20 : 100;
    const auto seconds =
        bench.time_in_turns({[&] { reacting->advance(steps); }, [&] { inert->advance(steps); }},
                            bench.emulated() ? 1 : 5);
    bench.check(reacting.metric("bonds_formed") > formed && inert.metric("bonds_formed") == formed,
                scene + " reacts, and its control does not");
    bench.report_timed({scene, 100 * (seconds[0] / seconds[1] - 1), "% more a step", at_most(25)});
  }
}

const Registered kReplicationCases[] = {
    Registered({"chemistry-reactions", kBenchmark, "What reactions add to a step of 100,000 atoms",
                time_reactions}),
    Registered(
        {"chemistry-replicator", kValidation, "one strand makes true copies", validate_replicator}),
    Registered(
        {"chemistry-evolution", kValidation, "a mutant strand takes over", validate_evolution}),
    Registered({"chemistry-protocell", kValidation, "strands multiply inside a growing membrane",
                validate_protocell})};

}  // namespace
}  // namespace biotope::bench
