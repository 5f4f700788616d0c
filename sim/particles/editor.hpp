// Adding, moving, stirring, bonding and taking away particles. Only a stroke's few new rows cross
// from the host.
#pragma once

#include <glm/geometric.hpp>

#include "sim/engine/atomics.hpp"
#include "sim/engine/reduction.hpp"
#include "sim/engine/spatial_hash.hpp"
#include "sim/particles/reach.hpp"
#include "sim/particles/settings.hpp"
#include "sim/view/display.hpp"

namespace biotope::particles {

/// Between nearest images, however far outside the box a brush is, and in the plane if it is flat.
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

/// The particles of one stroke, before they are in the table: copies of a molecule, or of one atom.
class BrushStroke {
 public:
  /// The brushes are the species, and then the molecules.
  BrushStroke(const Settings& settings, uint32_t brush);

  /// Refuses a stroke that there is no capacity for, or that would reach round a periodic box.
  void check(const ReachSummary& reaches) const;

  /// At random under the brush and in the box, none touching another.
  void scatter(const Edit& edit, uint64_t seed, uint64_t step);

  /// Each atom of each copy, with its diameter.
  [[nodiscard]] const std::vector<Point>& places() const { return places_; }

  /// At most `most` rows, of the copies that have no place `taken`.
  [[nodiscard]] TableData rows(std::span<const uint32_t> taken, Index most,
                               uint32_t first_id) const;

 private:
  const Settings& settings_;
  Atoms stamp_;
  std::vector<Point> places_;
};

struct FindTakenPlaces {
  State state;
  Vec3 centre;
  float radius;  ///< Round every place and its atom.
  float least_gap;
  const Point* places;
  Index count;
  uint32_t* taken;

  BIOTOPE_HD void operator()(Index i) const {
    const Vec3 at = state.at(state.position, i);
    if (distance_in(state.box, at, centre) > radius + state.diameter[i] + least_gap) return;
    for (Index k = 0; k < count; ++k) {
      const float contact = max((places[k].w + state.diameter[i]) / 2, least_gap);
      if (distance_in(state.box, at, places[k].position()) < contact) atomic_max(taken + k, 1U);
    }
  }
};

/// One row, or its whole molecule.
struct Chosen {
  Index row = kNoAtom;
  const uint32_t* molecule = nullptr;

  [[nodiscard]] BIOTOPE_HD bool has(Index i) const {
    return molecule != nullptr ? molecule[i] == molecule[row] : i == row;
  }
};

struct NextId {
  uint32_t id = 0;

  BIOTOPE_HD void merge(const NextId& other) { id = max(id, other.id); }
};

struct IdAfter {
  const uint32_t* ids;

  BIOTOPE_HD NextId operator()(Index i) const { return {ids[i] + 1}; }
};

struct MarkKept {
  State state;
  Vec3 centre;
  float radius;
  Chosen removed;
  uint8_t* kept;

  BIOTOPE_HD void operator()(Index i) const {
    // The brush takes what it is seen to cover, and nothing across a periodic side.
    Vec3 gap{};
    for (int axis = 0; axis < state.box.dimensions; ++axis) {
      gap[axis] = state.box.wrap(axis, state.position[axis][i]) - centre[axis];
    }
    kept[i] = removed.has(i) || glm::length(gap) < radius ? 0 : 1;
  }
};

/// Counts the bonds that would be stretched so far that the integration became unstable.
struct Overstretched {
  State state;
  Index row;
  Vec3 to;

  BIOTOPE_HD Sums<uint32_t, 1> operator()(Index slot) const {
    const Index other = state.topology.link[slot][row];
    if (other == kNoAtom) return {};
    const BondLaw& law = state.topology.bond_laws[state.topology.bond_type[slot][row]];
    const float longest =
        law.style == BondStyle::kFene ? law.length : max(2 * law.length, 1.5F * law.breaks_at);
    return {{distance_in(state.box, state.at(state.position, other), to) > longest ? 1U : 0U}};
  }
};

struct Largest {
  float value = 0;

  BIOTOPE_HD void merge(const Largest& other) { value = max(value, other.value); }
};

struct AccelerationOf {
  State state;

