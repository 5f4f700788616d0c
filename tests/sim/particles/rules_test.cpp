#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "host/io/checkpoint.hpp"
#include "sim/engine/text.hpp"
#include "tests/sim/particles/reference.hpp"
#include "tests/support/scratch.hpp"

namespace biotope::test {
namespace {

/// Atoms that feel nothing and stay where they are put. Species are dealt in id order by
/// `atoms_at`.
constexpr const char* kStill = R"(
world = "particles"
boundary = "open"
temperature = 0
integrator = "verlet"
core_strength = 0
reaction_every = 1
species.A.valence = 2
species.B.valence = 2
species.C.valence = 2
bond.link.stiffness = 0
)";

/// `species` has a letter for each atom.
Snapshot atoms_at(const std::string& species, const Vectors& positions, const Changes& changes) {
  Snapshot start = set_up(kStill, changes + Changes{fmt::format("count={}", species.size())});
  std::ranges::transform(species,
                         start.table("particles").column("species").plane<uint32_t>().begin(),
                         [](char letter) { return static_cast<uint32_t>(letter - 'A'); });
  set_vectors(start, "position", positions);
  return start;
}

using Codes = std::vector<uint32_t>;

Codes column_of(const Trial& trial, const std::string& name) {
  return by_id<uint32_t>(trial->snapshot().table("particles"), name);
}

Codes states_after(const Backend& backend, const Snapshot& start, uint64_t steps = 1) {
  const Trial trial(backend, start);
  trial->advance(steps);
  return column_of(trial, "state");
}

TEST_ON_BOTH("a rule takes the atoms that it names, within its distance") {
  const Vectors pairs{{0, 0, 0}, {1, 0, 0}, {0, 9, 0}, {1, 9, 0}, {0, 0, 9}, {1.6, 0, 9}};
  const auto after = [&](const std::string& reaction) {
    return states_after(backend, atoms_at("ABBBAB", pairs, {"rule.r.reaction=" + reaction}));
  };
  CHECK(after("A:0 + B:0 -> 1 + 2") == Codes{1, 2, 0, 0, 0, 0});
  CHECK(after("B + A|C:0|3 -> 1 + *") == Codes{0, 1, 0, 0, 0, 0});
  CHECK(after("*:0 + same:0 -> 1 + 2") == Codes{0, 0, 1, 2, 0, 0});
  CHECK(after("A:0 - B:0 -> 1 - 2") == Codes(6));
  CHECK(after("A:1 + B:0 -> 1 + 2") == Codes(6));
}

TEST_ON_BOTH("the nearest pair wins a contest, and a tie goes to the lower id") {
  const Changes rule{"rule.r.reaction=A:0 + B:0 -> 1 - 2"};
  CHECK(states_after(backend, atoms_at("ABA", {{-1.2, 0, 0}, {0, 0, 0}, {1, 0, 0}}, rule), 3) ==
        Codes{0, 2, 1});
  CHECK(states_after(backend, atoms_at("ABA", {{1, 0, 0}, {0, 0, 0}, {-1, 0, 0}}, rule), 3) ==
        Codes{1, 2, 0});
  CHECK(states_after(backend, atoms_at("BAB", {{1, 0, 0}, {0, 0, 0}, {-1, 0, 0}}, rule), 3) ==
        Codes{2, 1, 0});
}

TEST_ON_BOTH("a rule can need a catalyst, or a short path, and can change a species") {
  const Changes catalysed{"rule.r.reaction=A:0 + B:0 -> C:1 + 2", "rule.r.catalyst=C:0",
                          "rule.r.catalyst_within=3", "species.C.mass=4"};
  const Trial trial(
      backend,
      atoms_at("ABCAB", {{0, 0, 0}, {1, 0, 0}, {0, 2.9, 0}, {0, 6, 0}, {1, 6, 0}}, catalysed));
  trial->advance(2);
  CHECK(column_of(trial, "state") == Codes{1, 2, 0, 0, 0});
  CHECK(column_of(trial, "species") == Codes{2, 1, 2, 0, 1});
  CHECK(by_id<float>(trial->snapshot().table("particles"), "mass")[0] == 4);

  // A square with three sides bonded, whose ends are three bonds apart.
  const auto bonds = [&](const std::string& condition) {
    const Trial square(backend,
                       atoms_at("ABBC", {{0, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 0, 0}},
                                {"rule.side.reaction=B + * -> * - *", "rule.side.within=1.1",
                                 "rule.close.probability=0", "rule.close.reaction=A + C -> * - *",
                                 "rule.close." + condition}));
    square->advance(4);
    square.retune({"rule.close.probability=1"});
    square->advance(1);
    return square.metric("bonds");
  };
  CHECK(bonds("bonds_apart=2") == 3);
  CHECK(bonds("bonds_apart=3") == 4);
  CHECK(bonds("bonds_apart=4") == 4);
  CHECK(bonds("least_ring=4") == 4);
  CHECK(bonds("least_ring=5") == 3);
}

TEST_ON_BOTH("pairs react with the probability, and Arrhenius's factor, that the rule gives") {
  constexpr int kPairs = 2000;
  Vectors positions;
  for (int k = 0; k < 2 * kPairs; ++k)
    positions.emplace_back(k % 2 + k / 2 % 40 * 5, k / 80 * 5, 0);
  const auto share = [&](const Changes& changes) {
    const Trial trial(backend, atoms_at(std::string(size_t{2} * kPairs, 'A'), positions,
                                        changes + Changes{"rule.r.reaction=A:0 + A:0 -> 1 + 1",
                                                          "temperature=2", "dt=1e-6"}));
    trial->advance(1);
    return trial.metric("rules_applied") / kPairs;
  };
  CHECK(std::abs(share({"rule.r.probability=0.3"}) - 0.3) < 0.035);
  CHECK(std::abs(share({"rule.r.probability=0.5", "rule.r.activation_energy=2"}) -
                 0.5 / std::numbers::e) < 0.03);
}

TEST_ON_BOTH("rules book their energy, and leave the forces that a fresh start would find") {
  const Changes reacting{"count=300",
                         "density=0.3",
                         "temperature=1",
                         "boundary=periodic",
                         "core_strength=1",
                         "dt=0.002",
                         "reaction_every=5",
                         "bond.link.stiffness=30",
                         "rule.make.reaction=A + B -> * - *",
                         "rule.cut.reaction=A - B -> * + *",
                         "rule.cut.probability=0.2",
                         "rule.make.probability=0.3"};
  for (const Changes& more : {Changes{}, Changes{"exclude=bonds", "species.A.electronegativity=2"},
                              Changes{"washout=2", "washout_every=20", "species.C.mass=3"}}) {
    const Snapshot start = set_up(kStill, reacting + more);
    const Trial trial(backend, start);
    const double energy = trial.metric("total_energy");
    trial->advance(60);
    CHECK(trial.metric("bonds_broken") > 20);
    CHECK(trial.metric("bonds") == trial.metric("bonds_formed") - trial.metric("bonds_broken"));
    CHECK(std::abs(trial.metric("reaction_energy")) > 5);
    CHECK(std::abs(trial.metric("total_energy") - energy) < 0.5);

    const auto forces = by_id<float>(trial->snapshot().table("particles"), "force");
    trial->refresh();
    const auto afresh = by_id<float>(trial->snapshot().table("particles"), "force");
    CHECK(std::ranges::equal(forces, afresh,
                             [](float a, float b) { return std::abs(a - b) < 2e-3F; }));
    if (!emulated(backend) || more.empty()) check_reproducible(backend, start, 24);
  }
}

TEST_ON_BOTH("washing out takes molecules at its rate, and brings in the feed") {
  const Trial trial(
      backend,
      set_up(kStill, {"count=3000", "density=0.01", "molecule.dimer.sequence=A:0 B:0",
                      "backbone=link", "species.C.inflow=1", "washout=50", "washout_every=2"}));
  CHECK(trial.metric("strands") == 1500);
  trial->advance(4);
  const double left = trial.metric("molecules");
  CHECK(std::abs(left / 1500 - std::exp(-50 * 4 * 0.005)) < 0.04);
  CHECK(trial.metric("strands") == left);
  CHECK(static_cast<double>(std::ranges::count(column_of(trial, "species"), 2U)) ==
        3000 - 2 * left);
}

TEST_ON_BOTH("changes of species leave a run reproducible, whether or not the reaches change") {
  const Changes flowing{"count=150", "density=0.2", "washout=1", "washout_every=3"};
  check_reproducible(backend, set_up("replicator", flowing), 24);
  check_reproducible(
      backend,
      set_up("replicator", flowing + Changes{"species.wide.diameter=2", "species.wide.share=0",
                                             "species.wide.inflow=1"}),
      24);
}

/// Quick, since it is crowded, and with neither mutation nor flow.
const Changes kBreeding{"count=120",        "density=0.6",
                        "washout=0",        "rule.mutation.probability=0",
                        "reaction_every=1", "molecule.seed.sequence=e:8 a:1 f:1"};

TEST_ON_BOTH("a strand copies itself, and the table and the inspector read its sequence") {
  const Trial trial(backend, set_up("replicator", kBreeding));
  while (trial.metric("births") < (emulated(backend) ? 1 : 8) && trial->step() < 20000)
    trial->advance(50);
  REQUIRE(trial.metric("births") > 0);
  CHECK(trial.metric("true_copies") == trial.metric("births"));
  const Snapshot now = trial->snapshot();
  const TableData& sequences = now.table("sequences");
  CHECK(sequences.column("sequence").labels == std::vector<std::string>{"e a f"});
  CHECK(by_id<uint32_t>(sequences, "strands")[0] == trial.metric("births") + 1);
  const Index last_of_seed = now.table("particles").rows_by_id()[2];
  CHECK(trial->inspect(*trial->shown_tables()[0].table, last_of_seed).facts.back().second ==
        "e a f");
}

TEST_CASE("a mutant is no true copy, and every strand is in the phylogeny, resumed or not") {
  const ScratchFolder folder;
  const std::string run =
      "biotope run replicator --backend cpu --threads 1 --set count=200 --set density=0.6 "
      "--set reaction_every=1 --set rule.mutation.probability=0.02 --phylogeny";
  folder.must(run + " --steps 6000 --out whole");
  folder.must(
      run +
      " --steps 3001 --out halves && biotope run halves --backend cpu --until 6000 --out halves");
  const std::string tree = read_text(folder / "whole/phylogeny.csv");
  CHECK(tree == read_text(folder / "halves/phylogeny.csv"));

  const Trial trial("cpu", read_checkpoint(folder / "whole/state.ckpt", HUGE_VAL).snapshot);
  CHECK(trial.metric("true_copies") < trial.metric("births"));
  double living = 0;
  double founders = 0;
  for (const std::string_view line : split(tree, '\n')) {
    living += line.find(",inf") != line.npos ? 1 : 0;
    founders += lower_case(line).find("none") != line.npos ? 1 : 0;
  }
  CHECK(living == trial.metric("strands"));
  CHECK(living > 3);
  CHECK(founders == 1);
}

TEST_ON_BOTH("a closed shell is a vesicle, wherever it lies, and one with a hole is not") {
  Snapshot start = set_up("protocell", {"count=5800"});
  const auto counted = [&] {
    const Metrics metrics = Trial(backend, start)->measure();
    return Codes{static_cast<uint32_t>(metrics.at("vesicles")),
                 static_cast<uint32_t>(metrics.at("protocells")),
                 static_cast<uint32_t>(metrics.at("strands_outside"))};
  };
  CHECK(counted() == Codes{1, 1, 0});

  TableData& table = start.table("particles");
  const auto side = read_settings<particles::Settings>(start.scene).box.length[0];
  const auto x = table.column("position").plane<float>(0);
  for (float& one : x) one = std::fmod(one + side / 2, side);
  CHECK(counted() == Codes{1, 1, 0});

  // The tails of one side become precursors, which are no wall.
  ColumnData& species = table.column("species");
  const auto code = [&](const char* name) {
    return static_cast<uint32_t>(std::ranges::find(species.labels, name) - species.labels.begin());
  };
  for (Index i = 0; i < table.rows; ++i) {
    uint32_t& own = species.plane<uint32_t>()[i];
    if (own == code("tail") && x[i] > 2 && x[i] < side / 2) own = code("precursor");
  }
  CHECK(counted() == Codes{0, 0, 1});
}

TEST_CASE("a rule that is wrong is refused with what is wrong") {
  const auto refusal = [](const std::string& reaction, const Changes& more = {}) {
    return input_error([&] { set_up(kStill, more + Changes{"rule.r.reaction=" + reaction}); });
  };
  const std::string sound = "A:0 + B:0 -> 1 - 1";
  CHECK(refusal(sound) == "no error");
  CHECK_CONTAINS(refusal("A:0+B:0->1-1"), "must read like");
  CHECK_CONTAINS(refusal("A:0 + D:0 -> 1 - 1"), "unknown species 'D'");
  CHECK_CONTAINS(refusal("A:x + B:0 -> 1 - 1"), "'x' where a state belongs");
  CHECK_CONTAINS(refusal("A:0 + B:0 -> 256 - 1"), "from 0 to 255");
  CHECK_CONTAINS(refusal("same:0 + B:0 -> 1 - 1"), "only as its second");
  CHECK_CONTAINS(refusal("A:0 + B:0 -> * + *"), "changes nothing");
  CHECK_CONTAINS(refusal(sound, {"species.B.valence=0"}), "give its species a valence");
  CHECK_CONTAINS(refusal("A + B -> C:0 + *", {"species.C.valence=1"}), "lower valence");
  CHECK_CONTAINS(refusal(sound, {"bond.other.length=2"}), "which of the scene's bond types");
  CHECK_CONTAINS(refusal(sound, {"rule.r.birth=true"}), "needs backbone");
  CHECK_CONTAINS(refusal(sound, {"rule.r.catalyst=Pt"}), "unknown species 'Pt'");
  CHECK_CONTAINS(refusal(sound, {"rule.r.bonds_apart=1"}), "from 2 to 4");
  CHECK_CONTAINS(input_error([] { set_up("plasma", {"washout=1"}); }), "needs a bond type");
}

}  // namespace
}  // namespace biotope::test
