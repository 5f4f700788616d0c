#pragma once

#include "cuda/probe.hpp"
#include "host/cpu/backend.hpp"

namespace biotope::bench {

/// Calls `visit` with the device as its own back end, for the kernels that have an overload for
/// each.
template <class Visit>
void with_backend(Device& device, const Visit& visit) {
#ifdef BIOTOPE_HAS_CUDA
  if (device.backend() == "cuda") return visit(as_cuda(device));
#endif
  visit(static_cast<CpuBackend&>(device));
}

}  // namespace biotope::bench
