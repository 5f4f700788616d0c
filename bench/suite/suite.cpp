#include "bench/suite/suite.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cuda/probe.hpp"
#include "host/app/console.hpp"
#include "sim/core/error.hpp"

namespace biotope::bench {
namespace {

constexpr double kSampleSeconds = 0.02;
constexpr double kSamplingSeconds = 0.6;
constexpr size_t kFewestSamples = 3;
constexpr size_t kMostSamples = 15;

/// A size that is outside the score is left out if it would take longer than this.
constexpr double kPatienceSeconds = 3;

/// After one run to warm up, which also tells how many make a sample.
Samples time_runs(const std::function<double()>& run) {
  const int runs = static_cast<int>(std::clamp(kSampleSeconds / run(), 1.0, 1000.0));
  std::vector<double> seconds;
  for (const Stopwatch watch;
       seconds.size() < kFewestSamples ||
       (seconds.size() < kMostSamples && watch.seconds() < kSamplingSeconds);) {
    double sum = 0;
    for (int k = 0; k < runs; ++k) sum += run();
    seconds.push_back(sum / runs);
  }
  return Samples::of(seconds);
}

/// Returns the size of the cache.
size_t find_ceilings(const Bench& bench, Report& report) {
  const auto device = bench.open();
  const auto rig = Rig::on(*device);
  const auto rate = [&](double amount, const std::function<void()>& work) {
    work();
    return bench.emulated() ? 0 : amount / time_runs([&] { return rig->seconds(work); }).median;
  };

  const size_t beyond_cache = std::max(8 * rig->cache_bytes(), size_t{256} << 20);
  const size_t bytes =
      bench.emulated() ? 1 << 20 : std::min(beyond_cache, device->free_bytes() / 3);
  const auto count = static_cast<Index>(bytes / sizeof(Point));
  Buffer<Point> from(*device, count);
  const Buffer<Point> to(*device, count);
  from.write({1, 2, 3, 4}, count - 1);
  report.copy_bytes_a_second =
      rate(2.0 * count * sizeof(Point), [&] { rig->copy(to.data(), from.data(), count); });
  require(to.read(count - 1).w == 4, "the copy arrives");

  const Index chains = Rig::kChains << (bench.emulated() ? 2 : bench.on_cpu() ? 12 : 16);
  const Buffer<float> values(*device, chains);
  rig->multiply_add(values.data(), chains);
  require(std::abs(values.read(chains - 1) - (1 - std::pow(0.999, Rig::kRounds))) < 1e-3,
          "the chains of multiply-adds match their closed form");
  report.flops_a_second =
      rate(2.0 * Rig::kRounds * chains, [&] { rig->multiply_add(values.data(), chains); });
  return rig->cache_bytes();
}

void run_trial(const Bench& bench, const Trial& trial, const Report& report, size_t cache,
               Result& result) {
  const Workload workload = trial.prepare(bench, result.size);
  workload.run();
  workload.verify();
  if (bench.emulated()) return;
  const Samples seconds = time_runs(workload.run);
  workload.verify();
  result.rate = workload.items / seconds.median;
  result.spread = seconds.spread;
  result.in_cache = workload.memory <= cache;
  const double of_memory = result.rate * workload.bytes / report.copy_bytes_a_second;
  const double of_arithmetic = result.rate * workload.flops / report.flops_a_second;
  result.share = std::max(of_memory, of_arithmetic);
  if (result.share > 0) result.ceiling = of_memory > of_arithmetic ? "copy" : "FMA";
}

double score_of(const std::vector<Result>& results) {
  const std::vector<Trial> trials = all_trials();
  double logs = 0;
  double timed = 0;
  for (const Result& result : results) {
    if (!result.scored || result.rate == 0) continue;
    logs += std::log(result.rate / 1e6);
    ++timed;
  }
  const auto wanted =
      std::ranges::count_if(trials, [](const Trial& one) { return one.scored_size > 0; });
  return timed == static_cast<double>(wanted) ? std::exp(logs / timed) : 0;
}

std::string driver_of(const Bench& bench) {
  if (bench.on_cpu()) return "none";
  const CudaReport cuda = probe_cuda();
  const auto version = [](int code) { return fmt::format("{}.{}", code / 1000, code % 1000 / 10); };
  return fmt::format("for CUDA {}, runtime {}", version(cuda.driver_version),
                     version(cuda.runtime_version));
}

}  // namespace

void require(bool holds, const std::string& what) {
  if (!holds) throw RunError("this does not hold: " + what);
}

Samples Samples::of(std::vector<double> values) {
  const auto middle = [&] {
    std::ranges::sort(values);
    return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
  };
  const double median = middle();
  for (double& value : values) value = std::abs(value - median);
  constexpr double kDeviationsAMad = 1.4826;
  return {median, kDeviationsAMad * middle() / median};
}

std::vector<Trial> all_trials() {
  std::vector<Trial> trials = particle_trials();
  std::ranges::move(living_trials(), std::back_inserter(trials));
#ifdef BIOTOPE_FRAME_TRIAL
  std::ranges::move(frame_trials(), std::back_inserter(trials));
#endif
  return trials;
}

Report run_suite(const Bench& bench, std::span<const Trial> trials) {
  Report report{bench.backend(), bench.device_name(), driver_of(bench), BIOTOPE_BUILD,
                bench.emulated()};
  const size_t cache = find_ceilings(bench, report);
  ProgressBar progress(trials.size(), "trials");
  for (const Trial& trial : trials) {
    double seconds_an_item = 0;
    for (const Index size : trial.sizes) {
      if (bench.emulated() && size != trial.sizes.front()) break;
      Result result{trial.name, trial.items, trial.check, size, size == trial.scored_size};
      const Stopwatch watch;
      try {
        if (size > trial.scored_size &&
            seconds_an_item * size > kPatienceSeconds * (bench.on_cpu() ? 1 : 3)) {
          result.skipped = "too slow here";
        } else {
          run_trial(bench, trial, report, cache, result);
          seconds_an_item = std::max(watch.seconds() - kSamplingSeconds, 0.0) / size;
        }
      } catch (const InputError& refusal) {
        result.skipped = refusal.what();
      } catch (const RunError& error) {
        result.failure = error.what();
      }
      report.results.push_back(result);
    }
    progress.show(static_cast<uint64_t>(&trial - trials.data()) + 1);
  }
  report.score = score_of(report.results);
  return report;
}

}  // namespace biotope::bench
