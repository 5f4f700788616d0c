// What words.hpp and Site are to one cell, for a vector of them. Highway compiles this file once
// for each instruction set; those with fewer than eight lanes take cells one at a time instead.

// The rules take vectors by reference or are inlined, so no vector crosses between targets.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "host/cpu/ecosystem/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/ecosystem/vectors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace biotope::ecosystem::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<uint32_t>;
constexpr auto kLanes = static_cast<Index>(hn::MaxLanes(Tag()));

struct Words {
  hn::Vec<Tag> v;

  Words() : v(hn::Zero(Tag())) {}
  Words(hn::Vec<Tag> lanes) : v(lanes) {}
  Words(uint32_t each) : v(hn::Set(Tag(), each)) {}
};

struct Truths {
  hn::Mask<Tag> m;
};

inline Words operator+(const Words& a, const Words& b) { return a.v + b.v; }
inline Words operator-(const Words& a, const Words& b) { return a.v - b.v; }
inline Words operator*(const Words& a, const Words& b) { return a.v * b.v; }
inline Words operator&(const Words& a, const Words& b) { return a.v & b.v; }
inline Words operator|(const Words& a, const Words& b) { return a.v | b.v; }
inline Words operator^(const Words& a, const Words& b) { return a.v ^ b.v; }
inline Words operator<<(const Words& a, const Words& b) { return a.v << b.v; }
inline Words operator>>(const Words& a, const Words& b) { return a.v >> b.v; }
inline Words operator<<(const Words& a, int bits) { return hn::ShiftLeftSame(a.v, bits); }
inline Words operator>>(const Words& a, int bits) { return hn::ShiftRightSame(a.v, bits); }
inline Words min(const Words& a, const Words& b) { return hn::Min(a.v, b.v); }
inline Words max(const Words& a, const Words& b) { return hn::Max(a.v, b.v); }

inline Truths operator==(const Words& a, const Words& b) { return {a.v == b.v}; }
inline Truths operator!=(const Words& a, const Words& b) { return {a.v != b.v}; }
inline Truths operator<(const Words& a, const Words& b) { return {a.v < b.v}; }
inline Truths operator>(const Words& a, const Words& b) { return {a.v > b.v}; }
inline Truths operator&&(const Truths& a, const Truths& b) { return {hn::And(a.m, b.m)}; }
inline Truths operator||(const Truths& a, const Truths& b) { return {hn::Or(a.m, b.m)}; }
inline Truths operator!(const Truths& a) { return {hn::Not(a.m)}; }

inline bool any(const Truths& holds) { return !hn::AllFalse(Tag(), holds.m); }

inline Words select(const Truths& holds, const Words& yes, const Words& no) {
  return hn::IfThenElse(holds.m, yes.v, no.v);
}

inline Words only_if(const Truths& holds, const Words& value) {
  return hn::IfThenElseZero(holds.m, value.v);
}

inline Words look_up(const uint32_t* table, const Words& at) {
  const auto entries = hn::LoadU(hn::FixedTag<uint32_t, kCodes>(), table);
#if HWY_TARGET == HWY_AVX2
  return hn::TableLookupLanes(entries, hn::IndicesFromVec(Tag(), at.v));
#else
  return hn::TableLookupLanes(hn::ZeroExtendVector(Tag(), entries),
                              hn::IndicesFromVec(Tag(), at.v));
#endif
}

inline Wide<Words> multiply_wide(const Words& a, const Words& b) {
  const auto even = hn::BitCast(Tag(), hn::MulEven(a.v, b.v));
  const auto odd = hn::BitCast(Tag(), hn::MulEven(hn::DupOdd(a.v), hn::DupOdd(b.v)));
  return {hn::OddEven(hn::DupEven(odd), even), hn::OddEven(odd, hn::DupOdd(even))};
}

/// Cells side by side in a row, with no edge of the grid at either end. If `kOverlaps`, the first
/// few were in the run before, and are left as they are.
template <bool kOverlaps>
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

  [[nodiscard]] Word cell() const { return hn::Iota(Tag(), 0) + Word(static_cast<Index>(cell_)).v; }
  [[nodiscard]] bool has_walls() const { return walls_ != 0; }
  [[nodiscard]] bool wall(uint32_t direction) const { return (walls_ >> direction & 1U) != 0; }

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
inline void prefetch_cells(const Jar& jar, Index row, Index column) {
  const size_t cell = size_t{biotope::min(row, jar.grid.height - 1)} * jar.grid.width + column;
  const auto fetch = [cell](const auto*... planes) { (__builtin_prefetch(planes + cell), ...); };
  fetch(jar.fertilizer, jar.fertilizer + kLanes / 2, jar.species, jar.heading, jar.mass, jar.intent,
        jar.winner, jar.arriving_species, jar.arriving_mass, jar.spilt, jar.landings);
}

template <class Rule>
[[gnu::flatten, gnu::noinline]] void sweep(const Jar& __restrict jar, Index row, Index first,
                                           Index end) {
  Run<false> run(jar.grid, first, row);
  for (; first + kLanes <= end; first += kLanes, run.advance()) {
    if constexpr (std::same_as<Rule, Decide>) prefetch_cells(jar, row + 2, first);
    Rule::at(jar, run);
  }
  if (first < end) Rule::at(jar, Run<true>(jar.grid, end - kLanes, row, first + kLanes - end));
}

bool sweep_vectors(const Jar& jar, Pass pass, Index row, Index first, Index end) {
  if (end - first < kLanes) return false;
  switch (pass) {
    case Pass::kDecide: sweep<Decide>(jar, row, first, end); break;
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
