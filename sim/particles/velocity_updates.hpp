// What changes velocities between the integrator's steps: a magnetic field, a thermostat, and the
// removal of drift.
#pragma once

#include <glm/geometric.hpp>

#include "sim/particles/rescaling.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// Turns a velocity about the magnetic field by Boris's rotation, which keeps its length for any
/// step. Half a step's turn on either side of the integrator's step is accurate to second order.
struct Gyrate {
  State state;
  Vec3 half_angle;  ///< Of the turn, for a unit of charge / mass.

  BIOTOPE_HD void operator()(Index i) const {
    const Vec3 x = half_angle * (state.charge[i] / state.mass[i]);
    const float x2 = min(glm::dot(x, x), 1.0F);
    const Vec3 tangent = x * (1 + x2 * (1.0F / 3 + x2 * (2.0F / 15)));
    const Vec3 v = state.at(state.velocity, i);
    const Vec3 turned = v + glm::cross(v + glm::cross(v, tangent), tangent) *
                                (2 / (1 + glm::dot(tangent, tangent)));
    state.velocity[0][i] = turned.x;
    state.velocity[1][i] = turned.y;
    if (state.box.dimensions == 3) state.velocity[2][i] = turned.z;
  }
};

template <class Backend>
class VelocityUpdates {
 public:
  VelocityUpdates(Backend& backend, const State& state, const Settings& settings)
      : backend_(backend),
        state_(state),
        settings_(settings),
        kinetics_(backend, 1),
        rescaling_(backend, 1) {}

  /// If there are any, a step cannot open the next one in its last force pass.
  [[nodiscard]] bool any() const {
    return settings_.thermostat != ThermostatKind::kNone || settings_.remove_drift || magnetic();
  }

  void before_step(const HaltCheck& halt_check) { gyrate(halt_check); }

  void after_step(const HaltCheck& halt_check, uint64_t seed) {
    gyrate(halt_check);
    if (settings_.thermostat == ThermostatKind::kLangevin) apply_langevin(halt_check, seed);
    if (settings_.thermostat == ThermostatKind::kBussi || settings_.remove_drift)
      rescale(halt_check, seed);
  }

 private:
  [[nodiscard]] bool magnetic() const { return settings_.fields.magnetic != Vec3(0); }
  [[nodiscard]] double friction_in_step() const {
    return double{settings_.friction} * settings_.dt;
  }

  void gyrate(const HaltCheck& halt_check) {
    if (!magnetic()) return;
    unless_halted(backend_, "fields", halt_check, state_.count,
                  Gyrate{state_, settings_.fields.magnetic * (settings_.dt / 4)});
  }

  void apply_langevin(const HaltCheck& halt_check, uint64_t seed) {
    const auto kept = static_cast<float>(std::exp(-friction_in_step()));
    const auto lost = static_cast<float>(-std::expm1(-2 * friction_in_step()));
    with_dimensions(state_.box, [&]<int kDimensions>() {
      unless_halted(backend_, "thermostat", halt_check, state_.count,
                    Langevin<kDimensions>{state_, halt_check, seed, settings_.bath, kept, lost});
    });
  }

  void rescale(const HaltCheck& halt_check, uint64_t seed) {
    if (state_.count == 0) return;
    const bool bussi = settings_.thermostat == ThermostatKind::kBussi;
    const bool about_centre = settings_.remove_drift || settings_.conserves_momentum();
    const double freedom = state_.box.dimensions * (state_.count - (about_centre ? 1.0 : 0.0));
    backend_.reduce("thermostat", state_.count, KineticsOf{state_}, kinetics_.data());
    unless_halted(backend_, "thermostat", halt_check, 1,
                  PlanRescaling{kinetics_.data(), rescaling_.data(), halt_check, seed,
                                settings_.bath, bussi ? -std::expm1(-friction_in_step()) : 0,
                                freedom, about_centre, settings_.remove_drift});
    unless_halted(backend_, "thermostat", halt_check, state_.count,
                  Rescale{state_, rescaling_.data()});
  }

  Backend& backend_;
  const State& state_;
  const Settings& settings_;
  Buffer<Kinetics> kinetics_;
  Buffer<Rescaling> rescaling_;
};

}  // namespace biotope::particles
