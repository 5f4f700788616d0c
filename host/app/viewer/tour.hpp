// The scenes that `biotope demo` shows in turn, and the one that the window opens with.
#pragma once

#include "host/lib/run.hpp"

namespace biotope {

size_t tour_stops();

/// With its caption, a camera move that takes `seconds`, and a size that suits the device. After
/// the last stop the tour starts again with the next seed.
Source tour_stop(uint64_t index, double seconds, const Device& device);

/// `changes` with the opening scene's name, and with a size that suits the device unless it has
/// one.
Source opening_source(Source changes, const Device& device);

}  // namespace biotope
