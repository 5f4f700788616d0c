// Counts of the bodies that are on trial.
#pragma once

#include "biotope/metrics.hpp"
#include "sim/engine/atomics.hpp"
#include "sim/engine/reduction.hpp"
#include "sim/machines/state.hpp"

namespace biotope::machines {

struct CountPlans {
  Genomes genomes;
  uint32_t* counts;

  BIOTOPE_HD void operator()(Index row) const { atomic_add(counts + plan_of(genomes, row), 1); }
};

struct CountParts {
  enum : uint8_t { kWheels, kSensors, kAlike, kCount };
  using Result = Sums<uint64_t, kCount>;

  Genomes genomes;
  const uint32_t* plan_counts;

  BIOTOPE_HD Result operator()(Index row) const {
    Result result;
    for (int node = 0; node < kNodes; ++node) {
      result.of[kWheels] += genomes.part(node, row) == Part::kWheel ? 1 : 0;
      result.of[kSensors] += genomes.part(node, row) == Part::kSensor ? 1 : 0;
    }
    result.of[kAlike] = plan_counts[plan_of(genomes, row)];
    return result;
  }
};

struct CountBroken {
  Trials trials;

  BIOTOPE_HD Sums<uint32_t, 1> operator()(Index row) const {
    const float sum = trials.position[0][row] + trials.position[1][row] + trials.spin[row];
    return {{fabsf(sum) < HUGE_VALF ? 0U : 1U}};
  }
};

template <class Backend>
Metrics measure(Backend& backend, State& state, Totals& totals) {
  state.plan_counts.fill_bytes(0);
  backend.for_each("measure", state.count(),
                   CountPlans{state.trials.genomes, state.plan_counts.data()});
  const auto parts =
      totals(backend, state.count(), CountParts{state.trials.genomes, state.plan_counts.data()});
  const auto mean = [&](int of) { return static_cast<double>(parts.of[of]) / state.count(); };
  const Champions champions = champions_in(state.champions);
  const auto latest = [&]<class T>(const T* column) {
    return state.finished == 0 ? T{} : backend.read(column + state.finished - 1);
  };
  return {{"generation", int64_t{state.finished}},
          {"best_meals", int64_t{latest(champions.meals)}},
          {"mean_meals", latest(champions.mean_meals)},
          {"falls", int64_t{latest(champions.falls)}},
          {"mean_wheels", mean(CountParts::kWheels)},
          {"mean_sensors", mean(CountParts::kSensors)},
          {"body_diversity", 1 - mean(CountParts::kAlike) / state.count()}};
}

}  // namespace biotope::machines
