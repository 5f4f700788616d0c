#pragma once

#include "host/lib/run.hpp"

namespace biotope {

/// The scene that is shown when none is named, with a population that this device moves smoothly.
/// The user's own changes win.
Source opening_source(Source changes, const Device& device);

}  // namespace biotope
