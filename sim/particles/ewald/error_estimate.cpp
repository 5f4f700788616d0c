// The mesh's error is Hockney and Eastwood's functional for differentiated splines (Ballenegger,
// Cerda and Holm, 2012), to first order in the aliases, and integrated in closed form across the
// axis. A spline of order p gives the wave number k, along an axis with spacing h, an alias at k' =
// k + 2 pi m / h that is (k / k')^p as strong.
#include "sim/particles/ewald/error_estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "sim/particles/ewald/parameters.hpp"

namespace biotope::particles {
namespace {

constexpr double kTau = 2 * std::numbers::pi;

double exponential_integral(double x) { return x > 100 ? 0 : -std::expint(-x); }

/// At a splitting of 1.
MeshError2 integrate(double spacing, int order) {
  constexpr int kPoints = 48;
  const double period = kTau / spacing;
  const double step = std::min(period / 2, 10.0) / kPoints;
  double pairs = 0;
  double self = 0;
  for (int sample = 0; sample < kPoints; ++sample) {
    const double k = (sample + 0.5) * step;
    const double first = exponential_integral(k * k / 2);
    const double second = std::exp(-k * k / 2) - k * k / 2 * first;
    const double potential = exponential_integral(k * k / 4);
    for (const double alias : {k - period, k + period}) {
      const double share = std::pow(k / alias, order);
      pairs += 4 * step * share * share * (2 * first + (alias * alias / (k * k) - 1) * second);
      self += 2 * step * period / kTau * share * potential;
    }
  }
  // Waves that are too short for the mesh are lost altogether.
  const double nyquist = period / 2;
  pairs += 8 * std::exp(-nyquist * nyquist / 2) / (nyquist * nyquist * nyquist);
  return {pairs, self * self / 2};
}

/// The logarithms of the integrals, at spacings in equal ratios.
class MeshErrorTable {
 public:
  MeshErrorTable() {
    for (int order = kLeastSplineOrder; order <= kMostSplineOrder; ++order) {
      for (size_t row = 0; row < kRows; ++row) {
        const MeshError2 error =
            integrate(kFinest * std::exp(kStep * static_cast<double>(row)), order);
        logs_[order - kLeastSplineOrder][row] = {std::log(error.of_pairs), std::log(error.of_self)};
      }
    }
  }

  [[nodiscard]] MeshError2 at(double spacing, int order) const {
    const double place = std::min(std::log(spacing / kFinest) / kStep, kRows - 1.0);
    const auto row = static_cast<size_t>(std::clamp(place, 0.0, kRows - 2.0));
    const MeshError2& low = logs_[order - kLeastSplineOrder][row];
    const MeshError2& high = logs_[order - kLeastSplineOrder][row + 1];
    const double t = place - static_cast<double>(row);
    return {std::exp(std::lerp(low.of_pairs, high.of_pairs, t)),
            std::exp(std::lerp(low.of_self, high.of_self, t))};
  }

 private:
  static constexpr size_t kRows = 40;
  static constexpr double kFinest = 0.05;
  static constexpr double kStep = 0.125;

  std::array<std::array<MeshError2, kRows>, kMostSplineOrder - kLeastSplineOrder + 1> logs_{};
};

}  // namespace

double truncation_error2(double splitting, double cutoff) {
  const double x = std::min(splitting * cutoff, double{kWidestScreening});
  return 4 * std::exp(-2 * x * x) / cutoff;
}

MeshError2 mesh_error2(double splitting, double spacing, int order) {
  static const MeshErrorTable kTable;
  const MeshError2 unit = kTable.at(splitting * spacing, order);
  return {unit.of_pairs * splitting, unit.of_self * splitting * splitting * splitting * splitting};
}

}  // namespace biotope::particles
