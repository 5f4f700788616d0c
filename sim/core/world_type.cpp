#include "sim/core/world_type.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace biotope {

void SetUp::require_room(double bytes, const std::string& what) const {
  if (bytes <= room) return;
  throw InputError(fmt::format("{} need about {} of memory, and {} is free; make the scene smaller",
                               what, format_bytes(bytes), format_bytes(room)));
}

}  // namespace biotope
