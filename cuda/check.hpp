#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <type_traits>

namespace biotope {

/// Throws a RunError that names the error and the call's place: a DeviceLost if it is sticky.
void check(cudaError_t status, const char* file = __builtin_FILE(), int line = __builtin_LINE());

template <auto kDestroy>
struct CudaDeleter {
  // A failure here is sticky, and the next checked call reports it.
  void operator()(auto* handle) const { static_cast<void>(kDestroy(handle)); }
};

/// Owns a stream, event or graph.
template <class Handle, auto kDestroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, CudaDeleter<kDestroy>>;

}  // namespace biotope
