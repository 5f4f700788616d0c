// The tree code: how it scales, what it does with hard inputs, and whether long runs stay sound.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "bench/suite/plummer_sphere.hpp"

namespace biotope::bench {
namespace {

void time_tree(Bench& bench) {
  const Index count = bench.emulated() ? 2000 : 262144;
  const Running tenth = start_plummer_sphere(bench, count / 10, {}, 1);
  const double heap = heap_bytes();
  Running whole = start_plummer_sphere(bench, count, {"integrator=rk4"}, 1);
  const double bytes =
      bench.on_cpu() ? heap_bytes() - heap : static_cast<double>(whole.device().used_bytes());
  whole.set("integrator", "verlet");
  const auto times =
      bench.time_in_turns({[&] { tenth->advance(4); }, [&] { whole->advance(4); }}, 3);
  bench.check(tree_force_error(whole) < 1e-3, "forces match a float64 sum");
  bench.report_timed({"accuracy 1e-3", times[1] * 1e9 / 4 / count, "ns a particle-step"});
  bench.report_timed({"ten times the particles", times[1] / times[0], "x the time", at_most(15)});
  bench.report({"memory with RK4", bytes / count, "bytes a particle",
                bench.emulated() ? std::nullopt : std::optional(at_most(400))});
}

void time_hard_inputs(Bench& bench) {
  const Index count = bench.emulated() ? 2000 : 100000;
  const Running usual = start_plummer_sphere(bench, count, {"softening=0"}, 1);
  const auto time_with = [&](const char* name, float factor, float first) {
    Snapshot start = usual->snapshot();
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const auto along = start.table("particles").column("position").plane<float>(axis);
      for (float& x : along) x *= factor;
      along[0] += first;
      std::ranges::fill(start.table("particles").column("velocity").plane<float>(axis), 0.0F);
    }
    start.scene.settings["dt"] = {1e-12};
    start.scene.settings["detect_runaway"] = {false};
    const Running hard = bench.start(start, 1);
    const auto times =
        bench.time_in_turns({[&] { usual->advance(1); }, [&] { hard->advance(1); }}, 3);
    bench.report_timed({name, times[1] / times[0], "x a Plummer sphere's time", at_most(10)});
  };
  time_with("coincident", 0, 0);
  time_with("an outlier at 1e15", 1, 1e15F);
  time_with("collapsed to the floor", 1e-3F, 0);
  time_with("collapsed under the floor", 1e-5F, 0);
  time_with("a million times as wide", 1e6F, 0);
}

double half_mass_radius(const Running& sphere) {
  const auto at = vectors_of(sphere, "position");
  const glm::dvec3 centre =
      std::accumulate(at.begin(), at.end(), glm::dvec3(0)) / static_cast<double>(at.size());
  std::vector<double> radii(at.size());
  std::ranges::transform(at, radii.begin(),
                         [&](glm::dvec3 one) { return glm::distance(one, centre); });
  std::ranges::sort(radii);
  return radii[radii.size() / 2];
}

void validate_plummer(Bench& bench) {
  constexpr Index kCount = 20000;
  constexpr uint64_t kStepsInACrossing = 250;
  // G M^(5/2) / (2 |E|)^(3/2), with E = -3 pi G M^2 / (64 a).
  const double crossing = std::pow(32 * kScaleRadius / (3 * kPi), 1.5) / std::sqrt(kCount);
  const Running sphere = start_plummer_sphere(
      bench, kCount, {"softening=3", fmt::format("dt={}", crossing / kStepsInACrossing)});
  const double radius = half_mass_radius(sphere);
  const double energy = sphere.metric("total_energy");
  double radius_change = 0;
  double energy_change = 0;
  for (int look = 0; look < 50; ++look) {
    sphere->advance(kStepsInACrossing / 5);
    radius_change = std::max(radius_change, std::abs(half_mass_radius(sphere) / radius - 1));
    energy_change = std::max(energy_change, std::abs(sphere.metric("total_energy") / energy - 1));
  }
  bench.report({"half-mass radius", radius_change, "largest change", at_most(0.03)});
  bench.report({"energy", energy_change, "largest change", at_most(1e-3)});
}

const Registered kTreeCases[] = {
    Registered({"tree-step", kBenchmark, "a Plummer sphere: time and memory", time_tree}),
    Registered(
        {"tree-extremes", kBenchmark, "coincident, far and collapsed particles", time_hard_inputs}),
    Registered({"tree-plummer", kValidation,
                "a Plummer sphere stays as it is for ten crossing times", validate_plummer})};

}  // namespace
}  // namespace biotope::bench
