// The CPU's hottest loop: the forces of a block's tiles, each pair once.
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
template <int kDimensions>
struct alignas(kLanes < 4 ? 16 : 4 * kLanes) Slot {
  static constexpr uint32_t kSums = greater(kLanes, kClusterSize);

  float sums[kDimensions][kSums];
  float position[kDimensions][kClusterSize];
  float root[kClusterSize];
  float diameter[kClusterSize];

  HWY_INLINE void fill(const State& state, Image image) {
    const size_t first = size_t{image.cluster()} * kClusterSize;
    std::memset(sums, 0, sizeof sums);
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      const float lowered = (image.lowered_axes() >> axis & 1) != 0 ? state.box.length[axis] : 0;
      float four[kClusterSize];
      std::memcpy(four, state.probe[axis] + first, sizeof four);
      for (uint32_t k = 0; k < kClusterSize; ++k) position[axis][k] = four[k] - lowered;
    }
    std::memcpy(root, state.root + first, sizeof root);
    std::memcpy(diameter, state.diameter + first, sizeof diameter);
    if (HWY_UNLIKELY(first + kClusterSize > state.count)) pad(state.count % kClusterSize, image);
  }

  /// Fills the last cluster with particles that are far from all others, their own images included.
  void pad(uint32_t used, Image image) {
    for (uint32_t k = used; k < kClusterSize; ++k) {
      for (auto& along : position) along[k] = 0;
      position[0][k] = 1e17F * static_cast<float>(k + kClusterSize * image.lowered_axes());
      root[k] = diameter[k] = 0;
    }
  }

  [[nodiscard]] HWY_INLINE Bodies<kDimensions> as_first(TilePart part) const {
    Bodies<kDimensions> bodies{{}, {part.as_first(root), part.as_first(diameter)}};
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      bodies.position[axis] = part.as_first(position[axis]);
    }
    return bodies;
  }

  [[nodiscard]] HWY_INLINE Bodies<kDimensions> as_second(TilePart part) const {
    Bodies<kDimensions> bodies{{}, {part.as_second(root), part.as_second(diameter)}};
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      bodies.position[axis] = part.as_second(position[axis]);
    }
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

template <int kDimensions>
Slot<kDimensions>* gather(const State& shared, const Block& block, Workspace& workspace) {
  const State state = shared;  // A copy, whose fields no store can alias.
  auto* slots = workspace.as<Slot<kDimensions>>(block.images.size());
  auto* slot = slots;
  for (const Image image : block.images) (slot++)->fill(state, image);
  return slots;
}

/// One part of each tile in a row.
template <int kDimensions, class Pairs>
class RowForces {
 public:
  HWY_INLINE RowForces(const Pairs& pairs, Slot<kDimensions>& own, TilePart part)
      : pairs_(pairs), own_(own), part_(part), ours_(own.as_first(part)) {}

  /// A cluster's tile with itself holds each pair both ways round, so needs no reaction.
  HWY_INLINE void add_inner() { act(between(own_)); }

  /// Tiles side by side give the processor work while it waits for any one's results.
  template <class... Slots>
  HWY_INLINE void add(Slots&... others) {
    const Push pushes[] = {between(others)...};
    const Push* push = pushes;
    (react(act(*push++), others), ...);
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

  [[nodiscard]] HWY_INLINE Push between(const Slot<kDimensions>& other) const {
    const Bodies<kDimensions> theirs = other.as_second(part_);
    const Separation separation(ours_, theirs);
    return {separation,
            force_over_distance(pairs_.terms(ours_.traits, theirs.traits), separation.squared)};
  }

  HWY_INLINE const Push& act(const Push& push) {
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      force_[axis] = mul_add(push.over_distance, push.separation.along[axis], force_[axis]);
    }
    return push;
  }

