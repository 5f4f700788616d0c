// Finds a block's tiles by narrowing down: the groups near each of its groups, those of them that
// are near each cluster, and their clusters that are near.
#include "host/cpu/particles/box_tree.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/particles/tile_search.cpp"
#include <hwy/foreach_target.h>

#include "host/cpu/particles/tile_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::particles::HWY_NAMESPACE {
namespace {

constexpr uint32_t kChildren = BoxNode::kChildren;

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
        block_(block),
        rows_(state, pairs, skin, block) {}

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
        const Lanes gap = max(max(above, below), Lanes());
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

    const Index first = group * kChildren;
    const Index last = min(first + kChildren, block_.first_cluster + block_.clusters);
    for (Index cluster = first; cluster < last; ++cluster) {
      const Bounds bounds = crossing.shifted(tree_.node(0, group).child(cluster - first));
      uint32_t* end = find_clusters(bounds, cluster + (crossing.pairs_with_itself() ? 0 : 1));
      rows_.add(cluster, crossing, direct, {clusters_.data(), end});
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

  const State& state_;
  Pairs pairs_;
  Traits<float> most_;
  const BoxTree& tree_;
  Margin margin_;
  Block& block_;
  RowWriter<kDimensions, Pairs> rows_;
  std::vector<Index> groups_;
  std::vector<BoxNode> near_;  ///< The bounds of `groups_`.
  std::vector<uint32_t> found_;
  std::vector<Index> clusters_;
};

}  // namespace

void list_tiles(const State& state, const ReachSummary& reaches, const BoxTree& tree, float skin,
                Block& block) {
  block.images.resize(block.clusters);
  for (Index k = 0; k < block.clusters; ++k) {
    block.images[k] = Image::of(block.first_cluster + k, 0);
  }
  block.rows.clear();
  block.partial_tiles.clear();
  block.partners.clear();
  with_reach(state.box, reaches, [&]<int kDimensions, class Pairs>(const Pairs& pairs) HWY_ATTR {
    Search<kDimensions, Pairs> search(state, pairs, reaches.all.most, tree, skin, block);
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

void list_tiles(const State& state, const ReachSummary& reaches, const BoxTree& tree, float skin,
                Block& block) {
  HWY_DYNAMIC_DISPATCH(list_tiles)(state, reaches, tree, skin, block);
}

}  // namespace biotope::particles
#endif
