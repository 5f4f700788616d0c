#pragma once

#include <string>
#include <vector>

#include "sim/core/parameters.hpp"
#include "sim/particles/integrators.hpp"
#include "sim/particles/thermostat.hpp"

namespace biotope::particles {

// Within these limits no term of the pair law overflows float32.
inline constexpr double kMostCharge = 1e6;
inline constexpr double kLeastMass = 1e-9;
inline constexpr double kMostMass = 1e15;
inline constexpr double kMostDiameter = 1e4;
inline constexpr double kMostSpeed = 1e19;

/// Ids, and the indices that kernels work out, have 32 bits.
inline constexpr double kMostParticles = 1e9;
inline constexpr size_t kMostSpecies = 1024;

inline constexpr const char* kSideKeys[] = {"width", "height", "depth"};
inline constexpr const char* kBoundaryKeys[] = {"boundary_x", "boundary_y", "boundary_z"};

enum class Layout : uint8_t { kLattice, kRandom, kBall, kClouds };

struct Species {
  std::string name;
  float charge = 0;
  float mass = 1;
  float diameter = 1;
  double share = 1;
  uint64_t count = 0;
};

struct Settings {
  uint64_t count = 0;
  uint64_t capacity = 0;
  std::vector<Species> species;

  PairLaw law;
  Integrator integrator = Integrator::kRk4;
  float dt = 0;

  Layout layout = Layout::kLattice;
  double density = 0;
  double fill = 0;
  double separation = 0;
  float closing_speed = 0;
  Box box;

  ThermostatKind thermostat = ThermostatKind::kNone;
  Bath bath;
  float friction = 0;

  static Settings declare(Parameters& parameters);

  /// The side of the cube, or the diameter of each ball, that the layout fills at this density.
  [[nodiscard]] double cloud_size() const;
};

}  // namespace biotope::particles
