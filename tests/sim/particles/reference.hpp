// The particles world in float64, pair by pair, sharing no arithmetic with the real one.
#pragma once

#include <set>
#include <vector>

#include <glm/glm.hpp>

#include "sim/particles/settings.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {

using Vectors = std::vector<glm::dvec3>;

/// A vector column of the particles, in id order.
Vectors vectors_of(const Snapshot& snapshot, const std::string& column);

/// Sets a vector column of particles that are in id order, as they are after set-up.
void set_vectors(Snapshot& snapshot, const std::string& column, const Vectors& values);

/// The RMS of the differences over the RMS of `expected`.
double relative_error(const Vectors& actual, const Vectors& expected);

/// Runs a LAMMPS script that sets up `count` atoms, and returns their forces.
Vectors forces_in_lammps(const ScratchFolder& folder, const std::string& script, size_t count);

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

  /// `contact` names a table of the scene, such as "contact.tails.", or is empty.
  [[nodiscard]] Pair pair(double charges, double mean_diameter, double r,
                          const std::string& contact = "") const;

  /// The same, as a file for LAMMPS's `pair_style table` with the section LAW.
  [[nodiscard]] std::string table(double charges, double mean_diameter) const;

  [[nodiscard]] Sum sum(const Vectors& at) const;
  [[nodiscard]] double bonded_energy(const Vectors& at) const;

  /// Of pairs, bonds and angles, by central differences of their energies.
  [[nodiscard]] Vectors differentiated_forces() const;

  /// One step of classical RK4, with no walls.
  void step();

  Vectors positions;
  Vectors velocities;

 private:
  [[nodiscard]] glm::dvec3 between(const glm::dvec3& from, const glm::dvec3& to) const;
  [[nodiscard]] Pair pair_of(size_t i, size_t j, double r) const;
  [[nodiscard]] double bond_energy(const particles::Bond& bond, const Vectors& at) const;
  [[nodiscard]] double angle_energy(const particles::Angle& angle, const Vectors& at) const;

  Scene scene_;
  particles::Settings settings_;
  particles::Structure structure_;
  std::set<std::pair<size_t, size_t>> excluded_;
  std::vector<std::string> contacts_;  ///< For each two species.
  std::vector<uint32_t> species_;
  std::vector<float> charges_;
  std::vector<float> masses_;
  std::vector<float> diameters_;
};

}  // namespace biotope::test
