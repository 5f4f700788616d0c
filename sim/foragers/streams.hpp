#pragma once

#include "sim/engine/random.hpp"

namespace biotope::foragers {

inline constexpr RandomStream kLandStream{32};
inline constexpr RandomStream kCreaturePlaceStream{33};
inline constexpr RandomStream kFoodPlaceStream{34};
inline constexpr RandomStream kExplorationStream{35};
inline constexpr RandomStream kAttackStream{36};
inline constexpr RandomStream kGiftStream{37};

}  // namespace biotope::foragers
