#pragma once

#include "sim/engine/random.hpp"

namespace biotope::machines {

inline constexpr RandomStream kFounderStream{80};
inline constexpr RandomStream kMutationStream{81};
inline constexpr RandomStream kTournamentStream{82};
inline constexpr RandomStream kCourseNumberStream{83};
inline constexpr RandomStream kCourseStream{84};

}  // namespace biotope::machines
