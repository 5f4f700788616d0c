#include "bench/suite/plummer_sphere.hpp"

#include <fmt/format.h>

namespace biotope::bench {

std::vector<glm::dvec3> vectors_of(const Running& running, const char* name) {
  const auto values = running.table("particles").column(name).to_host<float>();
  std::vector<glm::dvec3> vectors;
  for (size_t k = 0; k < values.size(); k += 3)
    vectors.emplace_back(values[k], values[k + 1], values[k + 2]);
  return vectors;
}

Running start_plummer_sphere(const Bench& bench, Index count,
                             const std::vector<std::string>& changes, int threads) {
  std::vector<std::string> keys{"layout=plummer",
                                "coulomb_constant=-1",
                                "species.heavy.mass=1",
                                "accuracy=1e-3",
                                "softening=1",
                                fmt::format("count={}", count),
                                fmt::format("scale_radius={}", kScaleRadius)};
  keys.insert(keys.end(), changes.begin(), changes.end());
  return bench.start("explosion", keys, threads);
}

double tree_force_error(const Running& sphere) {
  const auto at = vectors_of(sphere, "position");
  const auto forces = vectors_of(sphere, "force");
  double error = 0;
  double size = 0;
  for (size_t i = 0; i < at.size(); i += at.size() / 64) {
    glm::dvec3 force(0);
    for (const glm::dvec3& other : at) {
      const double s2 = glm::dot(other - at[i], other - at[i]) + 1;
      force += (other - at[i]) / (s2 * std::sqrt(s2));
    }
    error += glm::dot(forces[i] - force, forces[i] - force);
    size += glm::dot(force, force);
  }
  return std::sqrt(error / size);
}

}  // namespace biotope::bench
