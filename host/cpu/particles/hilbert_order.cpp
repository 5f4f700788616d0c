#include "host/cpu/particles/hilbert_order.hpp"

#include <array>
#include <bit>

#include "host/cpu/particles/box_tree.hpp"

namespace biotope::particles {
namespace {

/// The curve as a state machine that takes six bits of the cell's coordinates at a time. A state is
/// the corner where the curve enters a cube and the axis along which it leaves (Hamilton, 2006).
template <uint32_t kDimensions>
class Curve {
 public:
  static constexpr uint32_t kLevelsAtOnce = 6 / kDimensions;

  constexpr Curve() {
    for (uint32_t state = 0; state < kStates; ++state) {
      for (uint32_t cell = 0; cell < 64; ++cell) table_[state << 6 | cell] = descend(state, cell);
    }
  }

  /// How far along the curve a cell is, in a cube of 2^levels cells a side.
  [[nodiscard]] uint64_t place(const uint32_t (&cell)[kDimensions], uint32_t levels) const {
    const uint32_t spare = round_up(levels, kLevelsAtOnce) - levels;
    uint64_t place = 0;
    uint32_t entry = 0;
    for (uint32_t level = levels + spare; level > 0;) {
      level -= kLevelsAtOnce;
      uint32_t index = entry & ~63U;
      for (uint32_t axis = 0; axis < kDimensions; ++axis) {
        const uint32_t digit = cell[axis] << spare >> level & ((1U << kLevelsAtOnce) - 1);
        index |= digit << axis * kLevelsAtOnce;
      }
      entry = table_[index];
      place = place << 6 | (entry & 63);
    }
    return place >> spare * kDimensions;
  }

 private:
  static constexpr uint32_t kCorners = 1U << kDimensions;
  static constexpr uint32_t kStates = kCorners * kDimensions;

  static constexpr uint32_t turn_left(uint32_t corner, uint32_t by) {
    by %= kDimensions;
    return (corner << by | corner >> (kDimensions - by)) & (kCorners - 1);
  }

  /// The next state, then six bits of the place.
  static constexpr uint16_t descend(uint32_t state, uint32_t cell) {
    uint32_t entry = state % kCorners;
    uint32_t exit_axis = state / kCorners;
    uint32_t place = 0;
    for (uint32_t level = kLevelsAtOnce; level-- > 0;) {
      uint32_t corner = 0;
      for (uint32_t axis = 0; axis < kDimensions; ++axis) {
        corner |= (cell >> (axis * kLevelsAtOnce + level) & 1) << axis;
      }
      const uint32_t gray = turn_left(corner ^ entry, kDimensions - 1 - exit_axis);
      const uint32_t child = gray ^ gray >> 1 ^ gray >> 2;
      const uint32_t even = child == 0 ? 0 : (child - 1) & ~1U;
      entry ^= turn_left(even ^ even >> 1, exit_axis + 1);
      const auto turn = static_cast<uint32_t>(child == 0 ? 0 : std::countr_one((child - 1) | 1));
      exit_axis = (exit_axis + turn + 1) % kDimensions;
      place = place << kDimensions | child;
    }
    return static_cast<uint16_t>((exit_axis * kCorners + entry) << 6 | place);
  }

  std::array<uint16_t, size_t{kStates} * 64> table_{};
};

struct BoundsOfReference {
  State state;

  Bounds operator()(Index i) const { return Bounds::of(state, i); }
};

/// The cube that the curve fills. It fits the particles tightly, so that the curve seldom leaves
/// them. If they are spread too far for that, space is folded into it.
struct Cube {
  static constexpr uint32_t kMostLevels = 20;

  double low[3] = {};
  double per_cell;
  uint32_t levels = kMostLevels;

  Cube(const Bounds& all, int dimensions, double cell) : per_cell(1 / cell) {
    double side = cell;
    for (int axis = 0; axis < dimensions; ++axis) {
      side = std::max(side, double{all.high[axis]} - all.low[axis]);
    }
    if (side / cell >= 1U << kMostLevels) return;
    levels = static_cast<uint32_t>(std::bit_width(static_cast<uint32_t>(side / cell)));
    per_cell = 0.999999 * (1U << levels) / side;
    std::copy_n(all.low, dimensions, low);
  }

  [[nodiscard]] uint32_t cell_of(int axis, float x) const {
    const double cells = (x - low[axis]) * per_cell;
    return std::abs(cells) < 0x1p62 ? static_cast<uint32_t>(static_cast<int64_t>(cells)) : 0;
  }
};

template <int kDimensions>
struct FindKey {
  static constexpr Curve<kDimensions> kCurve{};

  State state;
  ReachLevels reach_levels;
  bool has_tiers;
  Cube cube;
  uint64_t* keys;

  /// Two octaves of reach may share a cluster.
  static uint32_t tier(uint32_t level) { return level / 2; }

  void operator()(Index i) const {
    uint32_t cell[kDimensions];
    for (int axis = 0; axis < kDimensions; ++axis) {
      cell[axis] = cube.cell_of(axis, state.reference[axis][i]);
    }
    const uint64_t above = has_tiers ? tier(reach_levels.level_of(state.reach_traits(i))) : 0;
    keys[i] = above << cube.levels * kDimensions | kCurve.place(cell, cube.levels);
  }
};

}  // namespace

HilbertOrder::HilbertOrder(CpuBackend& backend, Index count)
    : backend_(backend),
      sort_(backend, backend.threads()),
      keys_(backend, count),
      sorted_(backend, count),
      order_(backend, count) {}

const Index* HilbertOrder::operator()(const State& state, const ReachSummary& reaches) {
  const Device::ProfileScope stage(backend_, "sort");
  Bounds all;
  backend_.reduce("sort", state.count, BoundsOfReference{state}, &all);
  const Cube cube(all, state.box.dimensions, reaches.typical_reach() / 4);
  with_dimensions(state.box, [&]<int kDimensions>() {
    const uint32_t top = FindKey<kDimensions>::tier(reaches.levels.level_of(reaches.all.most));
    backend_.for_each("sort", state.count,
                      FindKey<kDimensions>{state, reaches.levels, top > 0, cube, keys_.data()});
    const auto bits = static_cast<int>(cube.levels * kDimensions + std::bit_width(top));
    sort_(keys_.data(), sorted_.data(), order_.data(), state.count, bits);
  });
  return order_.data();
}

}  // namespace biotope::particles
