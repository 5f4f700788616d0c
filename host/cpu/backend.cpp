#include "host/cpu/backend.hpp"

#include <sys/mman.h>

#include <bit>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <numeric>

#include <fmt/format.h>

#include "host/cpu/host_memory.hpp"
#include "host/cpu/radix_sort.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
constexpr Index kLightGrain = 32768;

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return std::string(trim(split(line, ':').back()));
  }
  return "CPU";
}

/// A bit for each of 64 bytes, set where the byte is not zero.
uint64_t mask_of(const uint8_t* flags) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kLowBits = 0x7F7F7F7F7F7F7F7F;
  uint64_t mask = 0;
  for (int at = 0; at < 64; at += 8) {
    uint64_t word = 0;
    std::memcpy(&word, flags + at, sizeof word);
    const uint64_t top_bits = (((word & kLowBits) + kLowBits) | word) & ~kLowBits;
    mask |= top_bits * 0x0002040810204081 >> 56 << at;
  }
  return mask;
}

/// Runs `tally(begin, end)` on parts of a range, then `emit(begin, end, sum of earlier tallies)`.
template <class Tally, class Emit>
Index scan_in_parts(Threads& threads, Index count, const Tally& tally, const Emit& emit) {
  const size_t parts = std::clamp<size_t>(count / kLightGrain, 1, threads.count());
  const auto edge = [&](size_t part) { return static_cast<Index>(count * part / parts); };
  std::vector<Index> before(parts + 1);
  threads.run(parts - 1,
              [&](size_t part, uint32_t) { before[part + 1] = tally(edge(part), edge(part + 1)); });
  std::partial_sum(before.begin(), before.end(), before.begin());
  threads.run(parts, [&](size_t part, uint32_t) {
    const Index after = emit(edge(part), edge(part + 1), before[part]);
    if (part + 1 == parts) before[parts] = after;
  });
  return before[parts];
}

}  // namespace

struct CpuBackend::Scratch {
  RadixSort<uint32_t> sort;
  Buffer<uint32_t> plane;
};

CpuBackend::CpuBackend(int threads)
    : threads_(threads), scratch_(new Scratch{{*this, threads_}, Buffer<uint32_t>(*this)}) {}

CpuBackend::~CpuBackend() = default;

std::string CpuBackend::name() const {
  return fmt::format("{} ({} thread{}, {})", processor_name(), threads_.count(),
                     threads_.count() == 1 ? "" : "s", isa_name(isa_));
}

size_t CpuBackend::free_bytes() const { return free_host_bytes(); }

void* CpuBackend::acquire(size_t bytes) {
  const bool large = bytes >= kHugePage;
  // Linux would grant more than it has, and kill the process later.
  if (large && bytes > free_bytes()) return nullptr;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? kHugePage : 64, bytes) != 0) return nullptr;
  if (large) madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);  // Only a hint.
  return std::memset(memory, 0, bytes);
}

void CpuBackend::give_back(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

void CpuBackend::upload(void* to, const void* host_from, size_t bytes) {
  copy(to, host_from, bytes);
}

void CpuBackend::download(void* host_to, const void* from, size_t bytes) {
  copy(host_to, from, bytes);
}

void CpuBackend::copy(void* to, const void* from, size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

void CpuBackend::fill(void* to, uint8_t byte, size_t bytes) {
  if (bytes > 0) std::memset(to, byte, bytes);
}

void CpuBackend::sort(const uint32_t* keys, uint32_t* sorted, Index* order, Index count, int bits) {
  const ProfileScope stage(*this, "sort");
  scratch_->sort(keys, sorted, order, count, bits);
}

void CpuBackend::exclusive_scan(const uint32_t* values, uint32_t* sums, Index count) {
  const ProfileScope stage(*this, "scan");
  scan_in_parts(
      threads_, count,
      [&](Index begin, Index end) { return std::accumulate(values + begin, values + end, 0U); },
      [&](Index begin, Index end, uint32_t sum) {
        for (Index i = begin; i < end; ++i) {
          const uint32_t value = values[i];
          sums[i] = sum;
          sum += value;
        }
        return sum;
      });
}

void CpuBackend::select(const uint8_t* flags, Index* chosen, Index* chosen_count, Index count) {
  const ProfileScope stage(*this, "select");
  *chosen_count = scan_in_parts(
      threads_, count,
      [&](Index begin, Index end) {
        return end - begin - static_cast<Index>(std::count(flags + begin, flags + end, 0));
      },
      [&](Index begin, Index end, Index next) {
        // A mask of 64 flags at a time, so that there is no branch on any one of them.
        for (; end - begin >= 64; begin += 64) {
          for (uint64_t set = mask_of(flags + begin); set != 0; set &= set - 1) {
            chosen[next++] = begin + static_cast<Index>(std::countr_zero(set));
          }
        }
        for (; begin < end; ++begin) {
          if (flags[begin] != 0) chosen[next++] = begin;
        }
        return next;
      });
}

void CpuBackend::bucket_starts(const uint32_t* sorted, Index count, Index* starts,
                               uint32_t buckets) {
  for_ranges("sort", buckets + 1, kLightGrain, [&](uint32_t begin, uint32_t end) {
    const uint32_t* first = std::lower_bound(sorted, sorted + count, begin);
    const uint32_t* last = std::lower_bound(first, sorted + count, end);
    // Marking each bucket's first key and filling the gaps backwards needs no branch.
    auto start = static_cast<Index>(last - sorted);
    std::fill(starts + begin, starts + end, start);
    for (const uint32_t* key = last; key != first; --key) {
      starts[key[-1]] = static_cast<Index>(key - 1 - sorted);
    }
    for (uint32_t bucket = end; bucket-- > begin;) {
      start = std::min(start, starts[bucket]);
      starts[bucket] = start;
    }
  });
}

void CpuBackend::permute(std::span<const PlaneCopy> host_planes, const Index* order, Index count) {
  uint32_t* moved = scratch_->plane.reserve(count);
  for (const PlaneCopy& plane : host_planes) {
    const auto* from = static_cast<const std::byte*>(plane.from);
    auto* to = static_cast<std::byte*>(plane.to);
    for_ranges("permute", count, kLightGrain, [=](Index begin, Index end) {
      for (size_t k = begin; k < end; ++k) std::memcpy(moved + k, from + size_t{order[k]} * 4, 4);
    });
    for_ranges("permute", count, kLightGrain, [=](size_t begin, size_t end) {
      std::memcpy(to + begin * 4, moved + begin, (end - begin) * 4);
    });
  }
}

void CpuBackend::begin_stage(const char* name) {
  stage_name_ = profiling() ? name : nullptr;
  if (profiling()) stage_start_ = std::chrono::steady_clock::now();
}

void CpuBackend::end_stage() noexcept {
  if (stage_name_ == nullptr) return;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - stage_start_;
  book_stage(stage_name_, taken.count());
}

}  // namespace biotope
