// The electric potential in the box's middle plane, as contours and field lines. Charges are spread
// over a coarse grid, whose nearest images are summed by Coulomb's law, softened by a cell. So it
// shows the smooth field, whatever the scene's cutoff, and not that between neighbours.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/engine/atomics.hpp"
#include "sim/engine/random.hpp"
#include "sim/particles/state.hpp"
#include "sim/view/paint.hpp"

namespace biotope::particles {

struct ChargeGrid {
  Box box;
  glm::ivec3 cells;
  Vec3 side;
  uint64_t* charge;  ///< In fixed point, as two's complement.

  [[nodiscard]] BIOTOPE_HD Vec3 centre(int k) const {
    return (Vec3(k % cells.x, k / cells.x % cells.y, k / cells.x / cells.y) + 0.5F) * side;
  }
};

/// By cloud-in-cell weights. What is outside an open box is left out.
struct SpreadCharge {
  State state;
  ChargeGrid grid;
  float per_charge;

  BIOTOPE_HD void operator()(Index i) const {
    const Vec3 at = state.box.wrap(state.at(state.position, i));
    const bool flat = state.box.dimensions == 2;
    const Vec3 place(at.x / grid.side.x, at.y / grid.side.y, flat ? 0.5F : at.z / grid.side.z);
    if (glm::clamp(place, Vec3(0), Vec3(grid.cells)) != place) return;
    const Vec3 low = glm::floor(place - 0.5F);
    for (int corner = 0; corner < (flat ? 4 : 8); ++corner) {
      const Vec3 node = low + Vec3(corner & 1, corner >> 1 & 1, corner >> 2);
      const Vec3 weight = 1.0F - glm::abs(place - 0.5F - node);
      const glm::ivec3 cell(index(0, node.x, grid.cells.x), index(1, node.y, grid.cells.y),
                            index(2, node.z, grid.cells.z));
      const float amount = per_charge * state.charge[i] * weight.x * weight.y * weight.z;
      atomic_add(grid.charge + (cell.z * grid.cells.y + cell.y) * grid.cells.x + cell.x,
                 static_cast<uint64_t>(static_cast<int64_t>(rintf(amount))));
    }
  }

 private:
  [[nodiscard]] BIOTOPE_HD int index(int axis, float node, int cells) const {
    const auto whole = static_cast<int>(node);
    return state.box.periodic(axis) ? (whole + cells) % cells : clamped(whole, 0, cells - 1);
  }
};

/// Samples of the potential at the centres of a square grid, in any one unit.
struct PotentialSlice {
  static constexpr int kSide = 64;

  Vec2 size;
  float height;
  float* values;

  /// By a cubic B-spline, so that contours have no corners. `point` is in shares of the box.
  [[nodiscard]] BIOTOPE_HD float at(Vec2 point) const {
    const Vec2 place = point * static_cast<float>(kSide) - 0.5F;
    const Vec2 low = glm::floor(place);
    const auto weight = [](float gap) {
      const float far = max(2 - fabsf(gap), 0.0F);
      const float near = max(1 - fabsf(gap), 0.0F);
      return (far * far * far - 4 * near * near * near) / 6;
    };
    float sum = 0;
    for (int k = 0; k < 16; ++k) {
      const Vec2 node = low + Vec2(k % 4 - 1, k / 4 - 1);
      const glm::ivec2 held = glm::clamp(glm::ivec2(node), 0, kSide - 1);
      sum += weight(place.x - node.x) * weight(place.y - node.y) * values[held.y * kSide + held.x];
    }
    return sum;
  }

  [[nodiscard]] BIOTOPE_HD Vec3 in_world(Vec2 point) const { return {point * size, height}; }
};

struct SumPotential {
  static constexpr Index kGrain = 64;

  ChargeGrid grid;
  PotentialSlice slice;

  BIOTOPE_HD void operator()(Index sample) const {
    constexpr Index kSide = PotentialSlice::kSide;
    const Vec3 at = slice.in_world((Vec2(sample % kSide, sample / kSide) + 0.5F) / float{kSide});
    const float softening2 = grid.side.x * grid.side.y;
    float sum = 0;
    const uint64_t* charge = grid.charge;
    for (int row = 0; row < grid.cells.y * grid.cells.z; ++row) {
      const Vec3 first = grid.centre(row * grid.cells.x);
      const Vec3 gap = grid.box.between(at, first);
      const float across2 = gap.y * gap.y + gap.z * gap.z + softening2;
      for (int x = 0; x < grid.cells.x; ++x, ++charge) {
        const float along =
            grid.box.between(0, at.x, first.x + static_cast<float>(x) * grid.side.x);
        sum += static_cast<float>(static_cast<int64_t>(*charge)) / sqrtf(along * along + across2);
      }
    }
    slice.values[sample] = sum;
  }
};

struct PotentialRange {
  float most = 0;

  BIOTOPE_HD void merge(const PotentialRange& other) { most = max(most, other.most); }
};

struct SizeOfPotential {
  const float* values;

  BIOTOPE_HD PotentialRange operator()(Index k) const { return {fabsf(values[k])}; }
};

/// Marching triangles: the piece of a contour in one half of a small square.
struct DrawContour {
  static constexpr Index kSide = 192;
  static constexpr float kLevels = 9;  ///< Of each sign, evenly spaced.

  PotentialSlice slice;
  float most;

