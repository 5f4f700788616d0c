// Adding, moving and taking away particles. Only a dab's few new rows cross from the host.
#pragma once

#include <glm/geometric.hpp>

#include "sim/core/atomics.hpp"
#include "sim/core/display.hpp"
#include "sim/core/reduction.hpp"
#include "sim/particles/census.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// Between nearest images, and in the plane if space is flat.
BIOTOPE_HD float distance_in(const Box& box, Vec3 from, Vec3 to) {
  Vec3 gap{};
  for (int axis = 0; axis < box.dimensions; ++axis) {
    gap[axis] = to[axis] - from[axis];
    if (box.periodic(axis)) gap[axis] -= box.length[axis] * rintf(gap[axis] / box.length[axis]);
  }
  return glm::length(gap);
}

BIOTOPE_HD bool is_in_box(const Box& box, Vec3 point) {
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const bool within = point[axis] >= 0 && point[axis] < box.length[axis];
    if (!within && box.boundary[axis] != Boundary::kOpen) return false;
  }
  return true;
}

/// The particles of one dab, before they are in the table.
struct Dab {
  const Settings& settings;
  uint32_t species;
  std::vector<Vec3> places{};

  /// Random places under the brush and in the box, none touching another.
  void scatter(const Edit& edit, uint64_t seed, uint64_t step);

  /// Refuses a dab that there is no capacity for, or that would reach round a periodic box.
  void check(const Census& census) const;

  [[nodiscard]] TableData rows(uint32_t first_id) const;
};

struct FindTakenPlaces {
  State state;
  Vec3 centre;
  float radius;
  float diameter;
  float least_gap;
  const Vec3* places;
  Index count;
  uint32_t* taken;

  BIOTOPE_HD void operator()(Index i) const {
    const Vec3 at = state.at(state.position, i);
    const float contact = greater((diameter + state.diameter[i]) / 2, least_gap);
    if (distance_in(state.box, at, centre) > radius + contact) return;
    for (Index k = 0; k < count; ++k) {
      if (distance_in(state.box, at, places[k]) < contact) atomic_max(taken + k, 1U);
    }
  }
};

struct NextId {
  uint32_t id = 0;

  BIOTOPE_HD void merge(const NextId& other) { id = greater(id, other.id); }
};

struct IdAfter {
  const uint32_t* ids;

  BIOTOPE_HD NextId operator()(Index i) const { return {ids[i] + 1}; }
};

struct MarkKept {
  State state;
  Vec3 centre;
  float radius;
  Index removed_row;
  uint8_t* kept;

  BIOTOPE_HD void operator()(Index i) const {
    // The brush takes what it is seen to cover, and nothing across a periodic side.
    Vec3 gap{};
    for (int axis = 0; axis < state.box.dimensions; ++axis) {
      gap[axis] = state.box.wrap(axis, state.position[axis][i]) - centre[axis];
    }
    kept[i] = i == removed_row || glm::length(gap) < radius ? 0 : 1;
  }
};

struct PutAtRest {
  State state;
  Index row;
  Vec3 to;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    for (int axis = 0; axis < state.box.dimensions; ++axis) {
      const bool walled = state.box.boundary[axis] == Boundary::kWalls;
      state.position[axis][row] =
          walled ? clamped(to[axis], 0.0F, state.box.length[axis]) : state.box.wrap(axis, to[axis]);
      state.velocity[axis][row] = 0;
    }
  }
};

template <class Backend>
class Editor {
 public:
  Editor(Backend& backend, Table& table, State& state, const Settings& settings,
         const Census& census)
      : backend_(backend), table_(table), state_(state), settings_(settings), census_(census) {}

  /// Returns whether anything changed. If so, the lists and forces must be made afresh.
  bool apply(const Edit& edit, Index row, uint64_t seed, uint64_t step) {
    if (!std::isfinite(edit.at.x + edit.at.y + edit.at.z + edit.radius)) return false;
    switch (edit.kind) {
      case Edit::Kind::kBrush: return add(edit, seed, step);
      case Edit::Kind::kErase: return remove(edit.at, edit.radius, ~0U);
      case Edit::Kind::kRemove: return remove({}, 0, row);
      case Edit::Kind::kMove: backend_.for_each("edit", 1, PutAtRest{state_, row, edit.at});
    }
    return true;
  }

 private:
  bool add(const Edit& edit, uint64_t seed, uint64_t step) {
    Dab dab{settings_, edit.brush};
    dab.check(census_);
    dab.scatter(edit, seed, step);
    const auto tried = static_cast<Index>(dab.places.size());
    if (tried == 0) return false;

    const Buffer<Vec3> places(backend_, dab.places);
    const Buffer<uint32_t> taken(backend_, tried);
    backend_.for_each(
        "edit", state_.count,
        FindTakenPlaces{state_, edit.at, edit.radius, settings_.species[edit.brush].diameter,
                        settings_.law.min_distance, places.data(), tried, taken.data()});
    const std::vector<uint32_t> is_taken = taken.download();
    Index free = 0;
    for (Index k = 0; k < tried; ++k) {
      if (is_taken[k] == 0) dab.places[free++] = dab.places[k];
    }
    dab.places.resize(lesser(free, table_.capacity() - state_.count));
    if (dab.places.empty()) return false;

    const NextId next = Totals(backend_)(backend_, state_.count, IdAfter{state_.id});
    table_.upload(dab.rows(next.id), state_.count);
    state_.count += static_cast<Index>(dab.places.size());
    return true;
  }

  bool remove(Vec3 centre, float radius, Index row) {
    if (state_.count == 0) return false;
    const Buffer<uint8_t> kept(backend_, state_.count);
    const Buffer<Index> order(backend_, state_.count);
    const Buffer<Index> left(backend_, 1);
    backend_.for_each("edit", state_.count, MarkKept{state_, centre, radius, row, kept.data()});
    backend_.select(kept.data(), order.data(), left.data(), state_.count);
    const Index count = left.read();
    if (count == state_.count) return false;
    table_.permute(order.data(), count);
    state_.count = count;
    return true;
  }

  Backend& backend_;
  Table& table_;
  State& state_;
  const Settings& settings_;
  const Census& census_;
};

}  // namespace biotope::particles
