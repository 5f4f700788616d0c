#include "sim/particles/measures.hpp"

namespace biotope::particles {

Metrics list_metrics(const State& state, const Kinetics& kinetics, const PairTotals& pairs) {
  const double kinetic = kinetics.of[3];
  const double freedom = double{1} * state.count * state.box.dimensions;
  Metrics metrics{{"particles", int64_t{state.count}},
                  {"kinetic_energy", kinetic},
                  {"potential_energy", pairs.energy},
                  {"total_energy", kinetic + pairs.energy},
                  {"temperature", state.count > 0 ? 2 * kinetic / freedom : 0.0}};
  for (int axis = 0; axis < state.box.dimensions; ++axis) {
    metrics.push_back({std::string("momentum_") + "xyz"[axis], kinetics.of[axis]});
  }
  metrics.push_back({"pairs", pairs.pairs});
  return metrics;
}

}  // namespace biotope::particles