  BIOTOPE_HD Line operator()(Index k) const {
    const Vec2 low(k / 2 % kSide, k / 2 / kSide);
    const Vec2 a = (low + static_cast<float>(k % 2)) / float{kSide};
    const Vec2 b = (low + Vec2(1, 0)) / float{kSide};
    const Vec2 c = (low + Vec2(0, 1)) / float{kSide};
    Vec3 values = Vec3(slice.at(a), slice.at(b), slice.at(c)) * (kLevels / most);
    const float level = floorf((values.x + values.y + values.z) / 3) + 0.5F;
    values -= level;
    const bool ab = (values.x < 0) != (values.y < 0);
    const bool ac = (values.x < 0) != (values.z < 0);
    if (!ab && !ac) return {};
    const auto crossing = [&](Vec2 from, Vec2 to, float at_from, float at_to) {
      return slice.in_world(glm::mix(from, to, at_from / (at_from - at_to)));
    };
    const float strength = fabsf(level) / kLevels;
    const Colour colour = mix(rgb(level < 0 ? 0x2A6FD0 : 0xD0601E, 150),
                              rgb(level < 0 ? 0xA8E4FF : 0xFFE2A0), strength);
    return {ab ? crossing(a, b, values.x, values.y) : crossing(b, c, values.y, values.z),
            ac ? crossing(a, c, values.x, values.z) : crossing(b, c, values.y, values.z),
            slice.size.x / 900, colour};
  }
};

/// Follows the field's part in the plane both ways from scattered points, by the midpoint rule.
struct TraceFieldLine {
  static constexpr Index kGrain = 16;
  static constexpr Index kRows = 20;
  static constexpr Index kLines = 2 * kRows * kRows;
  static constexpr Index kPoints = 24;
  static constexpr float kStride = 0.004F;

  PotentialSlice slice;
  Vec2* points;

  BIOTOPE_HD void operator()(Index line) const {
    Random random(0, 0, line / 2, kBrushStream);
    const Vec2 jitter{random.uniform(), random.uniform()};
    Vec2 at = (Vec2(line / 2 % kRows, line / 2 / kRows) + jitter) / float{kRows};
    const float stride = line % 2 == 0 ? kStride : -kStride;
    bool ended = false;
    for (Index k = 0; k < kPoints; ++k) {
      points[line * kPoints + k] = at;
      const Vec2 first = way(at);
      const Vec2 next = at + stride * way(at + stride / 2 * first);
      // It turns back at a charge.
      ended |= glm::dot(first, way(next)) <= 0 || glm::clamp(next, 0.0F, 1.0F) != next;
      if (!ended) at = next;
    }
  }

 private:
  /// Of length 1 in the world, and given in shares of the box.
  [[nodiscard]] BIOTOPE_HD Vec2 way(Vec2 at) const {
    const Vec2 x(kStride / 2, 0);
    const Vec2 y(0, kStride / 2);
    const Vec2 field =
        Vec2(slice.at(at - x) - slice.at(at + x), slice.at(at - y) - slice.at(at + y)) / slice.size;
    return field / max(glm::length(field), 1e-30F) * (slice.size.x / slice.size);
  }
};

struct DrawFieldLine {
  PotentialSlice slice;
  const Vec2* points;

  BIOTOPE_HD Line operator()(Index k) const {
    constexpr Index kPoints = TraceFieldLine::kPoints;
    if (k % kPoints + 1 == kPoints) return {};
    const auto opacity = static_cast<uint8_t>(90 - 3 * (k % kPoints));
    return {slice.in_world(points[k]), slice.in_world(points[k + 1]), 0, rgb(0xE4E8F0, opacity)};
  }
};

class FieldPicture {
 public:
  FieldPicture(Device& device, const Box& box)
      : cells_(box.dimensions == 2 ? glm::ivec3(64, 64, 1) : glm::ivec3(20)),
        charge_(device, static_cast<size_t>(cells_.x) * cells_.y * cells_.z),
        values_(device, kSamples),
        points_(device, size_t{TraceFieldLine::kLines} * TraceFieldLine::kPoints),
        totals_(device) {}

  template <class Backend>
  void draw(Backend& backend, Canvas& canvas, const State& state, float largest_charge) {
    if (largest_charge == 0) return;
    const Box& box = state.box;
    const Vec3 size(box.length[0], box.length[1], box.dimensions == 3 ? box.length[2] : 0);
    const ChargeGrid grid{box, cells_, size / Vec3(cells_), charge_.data()};
    const PotentialSlice slice{Vec2(size), size.z / 2, values_.data()};
    charge_.fill_bytes(0);
    backend.for_each("paint", state.count, SpreadCharge{state, grid, 0x1p24F / largest_charge});
    backend.for_each("paint", kSamples, SumPotential{grid, slice});
    const float most = totals_(backend, kSamples, SizeOfPotential{slice.values}).most;
    if (most == 0) return;

    if (canvas.look().field != Look::Field::kLines) {
      paint(backend, canvas,
            Batch{{nullptr, 2 * DrawContour::kSide * DrawContour::kSide}, Material::kTranslucent},
            DrawContour{slice, most});
    }
    if (canvas.look().field == Look::Field::kContours) return;
    backend.for_each("paint", TraceFieldLine::kLines, TraceFieldLine{slice, points_.data()});
    paint(backend, canvas,
          Batch{{nullptr, static_cast<Index>(points_.size())}, Material::kTranslucent},
          DrawFieldLine{slice, points_.data()});
  }

 private:
  static constexpr Index kSamples = PotentialSlice::kSide * PotentialSlice::kSide;

  glm::ivec3 cells_;
  Buffer<uint64_t> charge_;
  Buffer<float> values_;
  Buffer<Vec2> points_;
  Totals totals_;
};

}  // namespace biotope::particles
