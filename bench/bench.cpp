#include "bench/bench.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/console.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/registry.hpp"

namespace biotope::bench {
namespace {

std::vector<Case>& registry() {
  static std::vector<Case> cases;
  return cases;
}

}  // namespace

void require(bool holds, const std::string& what) {
  if (!holds) throw RunError("this does not hold: " + what);
}

std::vector<std::string> shrunk(const std::string& scene, Index count) {
  if (built_in_scene(scene).value().world == "ecosystem") {
    const long side = 2 * std::lround(std::sqrt(count) / 2);
    return {fmt::format("width={}", side + 3), fmt::format("height={}", side)};
  }
  // A shell needs a thousand lipids.
  const Index fewest = scene == "vesicle" ? 3000 : scene == "protocell" ? 5800 : 0;
  return {fmt::format("count={}", std::max(count, fewest))};
}

double heap_bytes() {
  // A mapped block would count the padding that aligns it, which is never touched.
  mallopt(M_MMAP_MAX, 0);  // NOLINT(concurrency-mt-unsafe): no other thread is allocating.
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

bool Figure::met() const {
  if (!target) return true;
  return target->side == Target::Side::kAtLeast ? value >= target->value : value <= target->value;
}

Bench::Bench(DeviceOptions options) : options_(std::move(options)) {
  const auto device = open();
  options_.backend = device->backend();
  device_name_ = device->name();
  emulated_ = !on_cpu() && std::getenv("SOFTGPU") != nullptr;
}

DeviceOptions Bench::with_threads(int threads) const {
  return {options_.backend, options_.device, threads > 0 ? threads : options_.threads};
}

std::unique_ptr<Device> Bench::open(int threads) const {
  return open_device(with_threads(threads)).device;
}

Running Bench::start(const std::string& scene, const std::vector<std::string>& changes,
                     int threads) const {
  Source source{scene};
  for (const std::string& change : changes) source.set(change);
  return {open_simulation(with_threads(threads), source)};
}

Running Bench::start(const Snapshot& snapshot, int threads) const {
  return {open_simulation(with_threads(threads),
                          [&](Device& device) { return resume_run(device, {snapshot}); })};
}

void Bench::check(bool holds, const std::string& what) {
  require(holds, what);
  checks_.push_back(what);
}

std::vector<double> Bench::time_in_turns(const std::vector<std::function<void()>>& works,
                                         int turns) const {
  std::vector<std::vector<double>> seconds(works.size());
  for (int turn = 0; turn <= (emulated_ ? 0 : turns); ++turn) {
    for (size_t i = 0; i < works.size(); ++i) {
      const Stopwatch watch;
      works[i]();
      if (turn > 0 || emulated_) seconds[i].push_back(watch.seconds());
    }
  }
  std::vector<double> medians;
  for (auto& times : seconds) {
    std::ranges::sort(times);
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

Registered::Registered(Case added) { registry().push_back(std::move(added)); }

std::vector<Case> all_cases() {
  std::vector<Case> cases = registry();
  std::ranges::sort(cases, {}, &Case::name);
  return cases;
}

}  // namespace biotope::bench
