#include "host/app/plot/estimate.hpp"

#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace biotope::plot {
Estimate estimate(std::span<const double> samples) {
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  if (samples.size() < 2) return {mean};
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double critical = quantile(boost::math::students_t(count - 1), 0.975);
  return {mean, critical * std::sqrt(squares / (count - 1) / count)};
}

}  // namespace biotope::plot
