#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <vector>

#include "host/cpu/isa.hpp"
#include "host/cpu/threads.hpp"
#include "sim/engine/device.hpp"
#include "sim/engine/reduction.hpp"

#ifdef __clang__
#define BIOTOPE_INDEPENDENT
#else
#define BIOTOPE_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace biotope {

/// Applies a rule to a range, in a loop that the compiler may vectorise.
template <class Rule>
[[gnu::always_inline]] inline void apply_to_range(const Rule& shared, Index begin, Index end) {
  const Rule rule = shared;  // A copy, whose fields no store can alias.
  BIOTOPE_INDEPENDENT
  for (size_t i = begin; i < end; ++i) rule(static_cast<Index>(i));
}

class CpuBackend final : public Device {
 public:
  /// Whether the host may read what rules write, as soon as they have run.
  static constexpr bool kOnHost = true;
  static constexpr std::string_view kName = "cpu";

  explicit CpuBackend(int threads = 0);
  CpuBackend(const CpuBackend&) = delete;
  CpuBackend& operator=(const CpuBackend&) = delete;
  ~CpuBackend() override;

  /// A heavy rule should set `static constexpr Index kGrain`: the fewest items worth a thread.
  template <class Rule>
  void for_each(const char* stage_name, Index count, const Rule& rule) {
    Index grain = 4096;
    if constexpr (requires { Rule::kGrain; }) grain = Rule::kGrain;
    for_ranges(stage_name, count, grain, [&](Index begin, Index end) {
      run_as(isa_, [&] { apply_to_range(rule, begin, end); });
    });
  }

  template <class Rule>
  void for_each_counted(const char* stage_name, const Index* count, Index /*most*/,
                        const Rule& rule) {
    for_each(stage_name, *count, rule);
  }

  template <class Rule>
  void reduce(const char* stage_name, Index count, const Rule& rule, ResultOf<Rule>* result) {
    using Result = ResultOf<Rule>;
    const ProfileScope stage(*this, stage_name);
    // The chunks are the same for any number of threads, and so is the order of the sum.
    std::vector<Result> parts(divide_up<size_t>(count, kReduceChunk));
    threads_.run(parts.size(), [&](size_t part, uint32_t) {
      const size_t end = std::min<size_t>(count, (part + 1) * kReduceChunk);
      run_as(isa_, [&] {
        Result sum;
        for (size_t i = part * kReduceChunk; i < end; ++i) sum.merge(rule(static_cast<Index>(i)));
        parts[part] = sum;
      });
    });
    Result total;
    for (const Result& part : parts) total.merge(part);
    *result = total;
  }

  /// Calls `work(begin, end)` in parallel on ranges that start at multiples of `grain`.
  template <class Work>
  void for_ranges(const char* stage_name, Index count, Index grain, const Work& work) {
    const ProfileScope stage(*this, stage_name);
    const size_t share = threads_.count() == 1 ? count : count / (8 * threads_.count());
    const size_t chunk = round_up<size_t>(std::max<size_t>(share, 1), grain);
    threads_.run(divide_up<size_t>(count, chunk), [&](size_t task, uint32_t) {
      work(static_cast<Index>(task * chunk),
           static_cast<Index>(std::min<size_t>(count, (task + 1) * chunk)));
    });
  }

  [[nodiscard]] Threads& threads() { return threads_; }
  [[nodiscard]] Isa isa() const { return isa_; }

  [[nodiscard]] std::string backend() const override { return "cpu"; }
  [[nodiscard]] std::string name() const override;
  std::unique_ptr<TableQueries> make_queries() override;
  [[nodiscard]] size_t free_bytes() const override;

  void upload(void* to, const void* host_from, size_t bytes) override;
  void download(void* host_to, const void* from, size_t bytes) override;
  void copy(void* to, const void* from, size_t bytes) override;
  void fill(void* to, uint8_t byte, size_t bytes) override;
  void wait() override {}

  void sort(const uint32_t* keys, uint32_t* sorted, Index* order, Index count, int bits) override;
  void exclusive_scan(const uint32_t* values, uint32_t* sums, Index count) override;
  void select(const uint8_t* flags, Index* chosen, Index* chosen_count, Index count) override;
  void bucket_starts(const uint32_t* sorted, Index count, Index* starts, uint32_t buckets) override;
  void permute(std::span<const PlaneCopy> host_planes, const Index* order, Index count) override;
  [[nodiscard]] bool permutes_in_place() const override { return true; }

  void replay(const void* /*owner*/, uint64_t /*key*/, const std::function<void()>& work) override {
    work();
  }
  void forget_replays() noexcept override {}

 private:
  struct Scratch;
  static constexpr size_t kReduceChunk = 4096;

  void* acquire(size_t bytes) override;
  void give_back(void* memory, size_t bytes) noexcept override;
  void begin_stage(const char* name) override;
  void end_stage() noexcept override;

  Threads threads_;
  Isa isa_ = active_isa();
  std::unique_ptr<Scratch> scratch_;
  const char* stage_name_ = nullptr;
  std::chrono::steady_clock::time_point stage_start_;
};

}  // namespace biotope
