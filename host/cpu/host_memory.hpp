#pragma once

#include <cstddef>

namespace biotope {

/// The memory that this process can still take: the least of what the machine has available, what
/// its control group allows and what its address-space limit leaves.
std::size_t free_host_bytes();

}  // namespace biotope
