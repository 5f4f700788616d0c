#pragma once

#include "sim/engine/random.hpp"

namespace biotope::particles {

inline constexpr RandomStream kSpeciesStream{1};
inline constexpr RandomStream kPlaceStream{2};
inline constexpr RandomStream kVelocityStream{3};
inline constexpr RandomStream kThermostatStream{4};
inline constexpr RandomStream kVelocityRescalingStream{5};
inline constexpr RandomStream kRuleStream{6};
inline constexpr RandomStream kOutflowStream{7};
inline constexpr RandomStream kInflowStream{8};

}  // namespace biotope::particles
