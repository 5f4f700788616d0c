// Schedules, replays and phylogenies.
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "host/io/checkpoint.hpp"
#include "host/io/csv_table.hpp"
#include "host/io/digest.hpp"
#include "host/lib/replay.hpp"
#include "sim/engine/text.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

/// A simulation as the commands start it.
struct Running {
  std::unique_ptr<Device> device;
  Run simulation;

  Running(const Backend& backend, const std::string& name, const Changes& changes = {})
      : device(open(backend, 1)) {
    Source source{.name = name, .replayable = true};
    for (const std::string& change : changes) source.set(change);
    simulation = start_run(*device, source);
  }

  Timeline* operator->() const { return simulation.timeline.get(); }
  [[nodiscard]] World& world() const { return *simulation.world; }
  [[nodiscard]] std::string digest() const { return biotope::digest(world().snapshot()); }

  [[nodiscard]] std::string value(const std::string& key) const {
    return to_text(world().scene().settings.at(key).value);
  }

  void save(const Path& path) const {
    write_checkpoint(path, simulation.timeline->snapshot(), simulation.run_id);
  }
};

struct Small {
  std::string scene;
  Changes changes;
  std::pair<std::string, Value> live;
};

/// Each world, small, and with births and deaths from the first steps on.
const Small kSmallScenes[] = {
    {"plasma-2d", {"count=200"}, {"dt", 0.002}},
    {"predators",
     {"count=60", "floor_share=0.5", "sight=8", "reproduction=sexual", "hunger_rate=200",
      "starvation=400", "eat_radius=3", "meals_per_child=1"},
     {"mutation", 0.3}},
    {"pond",
     {"count=40", "lifespan=25", "regeneration=0.2", "growth_steps=2", "mating_energy=0.01",
      "birth_energy=0.5"},
     {"plant_rate", 3.0}},
    {"jar-evolving",
     {"width=24", "height=12", "species.rabbit.share=0.1"},
     {"species.plant.bite", 9.0}},
    {"machines", {"count=12", "trial_steps=8", "elite=2", "substeps=2"}, {"torque", 1.0}}};

constexpr const char* kScheduled = R"(world = "particles"
count = 216
dt = 0.004
[schedule]
slow = { key = "dt", at = 10, until = 20, every = 4, to = 0.002 }
back = { key = "dt", at = 25, to = 0.003 }
exact = { key = "integrator", at = 0, to = "rk4" }
)";

TEST_ON_BOTH("a schedule gives the run that changing each value by hand gives") {
  const ScratchFolder folder;
  write_file(folder / "s.toml", kScheduled);
  const Running scheduled(backend, folder / "s.toml");
  scheduled->advance(27);

  const Trial by_hand(backend, set_up("world = 'particles'\ncount = 216\ndt = 0.004"));
  by_hand.retune({"integrator=rk4"});
  for (const auto& [step, dt] :
       {std::pair{14U, 0.0032}, {18U, 0.0024}, {20U, 0.002}, {25U, 0.003}}) {
    by_hand->advance(step - by_hand->step());
    by_hand.retune({fmt::format("dt={}", dt)});
  }
  by_hand->advance(2);
  CHECK(scheduled.digest() == by_hand.digest());
  CHECK(scheduled.world().time() == doctest::Approx(0.056 + 0.0128 + 0.0048 + 0.01 + 0.006));
  CHECK(to_text(scheduled->rewound(scheduled.world().scene()).settings.at("dt").value) == "0.004");
}

TEST_CASE("a schedule survives a resume in mid-ramp, and can be added to a checkpoint") {
  const ScratchFolder folder;
  write_file(folder / "s.toml", kScheduled);
  const auto run = [&](const std::string& arguments) {
    return folder.must("biotope run --backend cpu " + arguments + " | grep ^digest");
  };
  const std::string whole = run("s.toml --steps 30");
  run("s.toml --steps 15 --out r");
  CHECK(run("r --until 30 --out r") == whole);
  CHECK(run("r/scene.toml --steps 30") == whole);
  CHECK(run("r --steps 5 --set schedule.now.key=dt --set schedule.now.at=30 --set "
            "schedule.now.to=0.001") == run("r --steps 5 --set dt=0.001"));
}

