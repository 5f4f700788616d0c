// Fertilizer runs off barren ground toward the nearest fertile ground, which so stays fertile. It
// takes two passes after `Act`, so that each cell still writes only to itself.
#pragma once

#include "sim/ecosystem/jar.hpp"

namespace biotope::ecosystem {

struct Drain {
  Jar jar;

  BIOTOPE_HD void operator()(size_t cell) const {
    const auto held = static_cast<uint32_t>(min<uint64_t>(jar.fertilizer[cell], kMostMass));
    const uint32_t leaving = multiply_wide(held, jar.downhill[cell] != 0 ? jar.runoff : 0).high;
    jar.fertilizer[cell] -= leaving;
    jar.running_off[cell] = leaving;
  }
};

struct CollectRunoff {
  Jar jar;

  BIOTOPE_HD void operator()(Index cell) const {
    const Site site(jar.grid, cell);
    uint64_t arriving = 0;
    BIOTOPE_UNROLL
    for (uint32_t d = 0; d < kDirections; ++d) {
      arriving +=
          only_if(site.beside(jar.downhill, d) == opposite(d) + 1, site.beside(jar.running_off, d));
    }
    jar.fertilizer[cell] += arriving;
  }
};

}  // namespace biotope::ecosystem
