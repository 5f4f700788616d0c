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
  if (kLanes > 8) return hn::Compress(hn::Iota(kIndices, static_cast<int32_t>(first)), mask);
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
         Margin margin, Block& block)
      : state_(state),
        pairs_(pairs),
        most_(most),
        tree_(tree),
        margin_(margin),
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
      const auto numbers = hn::Iota(kIndices, static_cast<int32_t>(first + k));
      const auto early = hn::Lt(numbers, hn::Set(kIndices, static_cast<int32_t>(least)));
      const auto kept = hn::AndNot(early, hn::RebindMask(kIndices, close));
      hn::StoreU(lanes_set(kept, first + k), kIndices, reinterpret_cast<int32_t*>(end));
      end += hn::CountTrue(kIndices, kept);
    }
    return end;
  }

  /// Finds the groups from `least` on that are near `bounds`, a level of the tree at a time.
  void find_groups(const Bounds& bounds, Index least) {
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

    const Index first = group * kChildren;
    const Index last = lesser(first + kChildren, block_.first_cluster + block_.clusters);
    for (Index cluster = first; cluster < last; ++cluster) {
      const Bounds bounds = crossing.shifted(tree_.node(0, group).child(cluster - first));
      uint32_t* end = find_clusters(bounds, cluster + (crossing.pairs_with_itself() ? 0 : 1));
      end = keep_close(cluster, crossing, end);
      bool inner = direct;
      if (state_.topology.exclusion != Exclusion::kNone) {
        end = set_aside_excluded(cluster, crossing, inner, end);
      }
      if (inner || end != clusters_.data()) add_row(cluster, crossing, inner, end);
    }
  }

  HWY_INLINE uint32_t* find_clusters(const Bounds& bounds, Index least) {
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

  /// Whatever lies in the columns beyond the last particle can only add a tile that is not needed.
  HWY_INLINE uint32_t* keep_close(Index cluster, const Crossing& crossing, const uint32_t* end) {
    constexpr uint32_t kParts = TilePart::kTileLanes / kLanes;
    const State& state = state_;
    const Pairs pairs = pairs_;
    const Margin margin = margin_;
    Bodies<kDimensions> ours[kParts];
    const Index i = cluster * kClusterSize;
    for (uint32_t k = 0; k < kParts; ++k) {
      const TilePart part{k * kLanes};
      for (int axis = 0; axis < kDimensions; ++axis) {
        ours[k].position[axis] =
            part.as_first(state.anchor[axis] + i) + Lanes(crossing.shift[axis]);
      }
      ours[k].traits = {part.as_first(state.root + i), part.as_first(state.extent + i)};
    }
    uint32_t* kept = clusters_.data();
    for (const uint32_t* other = kept; other != end; ++other) {
      const size_t j = size_t{*other} * kClusterSize;
      auto close = hn::FirstN(kFloats, 0);
      BIOTOPE_UNROLL
      for (uint32_t k = 0; k < kParts; ++k) {
        const TilePart part{k * kLanes};
        Bodies<kDimensions> theirs;
        BIOTOPE_UNROLL
        for (int axis = 0; axis < kDimensions; ++axis) {
          theirs.position[axis] = part.as_second(state.anchor[axis] + j);
        }
        theirs.traits = {part.as_second(state.root + j), part.as_second(state.extent + j)};
        const Lanes limit2 = margin.limit2(pairs.reach(ours[k].traits, theirs.traits));
        close = hn::Or(close, hn::Le(Separation(ours[k], theirs).squared.raw, limit2.raw));
      }
      *kept = *other;
      kept += hn::AllFalse(kFloats, close) ? 0 : 1;
    }
    return kept;
  }

  /// Moves the tiles that hold an excluded pair out of `clusters_`, the inner one too if it is
  /// `in`.
  uint32_t* set_aside_excluded(Index cluster, const Crossing& crossing, bool& in, uint32_t* end) {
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

  HWY_INLINE void add_row(Index cluster, const Crossing& crossing, bool inner,
                          const uint32_t* end) {
    const auto count = static_cast<uint32_t>(end - clusters_.data());
    block_.rows.push_back({slot_of_(Image::of(cluster, crossing.first_lowered)), count, inner});
    for (uint32_t k = 0; k < count; ++k) {
      clusters_[k] = slot_of_(Image::of(clusters_[k], crossing.second_lowered));
    }
    block_.partners.insert(block_.partners.end(), clusters_.begin(), clusters_.begin() + count);
  }

  const State& state_;
  Pairs pairs_;
  Traits<float> most_;
  const BoxTree& tree_;
  Margin margin_;
  Block& block_;
  SlotMap slot_of_;
  std::vector<Index> groups_;
  std::vector<BoxNode> near_;  ///< The bounds of `groups_`.
  std::vector<uint32_t> found_;
  std::vector<Index> clusters_;
  std::vector<std::pair<Index, uint32_t>> excluded_;  ///< A cluster, and a lane's bit.
};

}  // namespace

void list_tiles(const State& state, const Census& census, const BoxTree& tree, Margin margin,
                Block& block) {
  block.images.resize(block.clusters);
  for (Index k = 0; k < block.clusters; ++k) {
    block.images[k] = Image::of(block.first_cluster + k, 0);
  }
  block.rows.clear();
  block.partial_tiles.clear();
  block.partners.clear();
  with_reach(state.box, census, [&]<int kDimensions, class Pairs>(const Pairs& pairs) HWY_ATTR {
    Search<kDimensions, Pairs> search(state, pairs, census.all.most, tree, margin, block);
    for (Index k = 0; k < block.clusters; k += kChildren) {
      search.list_group((block.first_cluster + k) / kChildren);
    }
  });
}

}  // namespace biotope::particles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::particles {

HWY_EXPORT(list_tiles);

void list_tiles(const State& state, const Census& census, const BoxTree& tree, Margin margin,
                Block& block) {
  HWY_DYNAMIC_DISPATCH(list_tiles)(state, census, tree, margin, block);
}

}  // namespace biotope::particles
#endif