TEST_CASE("a bad schedule or script is refused at the start, with its line") {
  const ScratchFolder folder;
  const std::pair<std::string, std::string> cases[] = {
      {"schedule.a = { key = 'temprature', to = 1 }", "did you mean 'temperature'"},
      {"schedule.a = { key = 'count', to = 1 }", "cannot be scheduled"},
      {"schedule.a = { key = 'dt', at = 5 }", "s.toml:3: [schedule.a] needs `to`"},
      {"schedule.a = { key = 'dt', at = 5, to = -1 }", "s.toml:3: schedule.a.to = -1"},
      {"schedule.a = { key = 'dt', at = 5, until = 4, to = 0.001 }", "must be at least 5"},
      {"schedule.a = { key = 'integrator', until = 4, to = 'rk4' }", "only a number"},
      {"schedule.a = { key = 'dt', until = 9, to = 0.001 }\n"
       "schedule.b = { key = 'dt', at = 5, to = 0.002 }",
       "overlaps [schedule.a]"},
      {"script = '9 set { count = 5 }'", "mid-run"},
      {"script = '9 paint { }'", "script:1: expected a step"},
      {"script = '9 brush { with = \"gold\" }'", "must be one of"},
      {"script = '9 erase { radios = 2 }'", "unknown key 'radios'"},
      {"script = '''\n9 set { dt = 0.001 }\n8 set { dt = 0.002 }'''", "script:2: steps must not"}};
  for (const auto& one : cases) {
    write_file(folder / "s.toml", "world = 'particles'\ncount = 216\n" + one.first);
    CHECK_CONTAINS(input_error([&] { Running("cpu", folder / "s.toml"); }), one.second);
  }
}

/// Uses every tool that the world has, before the first step, between steps and after the last.
void meddle(const Running& running, const Small& small) {
  const Display display = running.world().display();
  const Vec3 middle = (display.low + display.high) / 2.0F;
  const float radius = (display.high.x - display.low.x) / 7;
  const auto subject = [&](size_t nth) {
    const std::string name = running.world().shown_tables().front().table->name();
    const TableData table = running.world().snapshot().table(name);
    const Index row = table.rows_by_id().at(nth);
    const ColumnData* ids = table.find("id");
    if (ids == nullptr) return Subject{name, row};
    return Subject{
        name, ids->type == Type::kU32 ? ids->plane<uint32_t>()[row] : ids->plane<uint64_t>()[row]};
  };
  for (uint32_t brush = 0; brush < display.brushes.size(); ++brush) {
    running->edit({Edit::Kind::kBrush, middle * 1.1F, radius, brush, 3, {}, brush + 1});
  }
  running->advance(3);
  running->retune({{small.live.first, {small.live.second}}});
  if (display.can_erase) running->edit({.kind = Edit::Kind::kRemove, .subject = subject(2)});
  running->advance(4);
  if (display.can_erase) running->edit({Edit::Kind::kErase, middle / 2.0F, radius});
  if (display.can_move) {
    running->edit({.kind = Edit::Kind::kMove, .at = middle / 2.0F, .subject = subject(1)});
  }
}

TEST_ON_BOTH("a replay ends where the session did, in every world") {
  const ScratchFolder folder;
  for (const Small& small : kSmallScenes) {
    INFO(small.scene);
    const Running untouched(backend, small.scene, small.changes);
    untouched->advance(7);
    untouched.save(folder / "later.ckpt");
    for (const bool resumed : {false, true}) {
      const Running session = resumed ? Running(backend, folder / "later.ckpt")
                                      : Running(backend, small.scene, small.changes);
      meddle(session, small);
      CHECK(session.digest() != untouched.digest());
      write_replay(folder / "a.replay", session.simulation, session.simulation.start.scene);

      const Running begun(backend, folder / "a.replay");
      CHECK(begun.value("steps") == "7");
      begun->advance(3);
      begun.save(folder / "half.ckpt");
      const Running ended(backend, folder / "half.ckpt");
      ended->advance(4);
      CHECK(ended.digest() == session.digest());
    }
  }
}

struct Ancestor {
  std::vector<uint64_t> parents;
  double origin;
  double destruction;
  double row;
};

