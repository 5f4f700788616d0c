#include "host/app/plot/estimate.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace biotope::plot {
namespace {

/// The chance that |t| is below sqrt(freedom) tan(angle). With that change of variable the density
/// is a power of the cosine, whose integral follows by parts.
double central_chance(size_t freedom, double angle) {
  const bool odd = freedom % 2 == 1;
  const double cosine = std::cos(angle);
  double sum = 0;
  double term = odd ? cosine : 1;
  for (size_t power = odd ? 1 : 0; power + 2 <= freedom; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  return odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

double critical_t(size_t freedom) {
  static std::vector<double> known;
  if (known.size() <= freedom) known.resize(freedom + 1);
  if (known[freedom] > 0) return known[freedom];
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (central_chance(freedom, middle) < 0.95 ? low : high) = middle;
  }
  return known[freedom] = std::sqrt(static_cast<double>(freedom)) * std::tan(low);
}

}  // namespace

Estimate estimate(std::span<const double> samples) {
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  if (samples.size() < 2) return {mean};
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return {mean, critical_t(samples.size() - 1) * std::sqrt(squares / (count - 1) / count)};
}

}  // namespace biotope::plot
