// What Site is to one cell, for a vector of them. Highway compiles this file once
// for each instruction set; those with fewer than eight lanes take cells one at a time instead.

// The rules take vectors by reference or are inlined, so no vector crosses between targets.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "host/cpu/ecosystem/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/ecosystem/vectors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
#include "host/cpu/ecosystem/draws-inl.hpp"
#endif

HWY_BEFORE_NAMESPACE();
namespace biotope::ecosystem::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

/// Cells side by side in a row, with no edge of the grid at either end. If `kOverlaps`, the first
/// few were in the run before, and are left as they are.
template <bool kOverlaps, bool kWalls>
class Run {
 public:
  using Word = Words;
  using Mask = Truths;

  Run(const Grid& grid, Index column, Index row, Index done = 0)
      : cell_(size_t{row} * grid.width + column), done_(hn::FirstN(Tag(), done)) {
    for (uint32_t d = 0; d < kDirections; ++d) {
      const Index other_row = row + rows_toward(d);
      if (other_row >= grid.height && !grid.wraps) walls_ |= 1U << d;
      offsets_[d] = (ptrdiff_t{(other_row + grid.height) % grid.height} - row) * grid.width +
                    columns_toward(d, row % 2 != 0);
      if (wall(d)) offsets_[d] = 0;
    }
  }

  void advance() { cell_ += kLanes; }

  [[nodiscard]] size_t first_cell() const { return cell_; }
  [[nodiscard]] Word cell() const { return hn::Iota(Tag(), 0) + Word(static_cast<Index>(cell_)).v; }
  [[nodiscard]] bool has_walls() const { return kWalls && walls_ != 0; }
  [[nodiscard]] bool wall(uint32_t direction) const {
    return kWalls && (walls_ >> direction & 1U) != 0;
  }

  template <class T>
  Word here(const T* plane) const {
    return load(plane + cell_);
  }

  Wide<Word> here(const uint64_t* plane) const {
    const hn::Repartition<uint64_t, Tag> wide;
    const auto first = hn::BitCast(Tag(), hn::LoadU(wide, plane + cell_));
    const auto second = hn::BitCast(Tag(), hn::LoadU(wide, plane + cell_ + kLanes / 2));
    return {hn::ConcatEven(Tag(), second, first), hn::ConcatOdd(Tag(), second, first)};
  }

  template <class T>
  Word beside(const T* plane, uint32_t direction) const {
    return wall(direction) ? Word() : load(plane + cell_ + offsets_[direction]);
  }

  template <class T>
  Word toward(const T* plane, const Word& direction) const {
    Word value;
    BIOTOPE_UNROLL
    for (uint32_t d = 0; d < kDirections; ++d) {
      value = select(direction == d, load(plane + cell_ + offsets_[d]), value);
    }
    return value;
  }

  template <class T>
  void store(T* plane, const Word& value) const {
    const hn::Rebind<T, Tag> narrow;
    const Word kept = kOverlaps ? select({done_}, here(plane), value) : value;
    if constexpr (sizeof(T) == sizeof(uint32_t)) {
      hn::StoreU(kept.v, narrow, plane + cell_);
    } else {
      hn::StoreU(hn::TruncateTo(narrow, kept.v), narrow, plane + cell_);
    }
  }

  void store(uint64_t* plane, Wide<Word> value) const {
    if constexpr (kOverlaps) {
      const Wide<Word> old = here(plane);
      value = {select({done_}, old.low, value.low), select({done_}, old.high, value.high)};
    }
    hn::StoreInterleaved2(value.low.v, value.high.v, Tag(),
                          reinterpret_cast<uint32_t*>(plane + cell_));
  }

 private:
  template <class T>
  static Word load(const T* first) {
    const auto values = hn::LoadU(hn::Rebind<T, Tag>(), first);
    if constexpr (sizeof(T) == sizeof(uint32_t)) {
      return values;
    } else {
      return hn::PromoteTo(Tag(), values);
    }
  }

  size_t cell_;
  ptrdiff_t offsets_[kDirections]{};
  uint32_t walls_ = 0;
  hn::Mask<Tag> done_;
};

/// A step reads more planes, and more fitfully, than the processor follows by itself.
inline void prefetch_cells(const Jar& jar, size_t cell) {
  if (cell + kLanes > jar.grid.cells()) return;
  const auto fetch = [cell](const auto*... planes) { (__builtin_prefetch(planes + cell), ...); };
  fetch(jar.fertilizer, jar.fertilizer + kLanes / 2, jar.species, jar.heading, jar.mass, jar.intent,
        jar.winner, jar.arriving_species, jar.arriving_mass, jar.spilt, jar.landings);
}

/// Calls `visit(run)` for the runs from `first` to `end`, which may start earlier if they are few.
template <class Visit>
void for_each_run(const Grid& grid, Index row, Index first, Index end, const Visit& visit) {
  if (grid.wraps || (row > 0 && row + 1 < grid.height)) {
    for (Run<false, false> run(grid, first, row); first + kLanes <= end; first += kLanes) {
      visit(run);
      run.advance();
    }
  }
  for (; first < end; first += kLanes) {
    const Index start = biotope::min(first, end - kLanes);
    visit(Run<true, true>(grid, start, row, first - start));
  }
}

template <class Rule>
[[gnu::flatten, gnu::noinline]] void sweep(const Jar& __restrict jar, Index row, Index first,
                                           Index end) {
  for_each_run(jar.grid, row, first, end, [&](const auto& run) HWY_ATTR { Rule::at(jar, run); });
}

/// `Decide`, as three short loops whose constants stay in registers.
[[gnu::flatten, gnu::noinline]] void decide(const Jar& __restrict jar, Index row, Index first,
                                            Index end) {
  AgentDraws draws;
  for_each_run(jar.grid, row, first, end, [&](const auto& run) HWY_ATTR {
    gather_spills(jar, run);
    draws.add(run.cell(), run.here(jar.species) != 0U);
  });
  draws.draw(jar);
  for_each_run(jar.grid, row, first, end, [&](const auto& run) HWY_ATTR {
    prefetch_cells(jar, run.first_cell() + 2 * size_t{jar.grid.width});
    Decide::choose(jar, run, run.here(jar.fertilizer),
                   [&]() HWY_ATTR { return draws.take(run.here(jar.species) != 0U); });
  });
}

bool sweep_vectors(const Jar& jar, Pass pass, Index row, Index first, Index end) {
  if (end - first < kLanes) return false;
  switch (pass) {
    case Pass::kDecide:
      for (; first < end; first += AgentDraws::kMostCells) {
        decide(jar, row, first, biotope::min(first + AgentDraws::kMostCells, end));
      }
      break;
    case Pass::kContest: sweep<Contest>(jar, row, first, end); break;
    case Pass::kAct: sweep<Act>(jar, row, first, end); break;
    case Pass::kSettle: sweep<Settle>(jar, row, first, end); break;
  }
  return true;
}

#else

bool sweep_vectors(const Jar&, Pass, Index, Index, Index) { return false; }

#endif

}  // namespace biotope::ecosystem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::ecosystem {

HWY_EXPORT(sweep_vectors);

bool sweep_vectors(const Jar& jar, Pass pass, Index row, Index first, Index end) {
  return HWY_DYNAMIC_DISPATCH(sweep_vectors)(jar, pass, row, first, end);
}

}  // namespace biotope::ecosystem
#endif
