// What the validations of evolved behaviour share.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/bench.hpp"

namespace biotope::bench {

/// The scenes were tuned on seeds below 100.
inline constexpr std::array kFreshSeeds{101, 102, 103, 104, 105};

inline Running start_seeded(const Bench& bench, const std::string& scene, int seed,
                            std::vector<std::string> changes = {}) {
  changes.push_back(fmt::format("seed={}", seed));
  return bench.start(scene, changes);
}

inline std::string of_seed(int seed, std::string_view what) {
  return fmt::format("seed {}: {}", seed, what);
}

/// The mean of each metric over ten samples in the last tenth of the steps up to `until`.
inline Metrics settled(const Running& run, uint64_t until) {
  run->advance(until - until / 10 - run->step());
  Metrics means;
  for (int sample = 0; sample < 10; ++sample) {
    run->advance(until / 100);
    const Metrics now = run->measure();
    means.resize(now.size());
    for (size_t i = 0; i < now.size(); ++i)
      means[i] = {now[i].name, means[i].number() + now[i].number() / 10};
  }
  return means;
}

}  // namespace biotope::bench
