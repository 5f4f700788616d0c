// Makes a block's rows from the clusters that a search has found near each of its own.
#if defined(BIOTOPE_PARTICLE_TILE_ROWS) == defined(HWY_TARGET_TOGGLE)
#ifdef BIOTOPE_PARTICLE_TILE_ROWS
#undef BIOTOPE_PARTICLE_TILE_ROWS
#else
#define BIOTOPE_PARTICLE_TILE_ROWS
#endif

#include <algorithm>
#include <array>

#include "host/cpu/particles/box_tree.hpp"
#include "host/cpu/particles/slot_map.hpp"
#include "host/cpu/particles/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::particles::HWY_NAMESPACE {

/// The numbers of the lanes that are set, counted from `first`, and then anything. Highway's own
/// CompressStore takes hundreds of cycles on some processors, and so does its Compress for AVX2.
HWY_INLINE hn::Vec<IndexTag> lanes_set(hn::Mask<IndexTag> mask, Index first) {
  if (kLanes > 8) return hn::Compress(counting_from(first), mask);
  static constexpr auto kPlaces = [] {
    std::array<std::array<uint8_t, 8>, 256> places{};
    for (uint32_t bits = 0; bits < places.size(); ++bits) {
      for (uint32_t rest = bits, k = 0; rest != 0; rest &= rest - 1) {
        places[bits][k++] = static_cast<uint8_t>(std::countr_zero(rest));
      }
    }
    return places;
  }();
  uint8_t bits[8] = {};
  hn::StoreMaskBits(kIndices, mask, bits);
  const auto places = hn::LoadU(hn::Rebind<uint8_t, IndexTag>(), kPlaces[bits[0]].data());
  return hn::Add(hn::PromoteTo(kIndices, places), hn::Set(kIndices, static_cast<int32_t>(first)));
}

/// Halves the vectors until one is left, whose lane k holds the least of vector k.
template <uint32_t kVectors>
HWY_INLINE Lanes least_of_each(const float* vectors) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (kVectors > 1) {
    const auto low = least_of_each<kVectors / 2>(vectors).raw;
    const auto high = least_of_each<kVectors / 2>(vectors + kVectors / 2 * kLanes).raw;
    return Lanes(hn::Min(hn::ConcatEven(kFloats, high, low), hn::ConcatOdd(kFloats, high, low)));
  }
#endif
  return Lanes::load(vectors);
}

/// One of the ways in which a pair can cross the periodic edges.
struct Crossing {
  float shift[3] = {};  ///< Added to the first cluster.
  uint32_t first_lowered = 0;
  uint32_t second_lowered = 0;

  [[nodiscard]] Bounds shifted(Bounds bounds) const {
    for (int axis = 0; axis < 3; ++axis) {
      bounds.low[axis] += shift[axis];
      bounds.high[axis] += shift[axis];
    }
    return bounds;
  }

  /// A cluster meets its own image by two opposite crossings, of which one must count.
  [[nodiscard]] bool pairs_with_itself() const { return first_lowered > second_lowered; }
};

template <int kDimensions, class Pairs>
class RowWriter {
 public:
  RowWriter(const State& state, const Pairs& pairs, float skin, Block& block)
      : state_(state),
        pairs_(pairs),
        rounding_(state.box, 0),
        steps_in_a_length_(kStepsInSkin / skin),
        block_(block),
        slot_of_(block.images) {}

  /// Lists the parts of tiles that hold a close pair, and the cluster's own pairs if `inner`.
  void add(Index cluster, const Crossing& crossing, bool inner, std::span<Index> others) {
    others_ = others;
    if (state_.topology.exclusion != Exclusion::kNone) set_aside_excluded(cluster, crossing, inner);
    if (!inner && others_.empty()) return;
    places_.resize(std::max(places_.size(), others_.size() + kLanes));
    for (TilePart part{0}; part.first < TilePart::kTileLanes; part.first += kLanes) {
      find_gaps(cluster, crossing, part);
      add_row(cluster, crossing, part, inner);
    }
  }

