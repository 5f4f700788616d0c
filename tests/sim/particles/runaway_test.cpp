#include "biotope/error.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

TEST_ON_BOTH("a step that is too long is caught, with and without a thermostat") {
  for (const char* thermostat : {"thermostat=none", "thermostat=langevin", "thermostat=bussi"}) {
    const Trial trial(backend, set_up("plasma", {"count=216", "integrator=verlet", thermostat}));
    trial->advance(10);
    trial.retune({"dt=0.08"});
    CHECK_THROWS_WITH_AS(trial->advance(500), doctest::Contains("dt = 0.08 is too long"), RunError);
  }
}

TEST_CASE("heat that has a cause is no runaway") {
  const auto heats = [](const std::string& scene, const Changes& changes, const Changes& later) {
    const Trial trial("cpu", set_up(scene, Changes{"count=400", "integrator=verlet"} + changes));
    trial->advance(40);
    const double before = trial.metric("kinetic_energy");
    trial.retune(later);
    trial->advance(600);
    return trial.metric("kinetic_energy") > 10 * before;
  };
  CHECK(heats("plasma", {"thermostat=langevin"}, {"temperature=100", "dt=0.002", "friction=5"}));
  CHECK(heats("plasma", {"temperature=0.1"}, {"coulomb_constant=60", "dt=0.002"}));
  CHECK(heats("plasma", {}, {"electric_field=[10, 0, 0]", "dt=0.002"}));
  CHECK(heats("burst", {"coulomb_constant=0.01"}, {"coulomb_constant=10"}));

  const Trial cold("cpu",
                   set_up("crystal", {"count=400", "temperature=0.01", "final_temperature=0.01"}));
  const Trial bonded("cpu", set_up("membrane", {"count=900"}));
  for (const Trial* trial : {&cold, &bonded}) {
    for (int drag = 0; drag < 20; ++drag) {
      (*trial)->advance(40);
      const auto along = static_cast<float>(drag);
      CHECK_NOTHROW((*trial)->edit({.kind = Edit::Kind::kMove, .at = {along, 5, 5}}, 7));
    }
    (*trial)->advance(400);
  }
}

}  // namespace
}  // namespace biotope::test
