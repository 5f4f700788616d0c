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

template <class Pass>
struct AtEachCell {
  Jar jar;

  BIOTOPE_HD void operator()(Index cell) const { Pass::at(jar, Site(jar.grid, cell)); }
};

/// The last pass does not read the step, so it also moves it on, which saves a launch.
struct ActAndTick {
  Jar jar;

  BIOTOPE_HD void operator()(Index cell) const {
    Act::at(jar, Site(jar.grid, cell));
    if (cell == 0) ++*jar.step;
  }
};

// The CPU specialises these two, to run the same passes on vectors and within its cache.

template <class Backend>
void step_cells(Backend& backend, const Jar& jar) {
  backend.for_each("decide", jar.grid.cells(), AtEachCell<Decide>{jar});
  backend.for_each("contest", jar.grid.cells(), AtEachCell<Contest>{jar});
  backend.for_each("act", jar.grid.cells(), ActAndTick{jar});
}

template <class Backend>
void settle_cells(Backend& backend, const Jar& jar) {
  backend.for_each("settle", jar.grid.cells(), AtEachCell<Settle>{jar});
}

}  // namespace biotope::ecosystem