 private:
  /// Fills `gaps_` with the steps by which each of `others_` is out of reach.
  HWY_FLATTEN HWY_NOINLINE void find_gaps(Index cluster, const Crossing& crossing, TilePart part) {
    const State& state = state_;
    const Pairs pairs = pairs_;
    const Margin rounding = rounding_;
    const size_t padded = round_up<size_t>(others_.size(), kLanes);
    if (gaps_.size() < padded * kLanes) gaps_.resize(padded * kLanes);
    float* const gaps = gaps_.data();

    Bodies<kDimensions> ours;
    const Index i = cluster * kClusterSize;
    for (int axis = 0; axis < kDimensions; ++axis) {
      ours.position[axis] = part.as_first(state.reference[axis] + i) + Lanes(crossing.shift[axis]);
    }
    ours.traits = {part.as_first(state.root + i), part.as_first(state.extent + i)};
    const auto gap_at = [&](const Lanes& r2, const Traits<Lanes>& theirs) HWY_ATTR {
      return Lanes(hn::Sqrt(r2.raw)) - rounding.limit(pairs.reach(ours.traits, theirs));
    };
    const float* const anchors[] = {state.reference[0], state.reference[1],
                                    state.reference[kDimensions - 1]};
    float* to = gaps;
    for (const Index other : others_) {
      const size_t j = size_t{other} * kClusterSize;
      Bodies<kDimensions> theirs;
      BIOTOPE_UNROLL
      for (int axis = 0; axis < kDimensions; ++axis) {
        theirs.position[axis] = part.as_second(anchors[axis] + j);
      }
      theirs.traits = {part.as_second(state.root + j), part.as_second(state.extent + j)};
      const Lanes r2 = Separation(ours, theirs).squared;
      // With one reach for all, only the nearest pair needs its root taken.
      (Pairs::kMixed ? gap_at(r2, theirs.traits) : r2).store(to);
      to += kLanes;
    }
    const Lanes steps_in_a_length(steps_in_a_length_);
    for (size_t k = 0; k < padded; k += kLanes) {
      const Lanes least = least_of_each<kLanes>(gaps + k * kLanes);
      ((Pairs::kMixed ? least : gap_at(least, {})) * steps_in_a_length).store(gaps + k);
    }
  }

  /// Moves the tiles that hold an excluded pair out of `others_`, the inner one too if it is
  /// `in`.
  HWY_NOINLINE void set_aside_excluded(Index cluster, const Crossing& crossing, bool& in) {
    excluded_.clear();
    for (Index i = cluster * kClusterSize, a = 0; a < kClusterSize && i < state_.count; ++i, ++a) {
      state_.topology.for_each_within(state_.topology.exclusion, i, [&](Index j) {
        excluded_.emplace_back(j / kClusterSize, 1U << (a * kClusterSize + j % kClusterSize));
      });
    }
    const auto set_aside = [&](Index other, uint32_t whole) {
      uint32_t lanes = whole;
      for (const auto& [where, lane] : excluded_) lanes &= where == other ? ~lane : ~0U;
      if (lanes == whole) return false;
      const uint32_t first = slot_of_(Image::of(cluster, crossing.first_lowered));
      block_.partial_tiles.push_back(
          {first, slot_of_(Image::of(other, crossing.second_lowered)), lanes});
      return true;
    };
    in = in && !set_aside(cluster, PartialTile::kEachInnerPair);
    const auto end = std::remove_if(others_.begin(), others_.end(), [&](Index other) {
      return set_aside(other, PartialTile::kAll);
    });
    others_ = {others_.begin(), end};
  }

  /// Appends the places in `gaps_` whose gap is from `least` to under `most`.
  HWY_INLINE uint32_t* append_within(float least, float most, uint32_t* end) const {
    const size_t count = others_.size();
    for (uint32_t k = 0; k < count; k += kLanes) {
      const auto gaps = Lanes::load(gaps_.data() + k).raw;
      const auto within = hn::And(hn::Ge(gaps, Lanes(least).raw), hn::Lt(gaps, Lanes(most).raw));
      const auto kept = hn::RebindMask(kIndices, hn::And(within, hn::FirstN(kFloats, count - k)));
      hn::StoreU(lanes_set(kept, k), kIndices, reinterpret_cast<int32_t*>(end));
      end += hn::CountTrue(kIndices, kept);
    }
    return end;
  }

  HWY_FLATTEN HWY_NOINLINE void add_row(Index cluster, const Crossing& crossing, TilePart part,
                                        bool inner) {
    // A gap narrower than this would seldom be skipped, and is not worth looking at.
    constexpr float kNarrow = skips_tiles(kDimensions) ? 16 : kStepsInSkin + 1;
    uint32_t* const places = places_.data();
    uint32_t* const distant = append_within(-INFINITY, kNarrow, places);
    uint32_t* const end = append_within(kNarrow, kStepsInSkin + 1, distant);
    if (!inner && end == places) return;
    block_.rows.push_back(
        {slot_of_(Image::of(cluster, crossing.first_lowered)), static_cast<uint32_t>(end - places),
         static_cast<uint32_t>(distant - places), static_cast<uint8_t>(part.first), inner});
    const uint32_t lowered = crossing.second_lowered;
    const size_t before = block_.partners.size();
    grow_to(before + static_cast<size_t>(end - places), block_.partners);
    Partner* partner = block_.partners.data() + before;
    for (const uint32_t k : std::span(places, distant)) {
      *partner++ = Partner::of(slot_of_(Image::of(others_[k], lowered)), 0);
    }
    for (const uint32_t k : std::span(distant, end)) {
      *partner++ =
          Partner::of(slot_of_(Image::of(others_[k], lowered)), static_cast<uint32_t>(gaps_[k]));
    }
  }

  const State& state_;
  Pairs pairs_;
  Margin rounding_;
  float steps_in_a_length_;
  Block& block_;
  SlotMap slot_of_;
  std::span<Index> others_;
  std::vector<float> gaps_;
  std::vector<uint32_t> places_;                      ///< In `others_` and `gaps_`.
  std::vector<std::pair<Index, uint32_t>> excluded_;  ///< A cluster, and a lane's bit.
};

}  // namespace biotope::particles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
