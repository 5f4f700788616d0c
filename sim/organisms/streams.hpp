#pragma once

#include "sim/engine/random.hpp"

namespace biotope::organisms {

inline constexpr RandomStream kBirthStream{64};
inline constexpr RandomStream kFoodSupplyStream{65};
inline constexpr RandomStream kFoodSownStream{66};
inline constexpr RandomStream kRotStream{67};

}  // namespace biotope::organisms
