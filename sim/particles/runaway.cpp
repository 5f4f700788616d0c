#include "sim/particles/runaway.hpp"

#include <algorithm>

namespace biotope::particles {

bool RunawayDetector::is_due(double speed2, double thermal) {
  thermal_ = thermal;
  baseline_.kinetic = std::max(baseline_.kinetic, thermal);
  // A thermostat takes energy away, which must not hide a later gain.
  cooled_ = thermal > 0 && speed2 < speed2_ / 8;
  return !measured_ || cooled_ || speed2 > 1.5 * speed2_;
}

bool RunawayDetector::has_run_away(const Energies& now, double speed2, bool fast) {
  speed2_ = speed2;
  if (!measured_ || cooled_) baseline_ = {std::max(now.kinetic, thermal_), now.total};
  measured_ = true;
  baseline_.total = std::min(baseline_.total, now.total);
  return fast && now.kinetic > 10 * baseline_.kinetic &&
         now.total - baseline_.total > now.kinetic / 2;
}

void RunawayDetector::allow_for(const Energies& before, const Energies& after) {
  const double given = after.total - before.total;
  baseline_.total += given;
  baseline_.kinetic = std::max({baseline_.kinetic, after.kinetic - before.kinetic, given});
}

}  // namespace biotope::particles
