#pragma once

#include "sim/engine/random.hpp"

namespace biotope::ecosystem {

inline constexpr RandomStream kFertilizerStream{48};
inline constexpr RandomStream kStartStream{49};
inline constexpr RandomStream kStepStream{50};
inline constexpr RandomStream kReturnStream{51};
inline constexpr RandomStream kMutationStream{52};
inline constexpr RandomStream kThinkStream{53};

}  // namespace biotope::ecosystem
