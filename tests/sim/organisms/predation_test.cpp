#include "bench/books.hpp"
#include "tests/sim/organisms/small_pond.hpp"

namespace biotope::organisms {
namespace {

TEST_ON_BOTH("organisms: size and diet decide a bite, which feeds the killer and leaves meat") {
  for (const float diet : {0.5F, 1.0F}) {
    const SmallPond pond(2, 0, {"predation=true", "gape=1", "prey_yield=0.5"});
    pond.bodies.position.put(1, {520, 500});
    pond.bodies.genes[kDiet][0] = pond.bodies.genes[kDiet][1] = diet;
    pond.bodies.genes[kSize][0] = 1;
    pond.bodies.radius[0] = 23;
    const SmallPond next = pond.after(backend);
    const bool kills = 23 * diet > 12;
    CHECK(next.metrics.at("deaths_eaten") == (kills ? 1 : 0));
    CHECK(next.metrics.at("hunters") == (kills ? 1 : 0));
    CHECK(next.metrics.at("meat_food") == (kills ? 1 : 0));
    CHECK(next.bodies.energy[0] == doctest::Approx(kills ? 7.5 : 5).epsilon(0.002));
  }
}

TEST_ON_BOTH("organisms: mates must be near enough in diet") {
  for (const float diet : {0.2F, 0.4F}) {
    const SmallPond pond(2, 0, {"diet_tolerance=0.3"});
    pond.bodies.position.put(1, {510, 500});
    pond.bodies.genes[kDiet][1] = diet;
    for (const Index slot : {0U, 1U}) {
      pond.bodies.breedability[slot] = 1;
      pond.bodies.set_energy(slot, quantised(11));
    }
    CHECK(pond.after(backend).metrics.at("births") == (diet < 0.3F ? 1 : 0));
  }
}

TEST_ON_BOTH("organisms: a reef is reproducible, and its books balance") {
  const Snapshot start =
      test::set_up("reef", {"count=150", "first_diet=1", "gape=3", "growth_steps=4",
                            "mating_energy=1", "regeneration=0.1", "handling_steps=3"});
  test::check_reproducible(backend, start, 24);
  const test::Trial trial(backend, start);
  trial->advance(24);
  CHECK(trial.metric("deaths_eaten") > 0);
  CHECK(bench::energy_books(trial->measure()) == 0);
  CHECK(bench::population_books(trial->measure()) == 150);
}

}  // namespace
}  // namespace biotope::organisms
