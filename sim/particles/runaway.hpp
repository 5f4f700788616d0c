// Notices when the integration has become unstable. Forces are capped, so such a run stays finite,
// and heats up instead. Fast particles alone prove nothing, since potential energy may have paid
// for them: they only prompt a look at the total energy.
#pragma once

namespace biotope::particles {

struct Energies {
  double kinetic = 0;
  double total = 0;
};

class RunawayDetector {
 public:
  /// `speed2` is the largest squared speed, and `thermal` the kinetic energy that the thermostat
  /// aims at, or 0. Returns whether `has_run_away` should be called, which costs a measurement.
  bool is_due(double speed2, double thermal);

  /// Whether the kinetic energy is ten times what there was reason for, and mostly from nowhere.
  /// Rounding and a law's jump at its cutoff can do that to particles that are nearly at rest, so
  /// it must also be `fast`: some step is a fair share of the length over which forces change.
  bool has_run_away(const Energies& now, double speed2, bool fast);

  /// An edit, or a change of the forces or the thermostat, is a reason.
  void allow_for(const Energies& before, const Energies& after);

  [[nodiscard]] bool has_baseline() const { return measured_; }

 private:
  bool measured_ = false;
  bool cooled_ = false;
  Energies baseline_;
  double thermal_ = 0;
  double speed2_ = 0;  ///< At the last judgement.
};

}  // namespace biotope::particles
