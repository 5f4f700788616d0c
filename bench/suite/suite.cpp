#include "bench/suite/suite.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "cuda/probe.hpp"
#include "host/app/console.hpp"

namespace biotope::bench {
namespace {

constexpr double kSampleSeconds = 0.02;
constexpr double kSamplingSeconds = 0.6;
constexpr size_t kFewestSamples = 3;
constexpr size_t kMostSamples = 15;

/// A size that is outside the score is left out if it would take longer than this.
constexpr double kPatienceSeconds = 3;

/// Lists grow while a trial runs, and a check makes copies.
constexpr double kHeadroom = 2;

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

struct Roofline {
  size_t cache_bytes;
  double free_bytes;
  double bytes_a_second = 0;
  double flops_a_second = 0;
};

Roofline find_ceilings(const Bench& bench) {
  const auto device = bench.open();
  const auto rig = Rig::on(*device);
  Roofline ceilings{rig->cache_bytes(), static_cast<double>(device->free_bytes())};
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
  ceilings.bytes_a_second =
      rate(2.0 * count * sizeof(Point), [&] { rig->copy(to.data(), from.data(), count); });
  require(to.read(count - 1).w == 4, "the copy arrives");

  const Index chains = Rig::kChains << (bench.emulated() ? 2 : bench.on_cpu() ? 10 : 16);
  const Buffer<float> values(*device, chains);
  rig->multiply_add(values.data(), chains);
  require(std::abs(values.read(chains - 1) - (1 - std::pow(0.999, Rig::kRounds))) < 1e-3,
          "the chains of multiply-adds match their closed form");
  ceilings.flops_a_second =
      rate(2.0 * Rig::kRounds * chains, [&] { rig->multiply_add(values.data(), chains); });
  return ceilings;
}

/// Returns the bytes that it took.
size_t run_trial(const Bench& bench, const Trial& trial, const Roofline& ceilings, Result& result) {
  const Workload workload = trial.prepare(bench, result.size);
  workload.run();
  workload.verify();
  if (bench.emulated()) return workload.memory;
  const Samples seconds = time_runs(workload.run);
  workload.verify();
  result.rate = workload.items / seconds.median;
  result.spread = seconds.spread;
  result.in_cache = workload.memory <= ceilings.cache_bytes;
  const double of_memory = result.rate * workload.bytes / ceilings.bytes_a_second;
  const double of_arithmetic = result.rate * workload.flops / ceilings.flops_a_second;
  result.share = std::max(of_memory, of_arithmetic);
  if (result.share > 0) result.ceiling = of_memory > of_arithmetic ? "copy" : "FMA";
  return workload.memory;
}

/// Each size tells whether there is time and memory for the next.
std::vector<Result> run_sizes(const Bench& bench, const Trial& trial, const Roofline& ceilings) {
  std::vector<Result> results;
  double seconds_an_item = 0;
  double bytes_an_item = 0;
  for (const Index size : std::span(trial.sizes).first(bench.emulated() ? 1 : trial.sizes.size())) {
    Result& result = results.emplace_back(
        Result{trial.name, trial.items, trial.check, size, size == trial.scored_size});
    const bool optional = size > trial.scored_size;
    if (optional && seconds_an_item * size > kPatienceSeconds * (bench.on_cpu() ? 1 : 3)) {
      result.skipped = "too slow here";
    } else if (optional && kHeadroom * bytes_an_item * size > ceilings.free_bytes) {
      result.skipped = "too large for the free memory";
    } else {
      try {
        const Stopwatch watch;
        bytes_an_item = static_cast<double>(run_trial(bench, trial, ceilings, result)) / size;
        seconds_an_item = std::max(watch.seconds() - kSamplingSeconds, 0.0) / size;
      } catch (const InputError& refusal) {
        result.skipped = refusal.what();
      } catch (const RunError& error) {
        result.failure = error.what();
      }
    }
  }
  return results;
}

std::string driver_of(const Bench& bench) {
  if (bench.on_cpu()) return "none";
  const CudaReport cuda = probe_cuda();
  const auto version = [](int code) { return fmt::format("{}.{}", code / 1000, code % 1000 / 10); };
  return fmt::format("for CUDA {}, runtime {}", version(cuda.driver_version),
                     version(cuda.runtime_version));
}

}  // namespace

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

Report run_suite(const Bench& bench, std::span<const Trial> trials) {
  Report report{bench.backend(), bench.device_name(), driver_of(bench), BIOTOPE_BUILD,
                bench.emulated()};
  const Roofline ceilings = find_ceilings(bench);
  ProgressBar progress(trials.size(), "trials");
  for (const Trial& trial : trials) {
    std::ranges::move(run_sizes(bench, trial, ceilings), std::back_inserter(report.results));
    progress.show(static_cast<uint64_t>(&trial - trials.data()) + 1);
  }
  if (bench.emulated()) return report;
  const Roofline after = find_ceilings(bench);
  report.copy_bytes_a_second = ceilings.bytes_a_second;
  report.flops_a_second = ceilings.flops_a_second;
  report.drift = std::max(std::abs(std::log(after.bytes_a_second / ceilings.bytes_a_second)),
                          std::abs(std::log(after.flops_a_second / ceilings.flops_a_second)));
  return report;
}

double score_of(std::span<const Result> results, std::span<const Trial> suite) {
  double logs = 0;
  double scored = 0;
  for (const Trial& trial : suite) {
    if (trial.scored_size == 0) continue;
    const auto result = std::ranges::find_if(results, [&](const Result& one) {
      return one.name == trial.name && one.size == trial.scored_size;
    });
    if (result == results.end() || result->rate == 0) return 0;
    logs += std::log(result->rate / 1e6);
    ++scored;
  }
  return std::exp(logs / scored);
}

}  // namespace biotope::bench
