// The CPU's hottest loop: the forces of a block's tiles, each pair once.
#include <algorithm>
#include <cstring>

#include "host/cpu/particles/clusters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/particles/tile_forces.cpp"
#include <hwy/foreach_target.h>

#include "host/cpu/particles/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::particles::HWY_NAMESPACE {
namespace {

/// An image's particles, and the forces on them. Those stay a vector wide until the block is done,
/// so that a tile adds to them with no sum across lanes.
template <int kDimensions, class Pairs>
struct alignas(kLanes < 4 ? 16 : 4 * kLanes) Slot {
  static constexpr uint32_t kSums = max(kLanes, kClusterSize);
  static constexpr int kTraits = 1 + (Pairs::kMixed ? 1 : 0) + (Pairs::kKinds ? 1 : 0);

  float sums[kDimensions][kSums];
  float position[kDimensions][kClusterSize];
  float traits[kTraits][kClusterSize];  ///< Root, diameter and kind, as far as they can differ.

  HWY_INLINE void fill(const State& state, Image image) {
    const size_t first = size_t{image.cluster()} * kClusterSize;
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      for (uint32_t k = 0; k < kSums; k += kLanes) Lanes().store(sums[axis] + k);
      const float lowered = (image.lowered_axes() >> axis & 1) != 0 ? state.box.length[axis] : 0;
      float four[kClusterSize];
      std::memcpy(four, state.probe[axis] + first, sizeof four);
      for (uint32_t k = 0; k < kClusterSize; ++k) position[axis][k] = four[k] - lowered;
    }
    const float* columns[] = {state.root, state.diameter, state.kind};
    for (int k = 0; k < kTraits; ++k) std::memcpy(traits[k], columns[k] + first, sizeof traits[k]);
    if (HWY_UNLIKELY(first + kClusterSize > state.count)) pad(state.count % kClusterSize, image);
  }

  /// Fills the last cluster with particles that are far from all others, their own images included.
  void pad(uint32_t used, Image image) {
    for (uint32_t k = used; k < kClusterSize; ++k) {
      for (auto& along : position) along[k] = 0;
      position[0][k] = 1e17F * static_cast<float>(k + kClusterSize * image.lowered_axes());
      for (auto& trait : traits) trait[k] = 0;
    }
  }

  /// As the tile's first cluster, or else its second.
  template <bool kFirst>
  [[nodiscard]] HWY_INLINE Bodies<kDimensions> bodies(TilePart part) const {
    const auto spread = [&](const float* four) HWY_ATTR {
      return kFirst ? part.as_first(four) : part.as_second(four);
    };
    Bodies<kDimensions> bodies{{}, {spread(traits[0]), Lanes()}};
    if constexpr (Pairs::kMixed) bodies.traits.diameter = spread(traits[1]);
    if constexpr (Pairs::kKinds) bodies.traits.kind = spread(traits[2]);
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) bodies.position[axis] = spread(position[axis]);
    return bodies;
  }

  HWY_INLINE void total(ClusterForce& force) const {
    const hn::CappedTag<float, kClusterSize> four;
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      for (size_t lane = 0; lane < kClusterSize; lane += hn::MaxLanes(four)) {
        auto sum = hn::Load(four, sums[axis] + lane);
        for (uint32_t k = kClusterSize; k < kSums; k += kClusterSize) {
          sum = hn::Add(sum, hn::Load(four, sums[axis] + k + lane));
        }
        hn::Store(sum, four, force.along[axis] + lane);
      }
    }
  }
};

template <int kDimensions, class Pairs>
Slot<kDimensions, Pairs>* gather(const State& shared, const Block& block, Workspace& workspace) {
  constexpr size_t kAhead = 12;
  const State state = shared;  // A copy, whose fields no store can alias.
  const std::span images(block.images);
  auto* slots = workspace.as<Slot<kDimensions, Pairs>>(images.size());
  for (size_t k = 0; k < images.size(); ++k) {
    const size_t soon = size_t{images[min(k + kAhead, images.size() - 1)].cluster()} * kClusterSize;
    for (int axis = 0; axis < kDimensions; ++axis) __builtin_prefetch(state.probe[axis] + soon);
    __builtin_prefetch(state.root + soon);
    slots[k].fill(state, images[k]);
  }
  return slots;
}