  HWY_INLINE void react(const Push& push, Slot<kDimensions>& other) const {
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      float* sums = other.sums[axis] + part_.first % Slot<kDimensions>::kSums;
      mul_take(push.over_distance, push.separation.along[axis], Lanes::load(sums)).store(sums);
    }
  }

  Pairs pairs_;
  Slot<kDimensions>& own_;
  TilePart part_;
  Bodies<kDimensions> ours_;
  Lanes force_[kDimensions];
};

template <int kDimensions, class Pairs>
HWY_FLATTEN HWY_NOINLINE void sum_rows(const Pairs pairs, const Block& block,
                                       Slot<kDimensions>* slots) {
  const uint32_t* partners = block.partners.data();
  for (const Row row : block.rows) {
    for (TilePart part{0}; part.first < TilePart::kTileLanes; part.first += kLanes) {
      RowForces<kDimensions, Pairs> forces(pairs, slots[row.slot], part);
      if (row.inner) forces.add_inner();
      size_t k = 0;
      for (; k + 2 < row.partners; k += 3) {
        forces.add(slots[partners[k]], slots[partners[k + 1]], slots[partners[k + 2]]);
      }
      for (; k < row.partners; ++k) forces.add(slots[partners[k]]);
      forces.finish();
    }
    partners += row.partners;
  }
}

template <int kDimensions, class Pairs>
HWY_FLATTEN PairTotals measure_rows(const Pairs pairs, const Block& block,
                                    const Slot<kDimensions>* slots) {
  PairTotals totals;
  const uint32_t* partners = block.partners.data();
  for (const Row row : block.rows) {
    for (TilePart part{0}; part.first < TilePart::kTileLanes; part.first += kLanes) {
      const Bodies<kDimensions> ours = slots[row.slot].as_first(part);
      const Lanes a(hn::ConvertTo(kFloats, part.a()));
      const Lanes b(hn::ConvertTo(kFloats, part.b()));
      LaneTotals sums;
      for (uint32_t k = 0; k < row.partners + (row.inner ? 1 : 0); ++k) {
        const bool inner = k == row.partners;
        const Bodies<kDimensions> theirs = slots[inner ? row.slot : partners[k]].as_second(part);
        sums.add(pairs.terms(ours.traits, theirs.traits), Separation(ours, theirs).squared, a,
                 inner ? b : Lanes(float{kClusterSize}));
      }
      totals.merge({sums.energy.sum(), static_cast<int64_t>(sums.pairs.sum())});
    }
    partners += row.partners;
  }
  return totals;
}

}  // namespace

void sum_tile_forces(const State& state, const Census& census, Block& block, Workspace& workspace) {
  with_law(state.box, census, [&]<int kDimensions, class Pairs>(const Pairs& pairs) HWY_ATTR {
    Slot<kDimensions>* slots = gather<kDimensions>(state, block, workspace);
    sum_rows(pairs, block, slots);
    for (ClusterForce& force : block.forces) (slots++)->total(force);
  });
}

PairTotals sum_tile_energy(const State& state, const Census& census, const Block& block,
                           Workspace& workspace) {
  PairTotals totals;
  with_law(state.box, census, [&]<int kDimensions, class Pairs>(const Pairs& pairs) HWY_ATTR {
    totals = measure_rows(pairs, block, gather<kDimensions>(state, block, workspace));
  });
  return totals;
}

}  // namespace biotope::particles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::particles {

HWY_EXPORT(sum_tile_forces);
HWY_EXPORT(sum_tile_energy);

void sum_tile_forces(const State& state, const Census& census, Block& block, Workspace& workspace) {
  HWY_DYNAMIC_DISPATCH(sum_tile_forces)(state, census, block, workspace);
}

PairTotals sum_tile_energy(const State& state, const Census& census, const Block& block,
                           Workspace& workspace) {
  return HWY_DYNAMIC_DISPATCH(sum_tile_energy)(state, census, block, workspace);
}

}  // namespace biotope::particles
#endif
