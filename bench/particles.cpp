// Benchmarks of the particles world. bench/peers.py compares it with other programs.
#include <fmt/format.h>

#include "bench/bench.hpp"

namespace biotope::bench {
namespace {

using Changes = std::vector<std::string>;

constexpr uint64_t kMeltingSteps = 300;

/// A whole number of reviews of the list schedule, and several rebuilds.
constexpr uint64_t kTimedSteps = 64;

struct Timed {
  Running running;
  double particles;
  double pairs;
  double energy;
};

Timed melted(const Bench& bench, const std::string& scene, Changes changes, int threads = 1) {
  changes.insert(changes.begin(), "integrator=verlet");
  if (bench.emulated()) changes.emplace_back("count=2744");
  Running running = bench.start(scene, changes, threads);
  running->advance(bench.emulated() ? 10 : kMeltingSteps);
  const double particles = running.metric("particles");
  const double pairs = running.metric("pairs");
  const double energy = running.metric("total_energy");
  return {std::move(running), particles, pairs, energy};
}

/// Nanoseconds a particle-step of each run, which must have kept its energy meanwhile.
std::vector<double> time_steps(Bench& bench, const std::vector<const Timed*>& runs) {
  const uint64_t steps = bench.emulated() ? 2 : kTimedSteps * (bench.on_cpu() ? 1 : 8);
  std::vector<std::function<void()>> works;
  works.reserve(runs.size());
  for (const Timed* run : runs) works.emplace_back([=] { run->running->advance(steps); });
  std::vector<double> times = bench.time_in_turns(works, 3);
  bool kept = true;
  for (size_t k = 0; k < runs.size(); ++k) {
    const Running& running = runs[k]->running;
    kept = kept && std::abs(running.metric("total_energy") - runs[k]->energy) <
                       3e-3 * running.metric("kinetic_energy");
    times[k] *= 1e9 / static_cast<double>(steps) / runs[k]->particles;
  }
  bench.check(kept, "energy is conserved while timing");
  return times;
}

std::optional<Target> cpu_target(const Bench& bench, Target target) {
  return bench.on_cpu() ? std::optional(target) : std::nullopt;
}

void time_plasma(Bench& bench) {
  const Timed verlet = melted(bench, "plasma", {});
  const Timed rk4 = melted(bench, "plasma", {"integrator=rk4"});
  const Timed plane = melted(bench, "plasma", {"dimensions=2"});
  const auto times = time_steps(bench, {&verlet, &rk4, &plane});
  bench.report({"pairs a particle", verlet.pairs / verlet.particles});
  bench.report_timed({"Verlet", times[0], "ns a particle-step"});
  bench.report_timed({"RK4", times[1], "ns a particle-step"});
  bench.report_timed({"Verlet in 2D", times[2], "ns a particle-step"});
  bench.report_timed({"RK4 rate", 1e9 / times[1] / rk4.particles, "steps a second"});
  bench.report_timed({"RK4 step", times[1] / times[0], "Verlet steps", at_most(4.2)});
}

void time_scaling(Bench& bench) {
  const Timed tenth = melted(bench, "plasma", {"count=26214"});
  const Timed whole = melted(bench, "plasma", {});
  const Timed two_cores = melted(bench, "plasma", {}, 2);
  const auto times = time_steps(bench, {&tenth, &whole, &two_cores});
  bench.report_timed(
      {"ten times the particles", 10 * times[1] / times[0], "x the time", at_most(13)});
  if (bench.on_cpu())
    bench.report_timed({"two cores", times[1] / times[2], "x one", at_least(1.8)});
}

void time_mixtures(Bench& bench) {
  const Timed alike = melted(bench, "plasma", {});
  const Timed mixed = melted(bench, "plasma",
                             {"species.plus.charge=1.2", "species.plus.diameter=1.1",
                              "species.minus.charge=-0.8", "species.minus.diameter=0.9"});
  const Timed plane = melted(bench, "plasma-2d", {});
  const Timed storm = melted(bench, "storm", {});
  const std::vector runs{&alike, &mixed, &plane, &storm};
  auto times = time_steps(bench, runs);
  for (size_t k = 0; k < runs.size(); ++k) times[k] *= runs[k]->particles / runs[k]->pairs;
  bench.report_timed({"a pair in a mixture", times[1] / times[0], "x plasma's", at_most(2)});
  bench.report_timed({"a pair in storm", times[3] / times[2], "x plasma-2d's", at_most(2)});
}

void time_clouds(Bench& bench) {
  const auto clouds = [&](const char* separation) {
    return melted(bench, "plasma",
                  {"count=65536", "layout=clouds", "boundary=open", "closing_speed=0", separation});
  };
  const Timed near = clouds("separation=100");
  const Timed far = clouds("separation=10000");
  const auto times = time_steps(bench, {&near, &far});
  bench.report_timed({"10,000 apart", times[1] / times[0], "x the time side by side"});
}

void time_all_pairs(Bench& bench) {
  const Timed run =
      melted(bench, "plasma",
             {bench.on_cpu() ? "count=4096" : "count=32768", "cutoff=none", "boundary=open"});
  const double time = time_steps(bench, {&run})[0];
  bench.report_timed({"directed pairs", run.particles / time, "billion a second"});
}

void measure_memory(Bench& bench) {
  const double before = heap_bytes();
  const Timed run = melted(bench, "plasma", {"integrator=rk4"});
  const double bytes = bench.on_cpu() ? heap_bytes() - before
                                      : static_cast<double>(run.running.device().used_bytes());
  bench.check(run.pairs > 20 * run.particles, "the lists are full");
  bench.report(
      {"with RK4", bytes / run.particles, "bytes a particle", cpu_target(bench, at_most(300))});
}

void validate_drift(Bench& bench) {
  for (const std::string integrator : {"rk4", "verlet"}) {
    const Timed run = melted(bench, "plasma", {"integrator=" + integrator}, 0);
    run.running->advance(2000);
    const double drift = std::abs(run.running.metric("total_energy") - run.energy);
    bench.report({integrator + " energy drift", drift / run.running.metric("kinetic_energy"),
                  "of the kinetic energy", at_most(3e-4)});
    const double momentum =
        std::hypot(run.running.metric("momentum_x"), run.running.metric("momentum_y"),
                   run.running.metric("momentum_z"));
    bench.report({integrator + " momentum", momentum / run.particles, "a particle", at_most(1e-6)});
  }
}

const Registered kParticlesCases[] = {
    Registered({"particles-step", kBenchmark, "plasma, on one core or the GPU", time_plasma}),
    Registered({"particles-scaling", kBenchmark, "plasma by size and by cores", time_scaling}),
    Registered({"particles-mixtures", kBenchmark, "mixed charges and diameters", time_mixtures}),
    Registered({"particles-clouds", kBenchmark, "the cost of empty space", time_clouds}),
    Registered({"particles-all-pairs", kBenchmark, "Coulomb's law with no cutoff", time_all_pairs}),
    Registered({"particles-memory", kBenchmark, "all that plasma allocates", measure_memory}),
    Registered({"particles-drift", kValidation, "plasma over 2,000 steps", validate_drift})};

}  // namespace
}  // namespace biotope::bench