std::map<uint64_t, Ancestor> read_phylogeny(const Path& path) {
  const CsvTable table(path);
  const auto lists = table.texts("ancestor_list");
  const auto ids = table.numbers("id");
  const auto origin = table.numbers("origin_time");
  const auto destruction = table.numbers("destruction_time");
  const auto rows = table.numbers("row");
  std::map<uint64_t, Ancestor> tree;
  for (size_t i = 0; i < ids.size(); ++i) {
    Ancestor& one = tree[static_cast<uint64_t>(ids[i])] = {{}, origin[i], destruction[i], rows[i]};
    if (lists[i] == "[none]") continue;
    for (const auto id : split(std::string_view(lists[i]).substr(1, lists[i].size() - 2), ',')) {
      one.parents.push_back(parse_number<uint64_t>(id).value());
    }
  }
  return tree;
}

/// Every ancestor is there and lived when its child was born, and no dead end is left.
void check_whole_and_pruned(const std::map<uint64_t, Ancestor>& tree) {
  std::set<uint64_t> parents;
  size_t faults = 0;
  for (const auto& [id, one] : tree) {
    for (const uint64_t parent : one.parents) {
      parents.insert(parent);
      faults += tree.at(parent).origin >= one.origin || tree.at(parent).destruction < one.origin;
    }
  }
  for (const auto& [id, one] : tree)
    faults += !std::isinf(one.destruction) && !parents.contains(id);
  CHECK(faults == 0);
  CHECK(!parents.empty());
}

TEST_ON_BOTH("a phylogeny is whole and pruned, survives a resume and leaves the run alone") {
  const ScratchFolder folder;
  for (const Small& small : std::span(kSmallScenes).subspan(1)) {
    INFO(small.scene);
    const auto run = [&](const std::string& arguments) {
      return folder.must("biotope run --threads 1 --backend " + backend + ' ' + arguments +
                         " | grep ^digest");
    };
    const std::string scene =
        fmt::format("{} --set {}", small.scene, fmt::join(small.changes, " --set "));
    CHECK(run(scene + " --steps 50 --phylogeny --force --out whole") == run(scene + " --steps 50"));
    run(scene + " --steps 21 --phylogeny --force --out r");
    run("r --until 50 --out r");
    CHECK(read_file(folder / "r/phylogeny.csv") == read_file(folder / "whole/phylogeny.csv"));
    check_whole_and_pruned(read_phylogeny(folder / "r/phylogeny.csv"));
  }
  CHECK_CONTAINS(folder.run("biotope run plasma --set count=216 --phylogeny --out p").err,
                 "no phylogeny");
}

/// Each world hands something down in a column of its own, apart from any pedigree.
TEST_CASE("a phylogeny leads each of the living to the founder whose mark it carries") {
  const ScratchFolder folder;
  const auto check = [&]<class Mark>(Snapshot start, const char* table, const char* column, Mark,
                                     uint64_t steps) {
    const std::span<Mark> marks = start.table(table).column(column).template plane<Mark>();
    std::iota(marks.begin(), marks.end(), Mark{1000});
    write_checkpoint(folder / "start.ckpt", start, "0123456789abcdef");
    const std::string run =
        "biotope run start.ckpt --backend cpu --threads 1 --phylogeny --force --steps ";
    folder.must(run + "0 --out first; " + run + std::to_string(steps) + " --out last");
    const auto founders = read_phylogeny(folder / "first/phylogeny.csv");
    const auto tree = read_phylogeny(folder / "last/phylogeny.csv");
    const Snapshot end = read_checkpoint(folder / "last/state.ckpt", HUGE_VAL).snapshot;
    size_t grandchildren = 0;
    for (const auto& [id, one] : tree) {
      uint64_t root = id;
      size_t depth = 0;
      for (; !tree.at(root).parents.empty(); ++depth) root = tree.at(root).parents.front();
      if (std::isnan(one.row) || !founders.contains(root)) continue;
      grandchildren += depth >= 2 ? 1 : 0;
      CHECK(end.table(table).column(column).template plane<Mark>()[static_cast<size_t>(one.row)] ==
            marks[static_cast<size_t>(founders.at(root).row)]);
    }
    CHECK_MESSAGE(grandchildren > 0, std::string(table));
  };
  check(set_up("foragers", kSmallScenes[1].changes), "creatures", "founder", uint64_t{}, 400);
  check(set_up("pond", kSmallScenes[2].changes), "organisms", "founder", uint64_t{}, 100);
  check(set_up("jar-evolving", {"width=48", "height=24", "species.rabbit.mutation_chance=0"}),
        "cells", "copy_above", uint32_t{}, 200);
  check(set_up("machines", kSmallScenes[4].changes), "trials", "lineage", uint32_t{}, 50);
}

}  // namespace
}  // namespace biotope::test
