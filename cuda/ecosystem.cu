#include "cuda/backend.cuh"
#include "sim/ecosystem/world.hpp"

namespace biotope::ecosystem {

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

void step_cells(CudaBackend& backend, const Jar& jar) {
  backend.for_each("decide", jar.grid.cells(), AtEachCell<Decide>{jar});
  backend.for_each("contest", jar.grid.cells(), AtEachCell<Contest>{jar});
  backend.for_each("act", jar.grid.cells(), ActAndTick{jar});
}

void settle_cells(CudaBackend& backend, const Jar& jar) {
  backend.for_each("settle", jar.grid.cells(), AtEachCell<Settle>{jar});
}

const RegisterWorld<Ecosystem, CudaBackend> kRegistered(kWorldType);

}  // namespace biotope::ecosystem
