// What a machine is made of: the part on each of its nine nodes, and the network that links them.
#pragma once

#include "sim/engine/table.hpp"
#include "sim/machines/math.hpp"

namespace biotope::machines {

/// Nodes lie three by three on the chassis, and are numbered from the bottom left, row by row.
inline constexpr int kNodes = 9;
inline constexpr float kHalfLength = 0.8F;
inline constexpr float kHalfHeight = 0.3F;

inline constexpr float kChassisMass = 10;
inline constexpr float kSensorMass = 0.5F;
inline constexpr float kWheelDensity = 8;  ///< kg/m^2.

inline constexpr float kLeastRadius = 0.15F;
inline constexpr float kMostRadius = 0.5F;
inline constexpr float kLeastCone = 5;  ///< Degrees to either side of a sensor's direction.
inline constexpr float kMostCone = 60;
inline constexpr float kMostWeight = 4;

enum class Part : uint8_t { kEmpty, kWheel, kSensor };

/// From the middle of the chassis.
BIOTOPE_HD Pair<float> node_place(int node) {
  const int row = node / 3;
  return {static_cast<float>(node % 3 - 1) * kHalfLength,
          static_cast<float>(row - 1) * kHalfHeight};
}

/// The genomes in a table. A node with a radius is a wheel, and one with a cone is a sensor. Every
/// value that belongs to a part that is not there is zero.
struct Genomes {
  Planes<float> radius;
  Planes<float> bias;
  Planes<float> direction;  ///< Degrees anticlockwise from the chassis's right-hand end.
  Planes<float> cone;
  Planes<float> weights;

  [[nodiscard]] BIOTOPE_HD float* weight(int wheel, int sensor) const {
    return weights[wheel * kNodes + sensor];
  }

  [[nodiscard]] BIOTOPE_HD Part part(int node, Index row) const {
    if (radius[node][row] > 0) return Part::kWheel;
    return cone[node][row] > 0 ? Part::kSensor : Part::kEmpty;
  }

  BIOTOPE_HD void copy(Index row, const Genomes& from, Index from_row) const {
    for (int node = 0; node < kNodes; ++node) {
      radius[node][row] = from.radius[node][from_row];
      bias[node][row] = from.bias[node][from_row];
      direction[node][row] = from.direction[node][from_row];
      cone[node][row] = from.cone[node][from_row];
    }
    for (int link = 0; link < kNodes * kNodes; ++link) {
      weights[link][row] = from.weights[link][from_row];
    }
  }
};

/// One genome, on the host.
struct Design {
  float radius[kNodes] = {};
  float bias[kNodes] = {};
  float direction[kNodes] = {};
  float cone[kNodes] = {};
  float weights[kNodes * kNodes] = {};  ///< [wheel * kNodes + sensor].

  /// As a table of one row.
  Genomes view() { return {{radius, 1}, {bias, 1}, {direction, 1}, {cone, 1}, {weights, 1}}; }
};

template <class F>
BIOTOPE_HD F wheel_mass(const F& radius) {
  return radius * radius * (kPi * kWheelDensity);
}

/// Of a whole machine. A wheel counts as a point on its axle, since it spins by itself.
template <class F>
struct Mass {
  F total;
  Pair<F> centre;  ///< From the middle of the chassis.
  F inertia;       ///< About that centre.

  /// From the centre of mass to a node, before the chassis is turned.
  [[nodiscard]] BIOTOPE_HD Pair<F> arm(int node) const {
    const Pair<float> place = node_place(node);
    return {place.x - centre.x, place.y - centre.y};
  }
};

template <class F>
BIOTOPE_HD Mass<F> mass_of(const Genomes& genomes, Index row) {
  F total = kChassisMass;
  Pair<F> moment{0.0F, 0.0F};
  F inertia = kChassisMass * (kHalfLength * kHalfLength + kHalfHeight * kHalfHeight) / 3;
  BIOTOPE_UNROLL
  for (int node = 0; node < kNodes; ++node) {
    const F mass = select(load<F>(genomes.cone[node] + row) > 0.0F, F(kSensorMass),
                          wheel_mass(load<F>(genomes.radius[node] + row)));
    const Pair<float> place = node_place(node);
    total = total + mass;
    moment = moment + Pair<F>{place.x, place.y} * mass;
    inertia = mul_add(mass, F(place.x * place.x + place.y * place.y), inertia);
  }
  const Pair<F> centre = moment * (1.0F / total);
  return {total, centre, inertia - centre.dot(moment)};
}

}  // namespace biotope::machines
