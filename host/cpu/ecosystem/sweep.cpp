#include "host/cpu/ecosystem/sweep.hpp"

#include "sim/ecosystem/world.hpp"

namespace biotope::ecosystem {
namespace {

/// The fewest cells that are worth a thread.
constexpr Index kGrain = 8192;

/// Rows at each end of a band that wait for the next band: one to contest, and two to act.
constexpr Index kSeam = 2;

void sweep_singly(const Jar& jar, Pass pass, Index row, Index first, Index end) {
  for (Index column = first; column < end; ++column) {
    const Site site(jar.grid, column, row);
    switch (pass) {
      case Pass::kDecide: Decide::at(jar, site); break;
      case Pass::kContest: Contest::at(jar, site); break;
      case Pass::kAct: Act::at(jar, site); break;
      case Pass::kSettle: Settle::at(jar, site); break;
    }
  }
}

void sweep_row(const Jar& jar, Pass pass, Index row) {
  const Index width = jar.grid.width;
  if (width > 2 && sweep_vectors(jar, pass, row, 1, width - 1)) {
    sweep_singly(jar, pass, row, 0, 1);
    sweep_singly(jar, pass, row, width - 1, width);
  } else {
    sweep_singly(jar, pass, row, 0, width);
  }
}

/// Takes a band through all three passes while its rows are in the cache, each a row behind the
/// one before. It leaves out the rows that depend on another band.
void step_band(const Jar& jar, Index first, Index end) {
  for (Index row = first; row < end; ++row) {
    sweep_row(jar, Pass::kDecide, row);
    if (row >= first + 2) sweep_row(jar, Pass::kContest, row - 1);
    if (row >= first + 4) sweep_row(jar, Pass::kAct, row - 2);
  }
}

/// Finishes the rows on both sides of the start of a band. The last band meets the first.
void step_seam(const Jar& jar, Index start) {
  const Index height = jar.grid.height;
  const Index lowest = start + height - kSeam;
  for (const Index k : {1U, 2U}) sweep_row(jar, Pass::kContest, (lowest + k) % height);
  for (Index k = 0; k < 2 * kSeam; ++k) sweep_row(jar, Pass::kAct, (lowest + k) % height);
}

void step_rows(Threads& threads, const Jar& jar) {
  const Index height = jar.grid.height;
  if (height < 2 * kSeam) {
    for (const Pass pass : {Pass::kDecide, Pass::kContest, Pass::kAct}) {
      for (Index row = 0; row < height; ++row) sweep_row(jar, pass, row);
    }
    return;
  }
  const Index wanted = threads.count() == 1 ? 1 : 8 * threads.count();
  const Index bands = clamped(min(jar.grid.cells() / kGrain, height / (2 * kSeam)), 1U, wanted);
  const auto start_of = [&](size_t band) { return static_cast<Index>(band * height / bands); };
  threads.run(bands, [&](size_t k, uint32_t) { step_band(jar, start_of(k), start_of(k + 1)); });
  threads.run(bands, [&](size_t k, uint32_t) { step_seam(jar, start_of(k)); });
}

}  // namespace

void step_cells(CpuBackend& backend, const Jar& jar) {
  const Device::ProfileScope stage(backend, "step");
  step_rows(backend.threads(), jar);
  ++*jar.step;
}

void settle_cells(CpuBackend& backend, const Jar& jar) {
  const Index grain = divide_up(kGrain, jar.grid.width);
  backend.for_ranges("settle", jar.grid.height, grain, [&](Index first, Index end) {
    for (Index row = first; row < end; ++row) sweep_row(jar, Pass::kSettle, row);
  });
}

const RegisterWorld<Ecosystem, CpuBackend> kRegistered(kWorldType);

}  // namespace biotope::ecosystem
