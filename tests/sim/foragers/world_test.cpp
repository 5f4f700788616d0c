// The foragers world as a whole: evolution, reproducibility, files and the editor's tools.
#include <set>

#include "host/io/brains_csv.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/formats.hpp"
#include "tests/sim/foragers/tiny.hpp"
#include "tests/support/scratch.hpp"

namespace biotope::test {
namespace {

/// Every feature that can be on at once, with lives short enough for births and deaths.
Changes busy(const std::string& count) {
  return {"count=" + count,
          "density=0.3",
          "headroom=1.2",
          "floor_share=1",
          "rocks=0.5",
          "rock_size=1",
          "barrenness=0.8",
          "oasis_size=9",
          "climb_cost=5",
          "sense_neighbours=true",
          "sense_slope=true",
          "commons=true",
          "predator.share=0.1",
          "predator.eat_radius=1",
          "predator.meals_per_child=1",
          "predator.headroom=2",
          "meals_per_child=2",
          "starvation=1200",
          "hunger_rate=900",
          "reproduction=sexual",
          "memory=2"};
}

TEST_ON_BOTH("foragers are reproducible, with every feature on") {
  const bool small = emulated(backend);
  check_reproducible(backend, set_up("foragers", busy(small ? "150" : "5000")), small ? 15 : 28);
  check_reproducible(backend, set_up("learners", {"count=60"}), 6);
}

TEST_CASE("many foragers step alike on any number of threads") {
  const Snapshot start = set_up("foragers", {"count=70000", "meals_per_child=1", "headroom=1.1"});
  const Trial one("cpu", start, 1);
  const Trial five("cpu", start, 5);
  one->advance(4);
  five->advance(4);
  CHECK(one.metric("births_refused") > 0);
  CHECK(one.digest() == five.digest());
}

void check_same_step(const Backend& backend, const Snapshot& start) {
  const Trial warm("cpu", start);
  warm->advance(12);
  const Trial cpu("cpu", warm->snapshot());
  const Trial gpu(backend, warm->snapshot());
  cpu->advance(1);
  gpu->advance(1);
  const Snapshot expected = cpu->snapshot();
  const Snapshot found = gpu->snapshot();
  for (const TableData& table : expected.tables) {
    const TableData& other = found.table(table.name);
    REQUIRE(table.rows_by_id() == other.rows_by_id());
    for (const ColumnData& column : table.columns) {
      INFO(table.name, ".", column.name);
      if (column.type != Type::kF32) CHECK(column.bytes == other.column(column.name).bytes);
      for (uint32_t plane = 0; column.type == Type::kF32 && plane < column.width; ++plane) {
        const auto ours = by_id<float>(table, column.name, plane);
        CHECK(std::ranges::equal(ours, by_id<float>(other, column.name, plane),
                                 [](float a, float b) { return std::abs(a - b) < 1e-3F; }));
      }
    }
  }
}

TEST_ON_CUDA("foragers take the same step on both back ends") {
  check_same_step(backend, set_up("foragers", busy("400")));
  check_same_step(backend, set_up("learners", {"count=150", "commons=true"}));
  check_same_step(backend, set_up("learners", {"count=40", "hidden=[24, 9]"}));
  // With so many slots, a block gathers contacts and meals from more items than it has threads.
  check_same_step(backend, set_up("foragers", {"count=3000", "capacity=530000", "hidden=[]"}));
}

TEST_ON_BOTH("the foragers' books balance, and no id comes twice") {
  const Trial trial(backend, set_up("foragers", busy("200")));
  trial->advance(20);
  const Metrics metrics = trial->measure();
  const auto of = [&](const char* name) { return metrics.at(name); };
  for (const char* name : {"births", "newcomers", "deaths_starved", "deaths_eaten"}) {
    CHECK(of(name) > 0);
  }
  CHECK(of("population") ==
        200 + of("births") + of("newcomers") - of("deaths_starved") - of("deaths_eaten"));
  const Snapshot state = trial->snapshot();
  std::set<uint64_t> ids;
  for (const char* table : {"creatures", "predators"}) {
    for (const uint64_t id : by_id<uint64_t>(state.table(table), "id")) ids.insert(id);
  }
  CHECK(static_cast<double>(ids.size()) == of("population") + of("predator_population"));
}

TEST_CASE("foragers evolve to steer toward food, and their brains seed another terrain") {
  const Trial evolving("cpu", set_up("foragers", {"count=500"}), 1);
  const Trial control("cpu", set_up("foragers", {"count=500", "heredity=false"}), 1);
  evolving->advance(4000);
  control->advance(4000);
  CHECK(control.metric("population") > 400);
  CHECK(evolving.metric("alignment") > control.metric("alignment") + 0.3);

  const ScratchFolder folder;
  export_file(folder / "brains.csv", evolving->snapshot(), {.table = "brains"});
  write_checkpoint(folder / "state.ckpt", evolving->snapshot(), "test");
  std::set<double> alignments;
  for (const char* file : {"brains.csv", "state.ckpt"}) {
    Source source{"foragers"};
    source.seed = 9;
    source.set("count=700");
    source.changes["from"] = {(folder / file).string()};
    const auto device = open("cpu");
    const auto seeded = start_run(*device, source).world;
    seeded->advance(50);
    alignments.insert(seeded->measure().at("alignment"));
    source.set("hidden=[7]");
    CHECK_CONTAINS(
        input_error([&] { start_run(*open("cpu"), source); }),
        std::string_view(file).ends_with(".csv") ? "(5-7-2) have 58" : "hidden layers of [8]");
  }
  CHECK(alignments.size() == 1);
  CHECK(*alignments.begin() > control.metric("alignment") + 0.3);
}

TEST_CASE("predators and prey live together unaided, and the prey evolve to flee") {
  const Trial trial("cpu", set_up("chase", {"count=1000"}), 1);
  trial->advance(7000);
  double flight = 0;
  for (int sample = 0; sample < 20; ++sample) {
    trial->advance(50);
    flight += trial.metric("flight") / 20;
  }
  CHECK(trial.metric("newcomers") + trial.metric("predator_newcomers") == 0);
  CHECK(trial.metric("predator_population") > 0);
  CHECK(flight > 0.05);
}

TEST_CASE("a file of brains is read as spreadsheets save it, or refused by line") {
  const Snapshot read = parse_brains_csv("Best\nid;\"weights_1\";Weights_0\n\n7;0,5;-2\n", "b.csv");
  CHECK(read.table("brains").column("weights").plane<float>(0)[0] == -2);
  CHECK(read.table("brains").column("weights").plane<float>(1)[0] == 0.5F);
  const auto error = [](const char* text) {
    return input_error([&] { parse_brains_csv(text, "b.csv"); });
  };
  CHECK_CONTAINS(error("id,health\n1,2\n"), "--table brains");
  CHECK_CONTAINS(error("weights_0,weights_2\n1,2\n"), "b.csv:1: the column weights_1 is missing");
  CHECK_CONTAINS(error("weights_0,weights_1\n1,nan\n"), "b.csv:2: the weight \"nan\"");
  CHECK_CONTAINS(error("weights_0,weights_1\n1,2\n3\n"), "b.csv:3: this row has 1 values");
  CHECK_CONTAINS(error("weights_0\n"), "no brains");
}

TEST_ON_BOTH("an extinct world of foragers and a full one run, save and load") {
  for (const Changes& changes :
       {Changes{"count=40", "floor=0", "starvation=1e6", "predator.count=3", "commons=true"},
        Changes{"count=40", "meals_per_child=1", "eat_radius=9"}, Changes{"count=0"}}) {
    const Trial first(backend, set_up("foragers", changes));
    first->advance(4);
    const Trial trial(backend, saved_and_read(first->snapshot()));
    trial->advance(4);
    for (const Metric& metric : trial->measure()) CHECK(std::isfinite(metric.number()));
    CHECK(trial.metric("population") == (changes.size() == 3 ? 40 : 0));
  }
}

TEST_CASE("foragers refuse settings that cannot work") {
  const auto error = [](const Changes& changes) {
    return input_error([&] { set_up("foragers-classic", changes); });
  };
  CHECK_CONTAINS(error({"capacity=3"}), "at least the count, 30");
  CHECK_CONTAINS(error({"hidden=[2.5]"}), "whole numbers");
  CHECK_CONTAINS(error({"learning=reinforce", "memory=1"}), "memory = 1 must be 0");
  CHECK_CONTAINS(error({"rocks=1", "rock_size=0.2"}), "a third of body_size");
  const Changes pebbles{"rocks=1", "rock_size=0.1", "body_size=0.1"};
  const auto with_pebbles = [&](const char* change) {
    Changes changes = pebbles;
    changes.emplace_back(change);
    return error(changes);
  };
  CHECK(with_pebbles("predator.count=0") == "no error");
  CHECK_CONTAINS(with_pebbles("predator.count=1"), "a third of predator.body_size");
  CHECK_CONTAINS(with_pebbles("width=1e5"), "on a map so wide");
}

TEST_ON_BOTH("brushed foragers displace the worst, and an edit that is not finite does nothing") {
  Tiny tiny({"count=5", "capacity=6"});
  for (Index slot = 0; slot < 5; ++slot) {
    tiny.at("reward", slot) = std::array{2.0F, -1.0F, 7.0F, 0.5F, 1.0F}[slot];
  }
  const Trial trial(backend, tiny.state);
  trial->edit({.at = {50, 50, 0}, .radius = 5, .brush = 1, .amount = 3}, 0);
  const Snapshot after = trial->snapshot();
  const TableData& creatures = after.table("creatures");
  CHECK(by_id<uint64_t>(creatures, "id") == std::vector<uint64_t>{0, 2, 4, 5, 6, 7});
  CHECK(by_id<uint64_t>(creatures, "parents").back() == 2);

  const std::string digest = trial.digest();
  trial->edit({.at = {50, 50, 0}, .radius = NAN, .brush = 1}, 0);
  trial->edit({.kind = Edit::Kind::kMove, .at = {NAN, 5, 0}, .subject = {"creatures", 0}}, 0);
  CHECK(trial.digest() == digest);
}

TEST_ON_BOTH("the editor adds, moves and removes foragers and food") {
  Tiny tiny({"count=2", "capacity=6", "food=1", "acceleration=0"});
  tiny.place({{10, 10}, {90, 90}});
  tiny.place({{80, 80}}, "food");
  tiny.at("reward", 0) = tiny.at("reward", 1) = 1;
  const Trial trial(backend, tiny.state);
  const auto food = [&] { return trial->snapshot().table("food").rows_by_id().size(); };
  trial->edit({.at = {50, 50, 0}, .radius = 5, .brush = 1, .amount = 4}, 0);
  CHECK(trial.metric("population") == 6);
  trial->edit({.at = {50, 50, 0}, .radius = 5, .brush = 1}, 0);
  CHECK(trial.metric("deaths_removed") == 1);
  trial->edit({.kind = Edit::Kind::kErase, .at = {50, 50, 0}, .radius = 5.1F}, 0);
  trial->edit({.kind = Edit::Kind::kRemove, .subject = {"creatures", 1}}, 1);
  CHECK(trial.metric("deaths_removed") == 6);

  trial->edit({.at = {30, 30, 0}, .radius = 0.2F, .brush = 0, .amount = 3}, 0);
  CHECK(food() == 4);
  trial->edit({.kind = Edit::Kind::kMove, .at = {30, 30, 0}, .subject = {"creatures", 0}}, 0);
  const Trial resumed(backend, trial->snapshot());
  trial->advance(3);
  resumed->advance(3);
  CHECK(food() == 1);
  CHECK(trial.digest() == resumed.digest());
}

}  // namespace
}  // namespace biotope::test