/// The partners that may have come within reach, without their gaps.
HWY_INLINE std::span<const Partner> keep_reachable(const Row& row, const Partner* partners,
                                                   const uint8_t* displacements, Partner* kept) {
  uint32_t k = 0;
  do {
    std::memcpy(kept + k, partners + k, kCopiedAtOnce * sizeof(Partner));
    k += kCopiedAtOnce;
  } while (k < row.close);
  size_t count = row.close;
  const uint32_t own = displacements[row.slot];
  for (const Partner partner : std::span(partners + row.close, partners + row.partners)) {
    kept[count] = Partner::of(partner.slot(), 0);
    count += partner.gap() < own + displacements[partner.slot()] ? 1 : 0;
  }
  return {kept, count};
}

/// One part of each tile in a row.
template <int kDimensions, class Pairs>
class RowForces {
 public:
  HWY_INLINE RowForces(const Pairs& pairs, Slot<kDimensions, Pairs>& own, TilePart part)
      : pairs_(pairs), own_(own), part_(part), ours_(own.template bodies<true>(part)) {}

  /// A cluster's tile with itself holds each pair both ways round, so needs no reaction.
  HWY_INLINE void add_inner() { act(between(own_)); }

  /// Tiles side by side give the processor work while it waits for any one's results.
  template <class... Slots>
  HWY_INLINE void add(Slots&... others) {
    const Push pushes[] = {between(others)...};
    const Push* push = pushes;
    (apply(*push++, others), ...);
  }

  HWY_INLINE void add_some(Slot<kDimensions, Pairs>& other, uint32_t lanes) {
    Push push = between(other);
    push.over_distance = push.over_distance * part_.chosen(lanes);
    apply(push, other);
  }

  HWY_INLINE void finish() const {
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      part_.add_to_first(force_[axis], own_.sums[axis]);
    }
  }

 private:
  struct Push {
    Separation<kDimensions> separation;
    Lanes over_distance;
  };

  [[nodiscard]] HWY_INLINE Push between(const Slot<kDimensions, Pairs>& other) const {
    const Bodies<kDimensions> theirs = other.template bodies<false>(part_);
    const Separation separation(ours_, theirs);
    return {separation,
            force_over_distance(pairs_.terms(ours_.traits, theirs.traits), separation.squared)};
  }

  HWY_INLINE void act(const Push& push) {
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      force_[axis] = mul_add(push.over_distance, push.separation.along[axis], force_[axis]);
    }
  }

  /// Both the action and the reaction.
  HWY_INLINE void apply(const Push& push, Slot<kDimensions, Pairs>& other) {
    act(push);
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      float* sums = other.sums[axis] + (kLanes < kClusterSize ? part_.first % kClusterSize : 0);
      neg_mul_add(push.over_distance, push.separation.along[axis], Lanes::load(sums)).store(sums);
    }
  }

  const Pairs& pairs_;
  Slot<kDimensions, Pairs>& own_;
  TilePart part_;
  Bodies<kDimensions> ours_;
  Lanes force_[kDimensions];
};

