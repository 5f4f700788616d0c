// Few claims are granted in a step, so the best are picked out and the rest never sorted.
#include <algorithm>
#include <numeric>
#include <vector>

#include "host/cpu/backend.hpp"
#include "sim/agents/population.hpp"

namespace biotope {
namespace {

/// The claim above the slot, so that entries sort into their rank.
using Entries = std::vector<uint64_t>;

void keep_first(Entries& entries, size_t most) {
  if (entries.size() <= most) return;
  std::nth_element(entries.begin(), entries.begin() + static_cast<ptrdiff_t>(most), entries.end());
  entries.resize(most);
}

/// Gathers at least the first `most` claims of a range, and returns how many claims it has.
Index shortlist(const uint32_t* claims, size_t begin, size_t end, size_t most, Entries& entries) {
  constexpr size_t kBlock = 64;
  Index claimants = 0;
  uint32_t bar = most == 0 ? 0 : kNoClaim;
  for (; begin < end; begin += kBlock) {
    const size_t stop = std::min(begin + kBlock, end);
    uint32_t lowest = kNoClaim;
    for (size_t slot = begin; slot < stop; ++slot) {
      claimants += claims[slot] != kNoClaim ? 1 : 0;
      lowest = min(lowest, claims[slot]);
    }
    if (lowest >= bar) continue;
    for (size_t slot = begin; slot < stop; ++slot) {
      if (claims[slot] < bar) entries.push_back(uint64_t{claims[slot]} << 32 | slot);
    }
    if (entries.size() < 2 * most) continue;
    keep_first(entries, most);
    bar = static_cast<uint32_t>(std::ranges::max(entries) >> 32);
  }
  return claimants;
}

}  // namespace

void rank_claims(CpuBackend& backend, const Ranking& ranking) {
  const size_t most = *ranking.most;
  const size_t parts = std::clamp<size_t>(ranking.slots / 32768, 1, backend.threads().count());
  std::vector<Entries> lists(parts);
  std::vector<Index> claimants(parts);
  backend.threads().run(parts, [&](size_t part, uint32_t) {
    run_as(backend.isa(), [&] {
      claimants[part] = shortlist(ranking.claims, ranking.slots * part / parts,
                                  ranking.slots * (part + 1) / parts, most, lists[part]);
    });
  });
  Entries& all = lists[0];
  for (size_t part = 1; part < parts; ++part) {
    all.insert(all.end(), lists[part].begin(), lists[part].end());
  }
  keep_first(all, most);
  std::ranges::sort(all);
  std::ranges::transform(all, ranking.ranked,
                         [](uint64_t entry) { return static_cast<Index>(entry); });
  *ranking.claimants = std::accumulate(claimants.begin(), claimants.end(), Index{0});
}

}  // namespace biotope
