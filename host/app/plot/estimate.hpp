#pragma once

#include <span>

namespace biotope::plot {

struct Estimate {
  double mean = 0;
  double margin = 0;  ///< Half of the 95% confidence interval, by Student's t; 0 for one sample.
};

/// Of one or more independent samples.
Estimate estimate(std::span<const double> samples);

}  // namespace biotope::plot