template <int kDimensions, class Pairs>
HWY_FLATTEN HWY_NOINLINE void sum_rows(const Pairs pairs, const Block& block,
                                       Slot<kDimensions, Pairs>* slots, Workspace& workspace) {
  workspace.kept.resize(block.images.size() + kCopiedAtOnce);
  Partner* const kept = workspace.kept.data();
  const uint8_t* const displacements = workspace.displacements.data();
  const Partner* partners = block.partners.data();
  for (const Row row : block.rows) {
    std::span others(partners, row.partners);
    if constexpr (skips_tiles(kDimensions))
      others = keep_reachable(row, partners, displacements, kept);
    partners += row.partners;
    RowForces<kDimensions, Pairs> forces(pairs, slots[row.slot], {row.first_lane});
    if (row.inner) forces.add_inner();
    size_t k = 0;
    for (; k + 2 < others.size(); k += 3) {
      forces.add(slots[others[k].code], slots[others[k + 1].code], slots[others[k + 2].code]);
    }
    for (; k < others.size(); ++k) forces.add(slots[others[k].code]);
    forces.finish();
  }
  for (const PartialTile tile : block.partial_tiles) {
    for (TilePart part{0}; part.first < TilePart::kTileLanes; part.first += kLanes) {
      RowForces<kDimensions, Pairs> forces(pairs, slots[tile.first], part);
      forces.add_some(slots[tile.second], tile.lanes);
      forces.finish();
    }
  }
}

template <int kDimensions, class Pairs>
ForceTotals measure_rows(const Pairs pairs, const Block& block,
                         const Slot<kDimensions, Pairs>* slots) {
  ForceTotals totals;
  const auto add = [&](TilePart part, uint32_t first, std::span<const Partner> seconds,
                       uint32_t lanes) HWY_ATTR {
    const auto ours = slots[first].template bodies<true>(part);
    LaneTotals sums;
    for (const Partner second : seconds) {
      const auto theirs = slots[second.slot()].template bodies<false>(part);
      sums.add(pairs.terms(ours.traits, theirs.traits), Separation(ours, theirs).squared,
               part.chosen(lanes));
    }
    totals.merge(sums.sum());
  };
  const Partner* partners = block.partners.data();
  for (const Row& row : block.rows) {
    const Partner itself{row.slot};
    if (row.inner) add({row.first_lane}, row.slot, {&itself, 1}, PartialTile::kEachInnerPair);
    add({row.first_lane}, row.slot, {partners, row.partners}, PartialTile::kAll);
    partners += row.partners;
  }
  for (const PartialTile& tile : block.partial_tiles) {
    const Partner second{tile.second};
    for (TilePart part{0}; part.first < TilePart::kTileLanes; part.first += kLanes) {
      add(part, tile.first, {&second, 1}, tile.lanes);
    }
  }
  return totals;
}

}  // namespace

void sum_tile_forces(const State& state, const ReachSummary& reaches, const uint8_t* displacements,
                     Block& block, Workspace& workspace) {
  with_law(state.box, reaches.laws, [&]<int kDimensions, class Pairs>(const Pairs& pairs) HWY_ATTR {
    if constexpr (skips_tiles(kDimensions)) {
      workspace.displacements.resize(block.images.size());
      std::ranges::transform(block.images, workspace.displacements.begin(),
                             [&](Image image) { return displacements[image.cluster()]; });
    }
    Slot<kDimensions, Pairs>* slots = gather<kDimensions, Pairs>(state, block, workspace);
    sum_rows(pairs, block, slots, workspace);
    for (ClusterForce& force : block.forces) (slots++)->total(force);
  });
}

ForceTotals sum_tile_energy(const State& state, const ReachSummary& reaches, const Block& block,
                            Workspace& workspace) {
  ForceTotals totals;
  with_law(state.box, reaches.laws, [&]<int kDimensions, class Pairs>(const Pairs& pairs) HWY_ATTR {
    totals = measure_rows(pairs, block, gather<kDimensions, Pairs>(state, block, workspace));
  });
  return totals;
}

}  // namespace biotope::particles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::particles {

HWY_EXPORT(sum_tile_forces);
HWY_EXPORT(sum_tile_energy);

void sum_tile_forces(const State& state, const ReachSummary& reaches, const uint8_t* displacements,
                     Block& block, Workspace& workspace) {
  HWY_DYNAMIC_DISPATCH(sum_tile_forces)(state, reaches, displacements, block, workspace);
}

ForceTotals sum_tile_energy(const State& state, const ReachSummary& reaches, const Block& block,
                            Workspace& workspace) {
  return HWY_DYNAMIC_DISPATCH(sum_tile_energy)(state, reaches, block, workspace);
}

}  // namespace biotope::particles
#endif
