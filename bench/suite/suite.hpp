// The fixed suite. Its scored workloads and sizes may change only with its version.
#pragma once

#include <span>

#include "bench/bench.hpp"
#include "bench/suite/rig.hpp"

namespace biotope::bench {

inline constexpr int kSuiteVersion = 1;

/// A workload that is set up, checked and ready to time.
struct Workload {
  /// Does the work once, and returns the seconds that count.
  std::function<double()> run;

  /// Throws unless the result of all the runs so far is right.
  std::function<void()> verify;

  double items = 0;  ///< In one run.

  /// The least that one item needs, for its share of the device's ceilings; 0 if unknown.
  double bytes = 0;
  double flops = 0;

  size_t memory = 0;
};

struct Trial {
  std::string name;
  std::string items;  ///< What the rate counts: "particle-steps".
  std::string check;
  std::vector<Index> sizes;
  Index scored_size;  ///< 0 if it is outside the score.

  /// The workload owns its device. May throw an InputError if there is too little memory.
  std::function<Workload(const Bench&, Index size)> prepare;
};

/// Of seconds, or of anything else that was measured several times.
struct Samples {
  double median = 0;
  double spread = 0;  ///< A robust standard deviation, over the median.

  static Samples of(std::vector<double> values);
};

struct Result {
  std::string name;
  std::string items;
  std::string check;
  Index size = 0;
  bool scored = false;
  std::string skipped{};  ///< Why, if it was.
  std::string failure{};

  double rate = 0;  ///< Items a second; 0 unless it was timed.
  double spread = 0;
  double share = 0;  ///< Of the ceiling that it comes nearest.
  std::string ceiling{};
  bool in_cache = false;
};

struct Report {
  std::string backend;
  std::string device;
  std::string driver;
  std::string build;
  bool emulated = false;
  double copy_bytes_a_second = 0;
  double flops_a_second = 0;

  /// By what share the ceilings had moved when the run ended: other work, or heat, was at play.
  double drift = 0;

  std::vector<Result> results{};
  double score = 0;
};

/// Measures the device's ceilings, and then checks and times each trial at each of its sizes.
Report run_suite(const Bench& bench, std::span<const Trial> trials);

/// The geometric mean of the scored rates, in millions; 0 unless all of `suite`'s were timed.
double score_of(std::span<const Result> results, std::span<const Trial> suite);

}  // namespace biotope::bench
