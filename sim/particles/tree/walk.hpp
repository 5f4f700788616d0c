// A group of 32 neighbouring points walks the tree together, as in Barnes's and Bonsai's codes: a
// warp, or a few SIMD vectors. A cell is opened if any of them is too near it, so all lanes always
// do the same, and read the same cell. Cells lie in depth-first order, so there is no stack.
//
// With d from a cell's centre to a point, n = d / s, and the moments Q, p and S = 3 sum(q y y):
//
//   U = Q / s + p.n / s^2 + (n.S.n - tr S / 3) / (2 s^3)
//   E = (Q n + (3 p.n n - p) / s + ((5 n.S.n - tr S) n / 2 - S.n) / s^2) / s^2
#pragma once

#include "sim/particles/halting.hpp"
#include "sim/particles/tree/cells.hpp"

namespace biotope::particles {

inline constexpr Index kTreeGroup = 32;

struct TreeWalk {
  const TreeCell* cells;
  const Point* points;
  Index count;
  SoftenedCoulomb kernel;
  Index group_stride;  ///< 1 for every group, or more for a sample.
  bool with_potential;
  Point* fields;  ///< At each point, without k. The potential is w.

  [[nodiscard]] BIOTOPE_HD Index groups() const {
    return divide_up(divide_up(count, kTreeGroup), group_stride);
  }
};

/// On CUDA, `groups_at_once` keeps each launch short on a card of 16 multiprocessors.
void walk_tree(CpuBackend& backend, const TreeWalk& walk, Index groups_at_once);
void walk_tree(CudaBackend& backend, const TreeWalk& walk, Index groups_at_once);

/// The points in one lane type's lanes, and what they have summed.
template <class V, bool kPotential>
struct TreeTargets {
  V at[3];
  V rank;  ///< Within the group.
  V field[3]{};
  V potential{};

  struct Offset {
    V d[3];
    V s2;
  };

  [[nodiscard]] BIOTOPE_HD Offset from(Vec3 source, const SoftenedCoulomb& kernel) const {
    const V x = at[0] - V(source.x);
    const V y = at[1] - V(source.y);
    const V z = at[2] - V(source.z);
    return {{x, y, z}, mul_add(z, z, mul_add(y, y, mul_add(x, x, V(kernel.softening2))))};
  }

  [[nodiscard]] BIOTOPE_HD bool opens(const TreeCell& cell, const SoftenedCoulomb& kernel) const {
    const V s2 = from(cell.centre, kernel).s2;
    return any(s2 < V(cell.outer2) && s2 > V(cell.inner2));
  }

  BIOTOPE_HD void add(const Point& source, float its_rank, const SoftenedCoulomb& kernel) {
    const Offset offset = from(source.position(), kernel);
    const V inverse = kernel.inverse(offset.s2);
    const V slope = V(source.w) * inverse * (inverse * inverse);
    BIOTOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) field[axis] = mul_add(slope, offset.d[axis], field[axis]);
    if constexpr (kPotential) {
      const V charge = select(rank == V(its_rank), V(0.0F), V(source.w));
      potential = mul_add(charge, SoftenedCoulomb::potential(offset.s2, inverse), potential);
    }
  }

  BIOTOPE_HD void add(const TreeCell& cell, const SoftenedCoulomb& kernel) {
    const Offset offset = from(cell.centre, kernel);
    const V inverse = kernel.inverse(offset.s2);
    // Under the floor the field is linear, and has no terms from curvature.
    const V curved = only_below(V(kernel.floor * kernel.floor), offset.s2, inverse);
    const V n[3] = {offset.d[0] * inverse, offset.d[1] * inverse, offset.d[2] * inverse};
    const V sn[3] = {dot({cell.squares.x, cell.products.z, cell.products.y}, n),
                     dot({cell.products.z, cell.squares.y, cell.products.x}, n),
                     dot({cell.products.y, cell.products.x, cell.squares.z}, n)};
    const V pn = dot(cell.dipole, n);
    const V nsn = mul_add(sn[2], n[2], mul_add(sn[1], n[1], sn[0] * n[0]));
    const V beyond = mul_add(mul_add(V(2.5F), nsn, V(-cell.trace)), inverse, V(3.0F) * pn);
    const V inverse2 = inverse * inverse;
    const V along = mul_add(beyond, curved, V(cell.charge)) * inverse2;
    const V against = -inverse * inverse2;
    BIOTOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const V across = mul_add(curved, sn[axis], V(cell.dipole[axis]));
      field[axis] = mul_add(along, n[axis], mul_add(against, across, field[axis]));
    }
    if constexpr (kPotential) {
      potential = potential + V(cell.charge) * SoftenedCoulomb::potential(offset.s2, inverse) +
                  (pn + V(0.5F) * nsn * curved - V(cell.trace / 3) * inverse) * inverse2;
    }
  }

  /// For a cell that is not opened by the very points that it holds.
  BIOTOPE_HD void take_back_own(float first_rank, float end_rank, const V& own_potential) {
    potential = potential - select(rank > V(first_rank - 0.5F) && rank < V(end_rank - 0.5F),
                                   own_potential, V(0.0F));
  }

 private:
  BIOTOPE_HD static V dot(Vec3 a, const V (&b)[3]) {
    return mul_add(V(a.z), b[2], mul_add(V(a.y), b[1], V(a.x) * b[0]));
  }
};

/// `first` is the group's first point. `Group::any` joins the lanes that `parts` does not hold.
template <class Group, class V, bool kPotential, size_t kParts>
BIOTOPE_HD void walk_group(const TreeWalk& walk, Index first, const V (&charges)[kParts],
                           TreeTargets<V, kPotential> (&parts)[kParts]) {
  const SoftenedCoulomb kernel = walk.kernel;
  const auto rank_of = [first](Index k) { return static_cast<float>(static_cast<int>(k - first)); };
  for (Index k = 0, cell_count = walk.cells[0].next; k < cell_count;) {
    const TreeCell cell = walk.cells[k];
    bool opens = false;
    BIOTOPE_UNROLL
    for (size_t p = 0; p < kParts; ++p) opens |= parts[p].opens(cell, kernel);
    if (!Group::any(opens)) {
      BIOTOPE_UNROLL
      for (size_t p = 0; p < kParts; ++p) {
        parts[p].add(cell, kernel);
        if constexpr (kPotential) {
          parts[p].take_back_own(rank_of(cell.first), rank_of(cell.end),
                                 charges[p] * V(kernel.potential(0.0F)));
        }
      }
      k = cell.next;
    } else if (++k == cell.next) {
      for (Index j = cell.first; j < cell.end; ++j) {
        const Point source = walk.points[j];
        BIOTOPE_UNROLL
        for (size_t p = 0; p < kParts; ++p) parts[p].add(source, rank_of(j), kernel);
      }
    }
  }
}

}  // namespace biotope::particles
