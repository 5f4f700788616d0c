// A course without end: a row of blocks, whose steps and gaps grow with the distance from the
// start.
#pragma once

#include "sim/machines/math.hpp"

namespace biotope::machines::jointed {

/// A trial ends this far below the start.
inline constexpr float kPitDepth = 1.5F;

/// Block k stands between k and k + 1 times `kLength`, after any gap. Its number is a float, to
/// share lanes with the rest.
struct Course {
  static constexpr float kLength = 2;
  static constexpr float kBlocksToFullSize = 6;

  float step_height = 0;
  float gap_width = 0;
  float phases[4] = {};

  template <class F>
  [[nodiscard]] BIOTOPE_HD F top(const F& block) const {
    return severity(block) * scatter(block, phases[0], phases[1]) * step_height;
  }

  /// Before the block. Half of them have none.
  template <class F>
  [[nodiscard]] BIOTOPE_HD F gap(const F& block) const {
    return select(scatter(block, phases[2], phases[3]) > 0.5F, severity(block) * gap_width,
                  F(0.0F));
  }

  /// The block that begins nearest to `x`.
  template <class F>
  BIOTOPE_HD static F nearest_start(const F& x) {
    return round_nearest(x * (1 / kLength));
  }

 private:
  template <class F>
  BIOTOPE_HD static F severity(const F& block) {
    return min(max((block - 1.0F) * (1 / kBlocksToFullSize), F(0.0F)), F(1.0F));
  }

  /// From 0 to 1, by a quadratic Weyl sequence: it takes no table, and rounds the same everywhere.
  template <class F>
  BIOTOPE_HD static F scatter(const F& block, float first, float second) {
    const F turns = block * mul_add(block, F(first), F(second));
    return turns - round_nearest(turns) + 0.5F;
  }
};

}  // namespace biotope::machines::jointed
