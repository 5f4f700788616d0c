#pragma once

#include <memory>

#include "sim/core/world.hpp"
#include "sim/core/world_type.hpp"

namespace biotope::organisms {

struct Kind {
  static const WorldType& type();

  template <class Backend>
  static std::unique_ptr<World> build(Backend& backend, const Snapshot& start);
};

}  // namespace biotope::organisms