  BIOTOPE_HD Largest operator()(Index i) const {
    return {glm::length(state.at(state.force, i)) / state.mass[i]};
  }
};

struct RowOfId {
  const uint32_t* ids;
  uint32_t id;

  BIOTOPE_HD Sums<Index, 1> operator()(Index i) const { return {{ids[i] == id ? i : 0}}; }
};

/// The chosen row goes to `to`, and the rest of its molecule with it.
struct PutAtRest {
  State state;
  Chosen chosen;
  Vec3 to;

  BIOTOPE_HD void operator()(Index i) const {
    if (!chosen.has(i)) return;
    // From the reference positions' copy of the positions, since the chosen row's own is changing.
    const Vec3 at = to + (state.at(state.reference, i) - state.at(state.reference, chosen.row));
    for (int axis = 0; axis < state.box.dimensions; ++axis) {
      const bool walled = state.box.boundary[axis] == Boundary::kWalls;
      const float put =
          walled ? clamped(at[axis], 0.0F, state.box.length[axis]) : state.box.wrap(axis, at[axis]);
      state.origin[axis][i] += put - state.position[axis][i];  // Being carried is not diffusion.
      state.position[axis][i] = put;
      state.velocity[axis][i] = 0;
    }
  }
};

/// Brings the speed along the tool's direction toward the tool's own, most of all half a radius
/// out. So holding the tool for ever adds only so much energy.
struct DriveParticle {
  State state;
  Edit::Kind kind;
  Vec3 centre;
  Vec3 axis;
  float radius;
  float speed;

  BIOTOPE_HD void operator()(Index i) const {
    Vec3 out = state.box.between(centre, state.box.wrap(state.at(state.position, i)));
    if (state.box.dimensions == 2) out.z = 0;
    const float share = glm::length(out) / radius;
    Vec3 way = kind == Edit::Kind::kStir   ? glm::cross(axis, out)
               : kind == Edit::Kind::kPull ? -out
                                           : out;
    if (!(share < 1) || !(glm::length(way) > 0)) return;
    way = glm::normalize(way);
    const float lacking = speed - glm::dot(state.at(state.velocity, i), way);
    const Vec3 gain = way * (2 * share * (1 - share) * max(lacking, 0.0F));
    for (int k = 0; k < state.box.dimensions; ++k) state.velocity[k][i] += gain[k];
  }
};

/// Throws if a tool's speed would take particles too far in a step.
void check_driving_speed(float speed, const Settings& settings);

enum class Bonding : uint8_t { kNoSuchAtom, kDone, kNoValence, kTooFar };

/// Cuts the bond between a row and the atom with an id or, if they have none, makes one: of the
/// type that they would react to form, or else of the first.
struct ToggleBond {
  State state;
  Index row;
  uint64_t other_id;
  const uint32_t* joins;  ///< May be null.
  uint32_t species;
  Bonding* outcome;

  BIOTOPE_HD void operator()(Index other) const {
    if (state.id[other] == other_id && other != row) *outcome = toggle(other);
  }

 private:
  [[nodiscard]] BIOTOPE_HD Bonding toggle(Index other) const {
    const Topology& topology = state.topology;
    if (const uint32_t slot = topology.slot_of(row, other); slot < topology.slots) {
      topology.detach(row, slot);
      topology.detach(other, topology.slot_of(other, row));
      return Bonding::kDone;
    }
    if (!state.has_free_valence(row) || !state.has_free_valence(other)) return Bonding::kNoValence;
    const uint32_t join =
        joins != nullptr ? joins[state.species[row] * species + state.species[other]] : 0;
    const uint32_t type = max(join, 1U) - 1;
    const BondLaw& law = topology.bond_laws[type];
    const float most = law.style == BondStyle::kFene ? law.length : 2 * law.length + 1;
    if (glm::length(state.between(row, other)) >= most) return Bonding::kTooFar;
    topology.attach(row, other, state.id[other], type, state.element(row).angle);
    topology.attach(other, row, state.id[row], type, state.element(other).angle);
    return Bonding::kDone;
  }
};

/// Throws unless it was done, or there was nothing to do.
void explain(Bonding outcome);

template <class Backend>
class Editor {
 public:
  Editor(Backend& backend, Table& table, State& state, const Settings& settings,
         const ReachSummary& reaches)
      : backend_(backend), table_(table), state_(state), settings_(settings), reaches_(reaches) {}

