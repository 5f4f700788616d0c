// The totals behind the metrics. They are integers, so they are the same on every back end.
#pragma once

#include "sim/core/reduction.hpp"
#include "sim/ecosystem/jar.hpp"

namespace biotope::ecosystem {

using SumsBySpecies = Sums<uint64_t, kCodes>;

struct Census {
  uint64_t fertilizer = 0;
  SumsBySpecies mass;
  Sums<uint32_t, kCodes> count;

  BIOTOPE_HD void merge(const Census& other) {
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

  BIOTOPE_HD Census operator()(Index cell) const {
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

}  // namespace biotope::ecosystem
