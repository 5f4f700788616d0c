// Arrays between Python and the library, in both directions and without a copy.
#pragma once

#include <string>

#include <nanobind/ndarray.h>

#include "biotope/array_view.hpp"

namespace biotope::python {

namespace nb = nanobind;

/// Anything that offers DLPack or the buffer protocol.
using Array = nb::ndarray<nb::ro>;

/// `name` is for messages. Booleans count as uint8.
ArrayView view_of(const std::string& name, const Array& array);

/// DLPack passes a cudaStream_t as an integer.
inline void* to_stream(uintptr_t number) {
  return reinterpret_cast<void*>(number);  // NOLINT(performance-no-int-to-ptr)
}

void bind_views(nb::module_& module);

}  // namespace biotope::python
