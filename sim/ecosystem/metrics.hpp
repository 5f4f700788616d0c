// The totals behind the metrics. They are integers, so they are the same on every back end.
#pragma once

#include "biotope/metrics.hpp"
#include "sim/ecosystem/state.hpp"
#include "sim/engine/reduction.hpp"

namespace biotope::ecosystem {

using SumsBySpecies = Sums<uint64_t, kCodes>;

struct MassTotals {
  uint64_t fertilizer = 0;
  SumsBySpecies mass;
  Sums<uint32_t, kCodes> count;

  BIOTOPE_HD void merge(const MassTotals& other) {
    fertilizer += other.fertilizer;
    mass.merge(other.mass);
    count.merge(other.count);
  }
};

/// `value` under its species' code. Choosing, rather than indexing, keeps the sums in registers.
template <class Number>
BIOTOPE_HD Sums<Number, kCodes> filed_under(uint32_t species, Number value) {
  Sums<Number, kCodes> sums;
  BIOTOPE_UNROLL
  for (uint32_t code = 1; code < kCodes; ++code) sums.of[code] = value * Number{species == code};
  return sums;
}

struct CountCell {
  const uint64_t* fertilizer;
  const uint8_t* species;
  const uint32_t* mass;

  BIOTOPE_HD MassTotals operator()(Index cell) const {
    return {fertilizer[cell], filed_under<uint64_t>(species[cell], mass[cell]),
            filed_under<uint32_t>(species[cell], 1)};
  }
};

struct SumTrait {
  const uint8_t* species;
  const uint32_t* trait;

  BIOTOPE_HD SumsBySpecies operator()(Index cell) const {
    return filed_under<uint64_t>(species[cell], trait[cell]);
  }
};

inline double tactic_unit(uint32_t tactic) { return is_chance(tactic) ? kCertain : 1; }

inline std::string mean_name(const Species& species, uint32_t tactic) {
  return species.name + "_" + trait_name(tactic) + "_mean";
}

template <class Backend>
Metrics measure(Backend& backend, const State& state, Totals& totals) {
  const MassTotals masses =
      totals(backend, state.jar.grid.cells(),
             CountCell{state.jar.fertilizer, state.jar.species, state.jar.mass});
  uint64_t total = masses.fertilizer;
  for (const uint64_t mass : masses.mass.of) total += mass;
  Metrics metrics{{"total_mass", static_cast<int64_t>(total)},
                  {"fertilizer_mass", static_cast<int64_t>(masses.fertilizer)}};
  const auto species = static_cast<uint32_t>(state.settings.species.size());
  for (uint32_t code = 1; code <= species; ++code) {
    const std::string& name = state.settings.species[code - 1].name;
    metrics.push_back({name + "_mass", static_cast<int64_t>(masses.mass.of[code])});
    metrics.push_back({name + "_count", int64_t{masses.count.of[code]}});
  }
  for (uint32_t tactic = 0; tactic < kTactics; ++tactic) {
    if (state.jar.traits[tactic] == nullptr) continue;
    const SumsBySpecies sums = totals(backend, state.jar.grid.cells(),
                                      SumTrait{state.jar.species, state.jar.traits[tactic]});
    for (uint32_t code = 1; code <= species; ++code) {
      if (!state.settings.inherits(code, tactic)) continue;
      const double agents = std::max(masses.count.of[code], 1U);
      metrics.push_back({mean_name(state.settings.species[code - 1], tactic),
                         static_cast<double>(sums.of[code]) / agents / tactic_unit(tactic)});
    }
  }
  return metrics;
}

}  // namespace biotope::ecosystem
