// Heredity, ranking, reproducibility, and champions' files.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "bench/machines/hand_built.hpp"
#include "biotope/error.hpp"
#include "host/cpu/isa.hpp"
#include "sim/engine/registry.hpp"
#include "sim/machines/launches.hpp"
#include "sim/machines/settings.hpp"
#include "sim/machines/streams.hpp"
#include "sim/machines/tables.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::machines {
namespace {

using test::set_up;
using test::Trial;

int count_of(Design design, Part part) {
  int count = 0;
  for (int node = 0; node < kNodes; ++node) count += design.view().part(node, 0) == part ? 1 : 0;
  return count;
}

bool same(const Design& a, const Design& b) {
  using std::ranges::equal;
  return equal(a.radius, b.radius) && equal(a.bias, b.bias) && equal(a.direction, b.direction) &&
         equal(a.cone, b.cone) && equal(a.weights, b.weights);
}

/// Within bounds, with nothing left of parts that have gone.
bool well_formed(const Design& design) {
  bool well = true;
  for (int node = 0; node < kNodes; ++node) {
    const float radius = design.radius[node];
    const float cone = design.cone[node];
    well &= radius == 0 ? design.bias[node] == 0
                        : radius >= kLeastRadius && radius <= kMostRadius && cone == 0;
    well &= cone == 0 ? design.direction[node] == 0 : cone >= kLeastCone && cone <= kMostCone;
    well &= std::abs(design.direction[node]) <= 180;
    for (int sensor = 0; sensor < kNodes; ++sensor) {
      const float limit = radius > 0 && design.cone[sensor] > 0 ? kMostWeight : 0;
      well &= std::abs(design.weights[node * kNodes + sensor]) <= limit;
    }
  }
  return well;
}

Design mutated(Design design, Mutation mutation, uint64_t draw) {
  const Genomes view = design.view();
  Mutator(view, 0, {1, 0, draw, machines::kMutationStream}).mutate(mutation);
  return design;
}

TEST_CASE("machines: each mutation does one thing") {
  const Design car = sensible_car();
  for (uint64_t draw = 0; draw < 30; ++draw) {
    CHECK(count_of(mutated(car, Mutation::kAdd, draw), Part::kEmpty) == 5);
    CHECK(count_of(mutated(car, Mutation::kRemove, draw), Part::kEmpty) == 7);
    CHECK(same(mutated(car, Mutation::kNothing, draw), car));

    const Design moved = mutated(car, Mutation::kMove, draw);
    CHECK(!same(moved, car));
    CHECK(count_of(moved, Part::kWheel) == 2);
    CHECK(std::ranges::count(moved.weights, 2.0F) == 2);

    const Design changed = mutated(car, Mutation::kChange, draw);
    CHECK(!same(changed, car));
    CHECK(std::ranges::equal(changed.weights, car.weights));

    const Design rewired = mutated(car, Mutation::kWeights, draw);
    CHECK(!std::ranges::equal(rewired.weights, car.weights));
    CHECK(std::ranges::equal(rewired.radius, car.radius));
  }
}

TEST_CASE("machines: a long line of mutants stays well formed, from no parts to nine") {
  Design design;
  const Genomes view = design.view();
  std::set<int> sizes;
  int ill_formed = 0;
  for (uint64_t draw = 0; draw < 20000; ++draw) {
    Mutator(view, 0, {1, 0, draw, machines::kMutationStream}).mutate();
    ill_formed += well_formed(design) ? 0 : 1;
    sizes.insert(count_of(design, Part::kEmpty));
  }
  CHECK(ill_formed == 0);
  CHECK(sizes.size() == 10);
}

TEST_CASE("machines: courses start on either side, at many distances") {
  const auto settings = read_settings<Settings>(set_up("machines", {"count=1"}).scene);
  int left_first = 0;
  std::set<float> places;
  for (uint64_t generation = 0; generation < 100; ++generation) {
    const Course course = settings.lay_out(settings.course_number(1, generation));
    CHECK(course.food[0].x * course.food[1].x < 0);
    CHECK(std::abs(std::abs(course.food[0].x) - 4.5) <= 1.5);
    left_first += course.food[0].x < 0 ? 1 : 0;
    places.insert(course.food[1].x);
  }
  CHECK(std::abs(left_first - 50) < 20);
  CHECK(places.size() == 100);
}

TEST_ON_BOTH("machines: trials rank by meals, then by nearness, and a fall forfeits nearness") {
  Snapshot start = set_up("machines", {"count=5", "elite=5", "trial_steps=1", "course=3"});
  install(start, std::vector<Design>(5));
  const Course course = read_settings<Settings>(start.scene).lay_out(3);
  const Trials trials = trials_in(start.table("trials"));
  const float meals[] = {2, 1, 2, 2, 3};
  const float toward_food[] = {-0.5F, -0.4F, 0.5F, 0.6F, 0};
  for (Index row = 0; row < 5; ++row) {
    trials.meals[row] = meals[row];
    trials.position[0][row] = toward_food[row] * course.food[0].x;
  }
  trials.running[3] = 0;
  const Trial trial(backend, start);
  CHECK(trial.metric("best_meals") == 0);
  trial->advance(1);
  CHECK(test::by_id<uint32_t>(trial->snapshot().table("trials"), "lineage") ==
        std::vector<uint32_t>{4, 2, 0, 3, 1});
  CHECK(trial.metric("generation") == 1);
  CHECK(trial.metric("best_meals") == 3);
  CHECK(trial.metric("mean_meals") == 2);
  CHECK(trial.metric("falls") == 1);
}

TEST_ON_BOTH("machines: the census counts parts, and bodies may lack any") {
  Design eyes;
  eyes.cone[4] = 20;
  Snapshot start = set_up("machines", {"count=4", "trial_steps=40"});
  install(start, {Design{}, Design{}, eyes, steady_bodies()[0]});
  const Trial trial(backend, start);
  CHECK(trial.metric("mean_wheels") == 0.5);
  CHECK(trial.metric("mean_sensors") == 0.25);
  CHECK(trial.metric("body_diversity") == 1 - (4.0 + 1 + 1) / 16);
  trial->advance(39);
  const auto heights = test::by_id<float>(trial->snapshot().table("trials"), "position", 1);
  for (Index row = 0; row < 3; ++row) CHECK(std::abs(heights[row] - kHalfHeight) < 0.002);
}

TEST_ON_BOTH("machines: the best is the parent of all, while tournaments keep many lines") {
  const auto lines_after_one = [&](const char* selection) {
    const Trial trial(backend, set_up("machines", {"count=100", "trial_steps=20", selection}));
    trial->advance(20);
    const Snapshot end = trial->snapshot();
    const auto lineages = test::by_id<uint32_t>(end.table("trials"), "lineage");
    CHECK(lineages[0] == end.table("champions").column("lineage").plane<uint32_t>()[0]);
    const Design champion = design_in(end.table("champions"), 0);
    const auto copies = std::ranges::count_if(
        designs_in(end.table("trials")), [&](const Design& one) { return same(one, champion); });
    CHECK(copies >= 1);
    CHECK(copies < 30);
    return std::set(lineages.begin(), lineages.end()).size();
  };
  CHECK(lines_after_one("selection=best") == 1);
  CHECK(lines_after_one("selection=tournament") > 20);
}

TEST_ON_BOTH("machines: a run is reproducible, resumed in mid-generation too") {
  test::check_reproducible(backend, set_up("machines-hills", {"count=37", "trial_steps=17"}), 45);
}

TEST_CASE("machines: every generation's champion is kept") {
  const Snapshot start = set_up("machines", {"count=3", "trial_steps=1"});
  test::check_reproducible("cpu", start, 150);
  const Trial trial("cpu", start);
  trial->advance(150);
  const auto numbers = test::by_id<uint32_t>(trial->snapshot().table("champions"), "generation");
  REQUIRE(numbers.size() == 150);
  for (uint32_t row = 0; row < 150; ++row) CHECK(numbers[row] == row + 1);
}

TEST_ON_BOTH("machines: lanes of any width give the bits of a plain float") {
  const Snapshot start = set_up("machines-hills", {"count=50", "trial_steps=90"});
  const auto digest_on = [&](const test::Backend& where, Isa isa) {
    const Isa before = active_isa();
    limit_isa(isa);
    const Trial trial(where, start);
    trial->advance(200);
    limit_isa(before);
    return trial.digest();
  };
  const std::string expected = digest_on("cpu", Isa::kBaseline);
  CHECK(digest_on(backend, Isa::kAvx512) == expected);
  CHECK(digest_on("cpu", Isa::kAvx2) == expected);
}

TEST_CASE("machines: evolution finds eaters, unless it is blind") {
  const auto meals = [](const char* blind) {
    const Trial trial("cpu", set_up("machines", {"count=128", blind}));
    trial->advance(uint64_t{12} * 800);
    return trial.metric("best_meals");
  };
  CHECK(meals("blind=false") >= 6);
  CHECK(meals("blind=true") <= 3);
}

TEST_CASE("machines: a champion's file replays its trial, and founds a run") {
  const test::ScratchFolder folder;
  folder.must("biotope run machines-hills --backend cpu --set count=128 --steps 3200 --out run");
  folder.must("biotope export run --generation 3 --to champion.toml");
  CHECK(read_file(folder / "champion.toml").size() < 2000);

  const auto device = test::open("cpu");
  const auto from = [&](const Source& source) { return start_run(*device, source).world; };
  const TableData champions = from({folder / "run"})->snapshot().table("champions");
  const Design champion = design_in(champions, 2);
  {
    const auto replay = from({folder / "champion.toml"});
    replay->advance(800);
    const TableData again = replay->snapshot().table("champions");
    CHECK(same(design_in(again, 0), champion));
    CHECK(replay->measure().at("best_meals") > 0);
    for (const char* column : {"meals", "course"}) {
      CHECK(test::by_id<uint32_t>(again, column)[0] == test::by_id<uint32_t>(champions, column)[2]);
    }
  }
  Source founded{"machines-classic"};
  founded.set("from=" + (folder / "champion.toml").string());
  const auto founders = designs_in(from(founded)->snapshot().table("trials"));
  CHECK(founders.size() == 100);
  CHECK(same(founders[0], champion));
  CHECK(std::ranges::count_if(founders, [&](auto& one) { return same(one, champion); }) < 30);

  const test::Outcome late = folder.run("biotope export run --generation 5 --to late.toml");
  CHECK(late.code == 2);
  CHECK_CONTAINS(late.err, "4 have finished");
  write_file(folder / "other.toml", "world = \"machines\"\n");
  CHECK_CONTAINS(folder.run("biotope run machines --backend cpu --from other.toml").err,
                 "there is no machine in it");
}

TEST_CASE("machines: a bad scene is refused with its cause") {
  const auto error = [](const test::Changes& changes) {
    return test::input_error([&] { set_up("machines", changes); });
  };
  CHECK_CONTAINS(error({"node.center.part=wheel"}), "did you mean 'centre'");
  CHECK_CONTAINS(error({"node.top.radius=0.3"}), "needs part = \"wheel\"");
  CHECK_CONTAINS(error({"node.top.part=wheel", "node.top.radius=2"}), "at most 0.5");
  CHECK_CONTAINS(error({"node.top.part=sensor", "node.left.part=wheel", "node.left.weights=[1,2]"}),
                 "one number for each sensor: top");
  CHECK_CONTAINS(error({"food_far=10"}), "beyond the cliffs");
  CHECK_CONTAINS(error({"substeps=1"}), "too few");
  CHECK_CONTAINS(error({"count=10", "elite=11"}), "at most 10");
}

TEST_CASE("machines: tables that do not fit the scene are refused before anything is allocated") {
  Snapshot late = set_up("machines", {"count=2"});
  Snapshot huge = late;
  late.clock.step = 5000;
  huge.scene.settings["count"] = {int64_t{100'000'000}};
  for (const Snapshot& foreign : {late, huge}) {
    const auto device = test::open("cpu");
    CHECK_CONTAINS(test::input_error([&] { build_world(*device, foreign); }), "do not fit");
    CHECK(device->peak_bytes() == 0);
  }
}

TEST_ON_BOTH(
    "machines: motion that is not finite ends the run, even if its generation ends first") {
  for (const uint64_t steps : {3, 5, 12}) {
    Snapshot start = set_up("machines", {"count=3", "trial_steps=5"});
    const Trials trials = trials_in(start.table("trials"));
    trials.position[0][1] = trials.position[1][1] = std::numeric_limits<float>::max();
    trials.velocity[0][1] = trials.velocity[1][1] = std::numeric_limits<float>::max();
    const Trial trial(backend, start);
    CHECK_THROWS_AS(trial->advance(steps), RunError);
  }
}

TEST_CASE("machines: launches are short, and take every trial through every step") {
  for (const Index count : {1U, 4096U, 100'000U, 1'048'577U, 100'000'000U}) {
    for (const uint32_t substeps : {1U, 4U, 7U, 64U}) {
      constexpr uint32_t kSteps = 300;
      std::map<std::pair<Index, Index>, uint32_t> steps_by_range;
      bool all_short = true;
      for_each_launch(count, kSteps, substeps, [&](const Launch& launch) {
        const uint64_t in_turn = uint64_t{launch.steps} * substeps;
        all_short &= in_turn <= kMostSubstepsInTurn && in_turn * launch.rows <= kMostSubstepsInAll;
        steps_by_range[{launch.first, launch.first + launch.rows}] += launch.steps;
      });
      CHECK(all_short);
      Index next = 0;
      for (const auto& [range, steps] : steps_by_range) {
        REQUIRE((range.first == next && steps == kSteps));
        next = range.second;
      }
      CHECK(next == count);
    }
  }
}

}  // namespace
}  // namespace biotope::machines
