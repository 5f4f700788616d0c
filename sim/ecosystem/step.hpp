#pragma once

#include "sim/ecosystem/act.hpp"
#include "sim/ecosystem/contest.hpp"
#include "sim/ecosystem/decide.hpp"

namespace biotope::ecosystem {

/// Lands the last step's spills, for when the state is looked at before the next step does so.
struct Settle {
  template <class Place>
  BIOTOPE_HD static void at(const Jar& jar, const Place& site) {
    gather_spills(jar, site);
  }
};

/// `Decide`, `Contest` and `Act` at every cell, each complete before the next.
void step_cells(CpuBackend& backend, const Jar& jar);
void step_cells(CudaBackend& backend, const Jar& jar);

void settle_cells(CpuBackend& backend, const Jar& jar);
void settle_cells(CudaBackend& backend, const Jar& jar);

}  // namespace biotope::ecosystem