  /// Returns whether anything changed. If so, the lists and forces must be made afresh.
  bool apply(const Edit& edit, Index row, uint64_t seed, uint64_t step) {
    if (!std::isfinite(edit.at.x + edit.at.y + edit.at.z + edit.radius)) return false;
    const Chosen chosen{row, edit.whole ? table_.column<uint32_t>("molecule") : nullptr};
    switch (edit.kind) {
      case Edit::Kind::kBrush: return add(edit, seed, step);
      case Edit::Kind::kErase: return remove(edit.at, edit.radius, {});
      case Edit::Kind::kRemove: return remove({}, 0, chosen);
      case Edit::Kind::kBond: return toggle_bond(row, edit.other);
      case Edit::Kind::kMove: move(chosen, edit.at); break;
      default: drive(edit);
    }
    return true;
  }

 private:
  bool add(const Edit& edit, uint64_t seed, uint64_t step) {
    BrushStroke stroke(settings_, edit.brush);
    stroke.check(reaches_);
    stroke.scatter(edit, seed, step);
    const auto tried = static_cast<Index>(stroke.places().size());
    float radius = 0;
    for (const Point& place : stroke.places()) {
      radius = max(radius, distance_in(state_.box, place.position(), edit.at) + place.w);
    }
    const Buffer<Point> places(backend_, stroke.places());
    const Buffer<uint32_t> taken(backend_, tried);
    backend_.for_each("edit", state_.count,
                      FindTakenPlaces{.state = state_,
                                      .centre = edit.at,
                                      .radius = radius,
                                      .least_gap = settings_.law.min_distance,
                                      .places = places.data(),
                                      .count = tried,
                                      .taken = taken.data()});
    const NextId next = Totals(backend_)(backend_, state_.count, IdAfter{state_.id});
    const TableData rows = stroke.rows(taken.download(), table_.capacity() - state_.count, next.id);
    table_.upload(rows, state_.count);
    state_.count += rows.rows;
    return rows.rows > 0;
  }

  void move(Chosen chosen, Vec3 to) {
    for (int axis = 0; axis < state_.box.dimensions; ++axis) {
      backend_.copy(state_.reference[axis], state_.position[axis], state_.count * sizeof(float));
    }
    backend_.for_each("edit", state_.count, PutAtRest{state_, chosen, to});
  }

  void drive(const Edit& edit) {
    check_driving_speed(edit.speed, settings_);
    const Vec3 axis = state_.box.dimensions == 2 ? Vec3(0, 0, edit.axis.z) : edit.axis;
    backend_.for_each("edit", state_.count,
                      DriveParticle{state_, edit.kind, edit.at, axis, edit.radius, edit.speed});
  }

  bool toggle_bond(Index row, uint64_t other_id) {
    const Buffer<uint32_t> joins(backend_, settings_.joins);
    const Buffer<Bonding> outcome(backend_, 1);
    backend_.for_each(
        "edit", state_.count,
        ToggleBond{state_, row, other_id, settings_.joins.empty() ? nullptr : joins.data(),
                   static_cast<uint32_t>(settings_.species.size()), outcome.data()});
    explain(outcome.read());
    return outcome.read() == Bonding::kDone;
  }

  bool remove(Vec3 centre, float radius, Chosen chosen) {
    if (state_.count == 0) return false;
    const Buffer<uint8_t> kept(backend_, state_.count);
    const Buffer<Index> order(backend_, state_.count);
    const Buffer<Index> left(backend_, 1);
    backend_.for_each("edit", state_.count, MarkKept{state_, centre, radius, chosen, kept.data()});
    backend_.select(kept.data(), order.data(), left.data(), state_.count);
    const Index count = left.read();
    if (count == state_.count) return false;
    table_.permute(order.data(), count);
    state_.follow(table_);
    state_.count = count;
    return true;
  }

  Backend& backend_;
  Table& table_;
  State& state_;
  const Settings& settings_;
  const ReachSummary& reaches_;
};

}  // namespace biotope::particles
