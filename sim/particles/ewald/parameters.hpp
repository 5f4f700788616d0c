// The four numbers that decide the error and the cost of particle-mesh Ewald, and their choice.
#pragma once

#include <array>
#include <string>

#include "sim/engine/snapshot.hpp"
#include "sim/particles/box.hpp"

namespace biotope::particles {

inline constexpr int kLeastSplineOrder = 4;
inline constexpr int kMostSplineOrder = 8;
inline constexpr int kLeastMeshSide = kMostSplineOrder;
inline constexpr int kMostMeshSide = 1 << 20;
inline constexpr double kMostMeshPoints = 0x1p30;

/// Beyond splitting x r = 4, erfc is under float32's rounding.
inline constexpr float kWidestScreening = 4;

/// The most box lengths that a pair law may reach.
inline constexpr float kMostImages = 16;

/// What a scene asks for. Zeros are left to be chosen.
struct EwaldRequest {
  double accuracy = 0;
  float splitting = 0;
  float cutoff = 0;
  std::array<int, 3> mesh{};
  int order = 0;

  bool operator==(const EwaldRequest&) const = default;
};

/// What the estimates need to know of the particles.
struct EwaldSystem {
  Box box;
  double count;
  double crowding;  ///< The density around a charge over the mean density; at least 1.
  double
      charge_density;  ///< Of like-sized charges with these sums of q^2 and q^4, around a charge.
  double field;        ///< The RMS field at a charge, over the size of a charge.
  double short_reach;  ///< Of the other pair laws: up to here, real space costs nothing more.
  double least_cutoff;
};

struct EwaldParameters {
  float splitting = 0;
  float cutoff = 0;
  std::array<int, 3> mesh{};
  int order = 0;

  bool operator==(const EwaldParameters&) const = default;

  [[nodiscard]] double points() const { return double{1} * mesh[0] * mesh[1] * mesh[2]; }
};

/// The RMS error of the force over its RMS.
double estimated_error(const EwaldParameters& parameters, const EwaldSystem& system);

/// The cheapest parameters that meet the request's accuracy or, if what it fixes allows none, that
/// come near the least error. They follow from the arguments alone.
EwaldParameters choose_parameters(const EwaldRequest& request, const EwaldSystem& system);

/// Parameters that are in use, and saved with the run.
struct EwaldChoice {
  EwaldParameters parameters;
  double strictness = 0;  ///< Of the system that they were chosen for.

  /// The error that a system suffers from given parameters is nearly proportional to this.
  static double strictness_of(const EwaldSystem& system);

  /// Whether the system has changed so much that the error may pass the accuracy, or is far finer.
  [[nodiscard]] bool is_outdated(const EwaldSystem& system) const;

  [[nodiscard]] std::string report(const EwaldRequest& request, const EwaldSystem& system) const;

  /// Refuses values that the rules cannot work with.
  static EwaldChoice from(const TableData& table);
  [[nodiscard]] TableData table() const;
};

}  // namespace biotope::particles
