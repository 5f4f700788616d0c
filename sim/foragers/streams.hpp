#pragma once

#include "sim/engine/random.hpp"

namespace biotope::foragers {

inline constexpr RandomStream kLandStream{32};
inline constexpr RandomStream kCreaturePlaceStream{33};
inline constexpr RandomStream kFoodPlaceStream{34};
inline constexpr RandomStream kExplorationStream{35};

}  // namespace biotope::foragers
