// Finds a block's tiles by narrowing down: the groups near each of its groups, those of them that
// are near each cluster, their clusters that are near, and last the tiles that hold a close pair.
#include <array>

#include "host/cpu/particles/box_tree.hpp"
#include "host/cpu/particles/slot_map.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/particles/tile_search.cpp"
#include <hwy/foreach_target.h>

#include "host/cpu/particles/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::particles::HWY_NAMESPACE {
namespace {

constexpr uint32_t kChildren = BoxNode::kChildren;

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
class Search {
 public:
  Search(const State& state, const Pairs& pairs, Traits<float> most, const BoxTree& tree,
         float skin, Block& block)
      : state_(state),
        pairs_(pairs),
        most_(most),
        tree_(tree),
        margin_(state.box, skin),
        rounding_(state.box, 0),
        steps_in_a_length_(kStepsInSkin / skin),
        block_(block),
        slot_of_(block.images) {}

  void list_group(Index group) {
    const Bounds bounds = tree_.group_bounds(group);
    const float limit = sqrtf(margin_.limit2(pairs_.reach(bounds.most, most_)));
    Crossing crossings[27];
    uint32_t count = 1;
    for (int axis = 0; axis < kDimensions; ++axis) {
      if (!state_.box.periodic(axis)) continue;
      const float side = state_.box.length[axis];
      for (uint32_t k = 0, before = count; k < before; ++k) {
        if (bounds.high[axis] + limit >= side) {
          Crossing& up = crossings[count++] = crossings[k];
          up.shift[axis] = -side;
          up.first_lowered |= 1U << axis;
        }
        if (bounds.low[axis] <= limit) {
          Crossing& down = crossings[count++] = crossings[k];
          down.shift[axis] = side;
          down.second_lowered |= 1U << axis;
        }
      }
    }
    for (uint32_t k = 0; k < count; ++k) list_crossing(group, crossings[k], k == 0);
  }

 private:
  /// Appends the numbers, counted from `first`, of the children near `bounds` that are at least
  /// `least`. It may write a whole vector past the end that it returns.
  HWY_INLINE uint32_t* append_near(const BoxNode& node, const Bounds& bounds, Index first,
                                   Index least, uint32_t* end) const {
    for (uint32_t k = 0; k < kChildren; k += kLanes) {
      Lanes gap2;
      BIOTOPE_UNROLL
      for (int axis = 0; axis < kDimensions; ++axis) {
        const Lanes above = Lanes::load(node.low[axis] + k) - Lanes(bounds.high[axis]);
        const Lanes below = Lanes(bounds.low[axis]) - Lanes::load(node.high[axis] + k);
        const Lanes gap = at_least(at_least(above, below), Lanes());
        gap2 = mul_add(gap, gap, gap2);
      }
      const Traits<Lanes> ours{Lanes(bounds.most.root), Lanes(bounds.most.diameter)};
      const Traits<Lanes> theirs{Lanes::load(node.root + k), Lanes::load(node.diameter + k)};
      const auto close = hn::Le(gap2.raw, margin_.limit2(pairs_.reach(ours, theirs)).raw);
      const auto numbers = counting_from(first + k);
      const auto early = hn::Lt(numbers, hn::Set(kIndices, static_cast<int32_t>(least)));
      const auto kept = hn::AndNot(early, hn::RebindMask(kIndices, close));
      hn::StoreU(lanes_set(kept, first + k), kIndices, reinterpret_cast<int32_t*>(end));
      end += hn::CountTrue(kIndices, kept);
    }
    return end;
  }

  /// Finds the groups from `least` on that are near `bounds`, a level of the tree at a time.
  HWY_FLATTEN HWY_NOINLINE void find_groups(const Bounds& bounds, Index least) {
    groups_.assign(1, 0);
    for (uint32_t level = tree_.top(); level > 0; --level) {
      std::swap(groups_, found_);
      groups_.resize((found_.size() + 1) * kChildren);
      uint32_t* end = groups_.data();
      for (const Index node : found_) {
        end = append_near(tree_.node(level, node), bounds, node * kChildren,
                          least >> 4 * (level - 1), end);
      }
      groups_.resize(static_cast<size_t>(end - groups_.data()));
    }
  }

  void list_crossing(Index group, const Crossing& crossing, bool direct) {
    find_groups(crossing.shifted(tree_.group_bounds(group)), group);
    if (groups_.empty() && !direct) return;
    near_.resize(divide_up<size_t>(groups_.size(), kChildren));
    for (uint32_t k = 0; k < near_.size() * kChildren; ++k) {
      near_[k / kChildren].set_child(
          k % kChildren, k < groups_.size() ? tree_.group_bounds(groups_[k]) : Bounds{});
    }
    found_.resize(groups_.size() + kChildren);
    clusters_.resize(std::max(clusters_.size(), (groups_.size() + 1) * kChildren));
    places_.resize(clusters_.size());

    const Index first = group * kChildren;
    const Index last = lesser(first + kChildren, block_.first_cluster + block_.clusters);
    for (Index cluster = first; cluster < last; ++cluster) {
      const Bounds bounds = crossing.shifted(tree_.node(0, group).child(cluster - first));
      uint32_t* end = find_clusters(bounds, cluster + (crossing.pairs_with_itself() ? 0 : 1));
      bool inner = direct;
      if (state_.topology.exclusion != Exclusion::kNone) {
        end = set_aside_excluded(cluster, crossing, inner, end);
      }
      const auto count = static_cast<uint32_t>(end - clusters_.data());
      if (!inner && count == 0) continue;
      for (TilePart part{0}; part.first < TilePart::kTileLanes; part.first += kLanes) {
        find_gaps(cluster, crossing, part, count);
        add_row(cluster, crossing, part, inner, count);
      }
    }
  }

