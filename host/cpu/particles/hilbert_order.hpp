#pragma once

#include "host/cpu/backend.hpp"
#include "host/cpu/radix_sort.hpp"
#include "sim/particles/reach.hpp"

namespace biotope::particles {

/// Sorts particles by reach and then along a Hilbert curve, which never jumps: any run of them is
/// a compact lump, however unevenly they fill space.
class HilbertOrder {
 public:
  HilbertOrder(CpuBackend& backend, Index count);

  /// By the reference positions.
  const Index* operator()(const State& state, const ReachSummary& reaches);

 private:
  CpuBackend& backend_;
  RadixSort<uint64_t> sort_;
  Buffer<uint64_t> keys_;
  Buffer<uint64_t> sorted_;
  Buffer<Index> order_;
};

}  // namespace biotope::particles
