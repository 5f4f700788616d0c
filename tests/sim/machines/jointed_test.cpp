// Jointed machines, against closed forms and Box2D.
#include <algorithm>

#include "bench/machines/box2d_jointed.hpp"
#include "host/cpu/isa.hpp"
#include "sim/machines/tables.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::machines::jointed {
namespace {

using test::Changes;
using test::Trial;

Snapshot on_the_flat(Changes changes) {
  changes.insert(changes.begin(), {"step_height=0", "gap_width=0"});
  return test::set_up("machines-jointed", changes);
}

TEST_ON_BOTH("jointed: a car rolls at its wheels' speed, and stops at a wall") {
  // With more grip, two driven wheels would climb it.
  for (const bool walled : {false, true}) {
    Snapshot state = on_the_flat(
        {"count=1", walled ? "step_height=2" : "step_height=0", "course=1", "friction=0.3"});
    const auto trials = view_of<Trials>(state.table("trials"));
    for (const char* gene : {"radius", "half_length", "rest", "weights"}) {
      std::ranges::fill(state.table("trials").column(gene).bytes, std::byte{});
    }
    *trials.genomes.radius[0] = kSegmentRadius;
    *trials.genomes.half_length[0] = 0.5F;
    for (const int wheel : {1, 3}) {
      *trials.genomes.radius[wheel] = 0.25F;
      *trials.genomes.weights[first_weight_of(wheel)] = 1;
    }
    trials.start(0);
    const Trial trial(backend, state);
    trial->advance(200);
    state = trial->snapshot();
    const auto end = view_of<Trials>(state.table("trials"));
    if (walled) {
      const Course course = lay_out(read_settings<Settings>(state.scene), 1);
      float block = 1;
      while (course.top(block) - course.top(block - 1) < 0.25F) ++block;
      CHECK(*end.distance < block * Course::kLength);
      CHECK(std::abs(*end.velocity.x[0]) < 0.5);
    } else {
      CHECK(*end.velocity.x[0] == doctest::Approx(6 * 0.25).epsilon(1e-3));
      CHECK(*end.position.y[0] == doctest::Approx(0.25).epsilon(0.01));
    }
  }
}

TEST_ON_BOTH("jointed: without motors or friction, a body's centre of mass falls straight down") {
  Snapshot state = on_the_flat({"count=32", "friction=0", "torque=0"});
  const auto centre_of = [&](Index row) {
    const auto trials = view_of<Trials>(state.table("trials"));
    Vec2 moment{};
    for (int part = 0; part < kParts; ++part) {
      moment += part_mass(trials.genomes.radius[part][row], trials.genomes.half_length[part][row]) *
                Vec2(trials.position.x[part][row], 1);
    }
    return moment.x / moment.y;
  };
  std::vector<float> before;
  before.reserve(32);
  for (Index row = 0; row < 32; ++row) before.push_back(centre_of(row));
  const Trial trial(backend, state);
  trial->advance(30);
  state = trial->snapshot();
  for (Index row = 0; row < 32; ++row) CHECK(std::abs(centre_of(row) - before[row]) < 1e-3);
}

TEST_CASE("jointed: random machines go where they go in Box2D") {
  constexpr Index kCount = 128;
  Snapshot state = on_the_flat({"count=128"});
  const auto settings = read_settings<Settings>(state.scene);
  const Trial trial("cpu", state);
  trial->advance(40);
  Snapshot end = trial->snapshot();
  const auto ours = view_of<Trials>(end.table("trials"));
  std::vector<float> errors;
  std::vector<float> moves;
  for (Index row = 0; row < kCount; ++row) {
    Box2dRace race(ours.genomes, row, settings, lay_out(settings, 1));
    const Vec2 start = race.torso();
    race.advance(40);
    errors.push_back(std::hypot(race.torso().x - ours.position.x[0][row],
                                race.torso().y - ours.position.y[0][row]));
    moves.push_back(std::hypot(race.torso().x - start.x, race.torso().y - start.y));
  }
  std::ranges::sort(errors);
  std::ranges::sort(moves);
  MESSAGE("after 2 s, the median error is ", errors[kCount / 2], " m of ", moves[kCount / 2]);
  CHECK(errors[kCount / 2] < 0.1 * moves[kCount / 2]);
}

TEST_ON_BOTH("jointed: every back end and instruction set gives the same bits") {
  const Snapshot start = test::set_up("machines-jointed", {"count=40", "trial_steps=7"});
  const std::string digest = test::check_reproducible(backend, start, 24);
  const Isa best = active_isa();
  for (const Isa isa : {Isa::kBaseline, Isa::kAvx2, best}) {
    limit_isa(isa);
    const Trial trial("cpu", start);
    trial->advance(24);
    CHECK(trial.digest() == digest);
  }
}

TEST_CASE("jointed: on one course, the map keeps the best of each plan, and bodies grow") {
  const Trial trial("cpu",
                    test::set_up("machines-jointed", {"count=128", "trial_steps=100", "course=5"}));
  trial->advance(100);
  const Metrics first = trial->measure();
  std::vector<float> best(kBodyPlans);
  for (int generation = 1; generation < 20; ++generation) {
    trial->advance(100);
    Snapshot state = trial->snapshot();
    const auto map = view_of<EliteMap>(state.table("map"));
    for (const Index plan : state.table("map").rows_by_id()) {
      CHECK(map.distance[plan] >= std::exchange(best[plan], map.distance[plan]));
      CHECK(view_of<Genomes>(state.table("trials")).plan(plan) == plan);
    }
  }
  CHECK(trial.metric("body_plans") > first.at("body_plans"));
  CHECK(trial.metric("best_distance") > first.at("best_distance"));
}

TEST_CASE("jointed: machines go from a run into a scene of either kind of body") {
  const test::ScratchFolder folder;
  const std::string small = " --backend cpu --set count=16 --set trial_steps=20 --steps 40";
  folder.must("biotope run machines-jointed --out jointed" + small);
  folder.must("biotope run machines --out wheeled" + small);
  CHECK_CONTAINS(folder.must("biotope run machines --from jointed" + small + " 2>&1"),
                 "only the wheels");
  CHECK_CONTAINS(folder.must("biotope run machines-jointed --from wheeled" + small + " 2>&1"),
                 "only the wheels");
  folder.must(
      "biotope run machines-jointed --backend cpu --set count=16 --steps 0 --from jointed --out "
      "again");
  folder.must(
      "for run in jointed again; do biotope export $run --to $run.csv; cut -d, -f1-251 $run.csv "
      ">$run.genes; done; cmp jointed.genes again.genes");
}

}  // namespace
}  // namespace biotope::machines::jointed