  HWY_FLATTEN HWY_NOINLINE uint32_t* find_clusters(const Bounds& bounds, Index least) {
    uint32_t* last_group = found_.data();
    for (uint32_t k = 0; k < near_.size(); ++k) {
      last_group = append_near(near_[k], bounds, k * kChildren, 0, last_group);
    }
    uint32_t* end = clusters_.data();
    for (const uint32_t* k = found_.data(); k != last_group; ++k) {
      const Index group = groups_[*k];
      end = append_near(tree_.node(0, group), bounds, group * kChildren, least, end);
    }
    return end;
  }

  /// Fills `gaps_` with the steps by which each of `clusters_` is out of reach.
  HWY_FLATTEN HWY_NOINLINE void find_gaps(Index cluster, const Crossing& crossing, TilePart part,
                                          uint32_t count) {
    const State& state = state_;
    const Pairs pairs = pairs_;
    const Margin rounding = rounding_;
    const size_t padded = round_up(count, kLanes);
    if (gaps_.size() < padded * kLanes) gaps_.resize(padded * kLanes);
    float* const gaps = gaps_.data();

    Bodies<kDimensions> ours;
    const Index i = cluster * kClusterSize;
    for (int axis = 0; axis < kDimensions; ++axis) {
      ours.position[axis] = part.as_first(state.anchor[axis] + i) + Lanes(crossing.shift[axis]);
    }
    ours.traits = {part.as_first(state.root + i), part.as_first(state.extent + i)};
    const auto gap_at = [&](const Lanes& r2, const Traits<Lanes>& theirs) HWY_ATTR {
      return Lanes(hn::Sqrt(r2.raw)) - rounding.limit(pairs.reach(ours.traits, theirs));
    };
    const float* const anchors[] = {state.anchor[0], state.anchor[1],
                                    state.anchor[kDimensions - 1]};
    float* to = gaps;
    for (const Index other : std::span(clusters_.data(), count)) {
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

  /// Moves the tiles that hold an excluded pair out of `clusters_`, the inner one too if it is
  /// `in`.
  HWY_NOINLINE uint32_t* set_aside_excluded(Index cluster, const Crossing& crossing, bool& in,
                                            uint32_t* end) {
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
    return std::remove_if(clusters_.data(), end,
                          [&](Index other) { return set_aside(other, PartialTile::kAll); });
  }

  /// Appends the places in `gaps_` whose gap is from `least` to under `most`.
  HWY_INLINE uint32_t* append_within(float least, float most, uint32_t count, uint32_t* end) const {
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
                                        bool inner, uint32_t count) {
    // A gap narrower than this would seldom be skipped, and is not worth looking at.
    constexpr float kNarrow = 16;
    uint32_t* const places = places_.data();
    uint32_t* const distant = append_within(-INFINITY, kNarrow, count, places);
    uint32_t* const end = append_within(kNarrow, kStepsInSkin + 1, count, distant);
    if (!inner && end == places) return;
    block_.rows.push_back(
        {slot_of_(Image::of(cluster, crossing.first_lowered)), static_cast<uint32_t>(end - places),
         static_cast<uint32_t>(distant - places), static_cast<uint8_t>(part.first), inner});
    const uint32_t lowered = crossing.second_lowered;
    const size_t before = block_.partners.size();
    grow_to(before + static_cast<size_t>(end - places), block_.partners);
    Partner* partner = block_.partners.data() + before;
    for (const uint32_t k : std::span(places, distant)) {
      *partner++ = Partner::of(slot_of_(Image::of(clusters_[k], lowered)), 0);
    }
    for (const uint32_t k : std::span(distant, end)) {
      *partner++ =
          Partner::of(slot_of_(Image::of(clusters_[k], lowered)), static_cast<uint32_t>(gaps_[k]));
    }
  }

  const State& state_;
  Pairs pairs_;
  Traits<float> most_;
  const BoxTree& tree_;
  Margin margin_;
  Margin rounding_;
  float steps_in_a_length_;
  Block& block_;
  SlotMap slot_of_;
  std::vector<Index> groups_;
  std::vector<BoxNode> near_;  ///< The bounds of `groups_`.
  std::vector<uint32_t> found_;
  std::vector<Index> clusters_;
  std::vector<float> gaps_;
  std::vector<uint32_t> places_;                      ///< In `clusters_` and `gaps_`.
  std::vector<std::pair<Index, uint32_t>> excluded_;  ///< A cluster, and a lane's bit.
};

}  // namespace

void list_tiles(const State& state, const Census& census, const BoxTree& tree, float skin,
                Block& block) {
  block.images.resize(block.clusters);
  for (Index k = 0; k < block.clusters; ++k) {
    block.images[k] = Image::of(block.first_cluster + k, 0);
  }
  block.rows.clear();
  block.partial_tiles.clear();
  block.partners.clear();
  with_reach(state.box, census, [&]<int kDimensions, class Pairs>(const Pairs& pairs) HWY_ATTR {
    Search<kDimensions, Pairs> search(state, pairs, census.all.most, tree, skin, block);
    for (Index k = 0; k < block.clusters; k += kChildren) {
      search.list_group((block.first_cluster + k) / kChildren);
    }
  });
  grow_to(block.partners.size() + kCopiedAtOnce, block.partners);
}

}  // namespace biotope::particles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::particles {

HWY_EXPORT(list_tiles);

void list_tiles(const State& state, const Census& census, const BoxTree& tree, float skin,
                Block& block) {
  HWY_DYNAMIC_DISPATCH(list_tiles)(state, census, tree, skin, block);
}

}  // namespace biotope::particles
#endif
