// The numbers of Lennard-Jones and of pair tables, on the device.
#pragma once

#include "sim/particles/settings.hpp"
#include "sim/particles/short_range.hpp"

namespace biotope::particles {

class PairCoefficients {
 public:
  PairCoefficients(Device& device, const Settings& settings);

  /// Empty unless the scene has that law. The settings may differ in their live keys.
  [[nodiscard]] std::optional<LennardJones> lennard_jones(const Settings& settings) const;
  [[nodiscard]] std::optional<Tabulated> tabulated(const Settings& settings) const;

 private:
  enum Matrix : uint8_t {
    kSigma2,
    kStrength,
    kHasCore,
    kFirstPiece,
    kStart,
    kEnd,
    kPiecesInALength,
    kMatrices
  };

  void resample_tables(Device& device, const Settings& settings);
  [[nodiscard]] PairMatrix matrix(Matrix which) const;
  [[nodiscard]] LennardJones matrices_of_lennard_jones(const Settings& settings) const;

  uint32_t kinds_;
  uint32_t pieces_ = 0;
  Buffer<float> matrices_;
  Buffer<Cubic<float>> forces_;
  Buffer<Cubic<float>> energies_;
};

/// A warning for each table whose forces are not minus the slope of its energies.
std::vector<std::string> table_warnings(const Settings& settings);

}  // namespace biotope::particles
