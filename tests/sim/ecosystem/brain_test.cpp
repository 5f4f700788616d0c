#include "sim/ecosystem/brain.hpp"

#include "sim/agents/descent.hpp"
#include "tests/sim/ecosystem/small_jar.hpp"

namespace biotope::ecosystem {
namespace {

void set_score_weight(const SmallJar& jar, Index cell, Network::Score score, Network::Input input,
                      int value) {
  const int weight = Network::kFirstOfScores + score * Network::kNeurons + input;
  uint32_t& word = jar.cells.brain[weight / 4][cell];
  word = Network::with_weight(word, weight, value);
}

TEST_ON_BOTH(
    "ecosystem: a brain sees a fox two cells off in any direction, and goes with its owner") {
  for (uint32_t d = 0; d < kDirections; ++d) {
    const SmallJar jar(10, 10,
                       {"species.rabbit.brain=true", "species.fox.wander_chance=0", "wrap=true"});
    const Grid& grid = jar.settings.grid;
    const Index rabbit = jar.at(0, 9);
    jar.put(rabbit, kRabbit, 1000);
    jar.put(Site(grid, Site(grid, rabbit).neighbour(d)).neighbour(d), kFox, 5000);
    set_score_weight(jar, rabbit, Network::kToGo, Network::kThreatBehind, 5);
    const SmallJar next = jar.after(backend);
    const Index away = Site(grid, rabbit).neighbour(opposite(d));
    CHECK(next.holds(away, kRabbit, 900));
    for (int word = 0; word < Network::kWords; ++word)
      CHECK(next.cells.brain[word][away] == jar.cells.brain[word][rabbit]);
  }
}

TEST_ON_BOTH("ecosystem: a brain decides when to copy, and only the child's mutates") {
  const SmallJar jar(9, 9, {"species.rabbit.brain=true", "species.rabbit.brain_mutations=2"});
  for (const auto& [cell, mass] : {std::pair{jar.at(2, 2), 800U}, {jar.at(6, 6), 2000U}}) {
    jar.put(cell, kRabbit, mass);
    set_score_weight(jar, cell, Network::kToCopy, Network::kBias, -20);
    set_score_weight(jar, cell, Network::kToCopy, Network::kMass, 10);
  }
  const SmallJar next = jar.after(backend);
  CHECK(next.count(kRabbit) == 3);
  for (Index cell = 0; cell < 81; ++cell) {
    if (next.cells.species[cell] != kRabbit) continue;
    int changed = 0;
    for (int weight = 0; weight < Network::kWeights; ++weight) {
      changed += Network::weight_in(
                     next.cells.brain[weight / 4][cell] ^ jar.cells.brain[weight / 4][jar.at(6, 6)],
                     weight) != 0;
    }
    CHECK(changed == (jar.cells.species[cell] == kRabbit ? 0 : 2));
  }
}

TEST_ON_BOTH("ecosystem: fertilizer runs off to the fertile ground, and none is lost") {
  const SmallJar jar(20, 20, {"fertilizer_peak=100000", "fertile_share=0.1", "runoff=0.5"});
  const SmallJar next = jar.after(backend, 80);
  const auto downhill = next.snapshot.table(kCellTable).column("downhill").plane<uint8_t>();
  CHECK(std::ranges::count(downhill, 0) == 40);
  for (Index cell = 0; cell < 400; ++cell)
    CHECK((downhill[cell] == 0) == (next.cells.fertilizer[cell] > 10));
  CHECK(next.total() == jar.total());
}

TEST_ON_BOTH("ecosystem: brains and runoff give the same bits on every back end") {
  const Snapshot start = test::set_up("jar-minds", {"width=45", "height=30", "fertile_share=0.4"});
  const test::Trial cpu("cpu", start);
  cpu->advance(40);
  CHECK(test::check_reproducible(backend, start, 40) == cpu.digest());
  CHECK(cpu.metric("total_mass") == test::Trial("cpu", start).metric("total_mass"));
}

TEST_CASE("ecosystem: a recorded action is the one that is taken") {
  const test::Trial trial("cpu", test::set_up("jar-minds", {"width=45", "height=30"}));
  trial->advance(10);
  const TableData record = trial->agent_records().front();
  trial->advance(1);
  const auto cells = record.column("cell").plane<uint32_t>();
  const std::vector<Transfer> transfers = dynamic_cast<Descent&>(*trial).last_transfers();
  CHECK(transfers.size() > 10);
  for (const Transfer& transfer : transfers) {
    const auto row = std::ranges::find(cells, transfer.from) - cells.begin();
    CHECK((record.column("action").plane<uint8_t>()[row] == kCopy) == transfer.is_birth);
    CHECK(Site({45, 30}, transfer.from)
              .neighbour(record.column("action_toward").plane<uint8_t>()[row] - 1U) == transfer.to);
  }
}

}  // namespace
}  // namespace biotope::ecosystem
