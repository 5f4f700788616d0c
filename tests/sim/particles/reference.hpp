// The particles world in float64, pair by pair, sharing no arithmetic with the real one.
#pragma once

#include <vector>

#include <glm/glm.hpp>

#include "sim/particles/settings.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {

using Vectors = std::vector<glm::dvec3>;

/// A vector column of the particles, in id order.
Vectors vectors_of(const Snapshot& snapshot, const std::string& column);

/// Sets a vector column of particles that are in id order, as they are after set-up.
void set_vectors(Snapshot& snapshot, const std::string& column, const Vectors& values);

/// The RMS of the differences over the RMS of `expected`.
double relative_error(const Vectors& actual, const Vectors& expected);

class Reference {
 public:
  struct Pair {
    double force;
    double energy;
    double reach;
  };

  struct Sum {
    Vectors forces;
    double energy = 0;
    double energy_scale = 0;  ///< The sum of the terms' sizes, before they cancel.
    int64_t pairs = 0;
    int64_t borderline_pairs = 0;  ///< Within float32's rounding of their reach.
  };

  explicit Reference(const Snapshot& snapshot);

  [[nodiscard]] Pair pair(double charges, double mean_diameter, double r) const;
  [[nodiscard]] Sum sum(const Vectors& at) const;

  /// One step of classical RK4, with no walls.
  void step();

  Vectors positions;
  Vectors velocities;

 private:
  particles::Settings settings_;
  std::vector<float> charges_;
  std::vector<float> masses_;
  std::vector<float> diameters_;
};

}  // namespace biotope::test
