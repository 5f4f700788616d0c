#pragma once

#include <cstddef>

namespace biotope::bench {

/// `Rig::multiply_add` on one core, with the widest vectors.
void run_chains(float* values, std::size_t count);

}  // namespace biotope::bench
