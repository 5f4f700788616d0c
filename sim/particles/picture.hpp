// What particles look like.
#pragma once

#include <algorithm>
#include <optional>

#include <glm/geometric.hpp>

#include "sim/particles/field_picture.hpp"
#include "sim/particles/grids.hpp"
#include "sim/particles/local_order.hpp"
#include "sim/particles/settings.hpp"
#include "sim/particles/tree/octree.hpp"
#include "sim/view/display.hpp"
#include "sim/view/paint.hpp"

namespace biotope::particles {

/// Where a particle is seen: inside a periodic box, though its position may have moved out.
BIOTOPE_HD Vec3 seen_at(const State& state, Index i) {
  return state.box.wrap(state.at(state.position, i));
}

/// What is shown of each particle, and in which colour.
struct ParticleView {
  State state;
  int cut_axis;  ///< -1 for no cutting plane.
  float cut_at;
  const uint32_t* molecule;  ///< Not null to colour by it.
  float furthest;            ///< Above 0, to colour by the distance from the box's middle.
  const Colour* painted;     ///< Not null if the colours have been worked out already.

  [[nodiscard]] BIOTOPE_HD bool is_cut_away(Vec3 at) const {
    return cut_axis >= 0 && (cut_axis == 0 ? at.x : cut_axis == 1 ? at.y : at.z) < cut_at;
  }

  [[nodiscard]] BIOTOPE_HD Colour colour(Index i) const {
    if (painted != nullptr) return painted[i];
    if (furthest > 0) {
      const Vec3 sides(state.box.length[0], state.box.length[1],
                       state.box.dimensions == 3 ? state.box.length[2] : 0);
      return along(Ramp::kMagma, glm::distance(seen_at(state, i), sides / 2.0F) / furthest);
    }
    return molecule != nullptr ? colour_of_id(molecule[i]) : state.element(i).colour;
  }
};

struct DrawParticle {
  ParticleView showing;
  float radius_of_a_point;
  bool shrinks_free_atoms;  ///< So that strands stand out from their food.

  BIOTOPE_HD Ball operator()(Index i) const {
    const Vec3 at = seen_at(showing.state, i);
    if (showing.is_cut_away(at)) return {};
    // Atoms are drawn small enough to show the sticks between them.
    const float radius =
        showing.state.diameter[i] * (showing.state.topology.slots > 0 ? 0.33F : 0.5F);
    const bool shrunk = shrinks_free_atoms && showing.state.topology.degree(i) == 0;
    return {at, (radius > 0 ? radius : radius_of_a_point) * (shrunk ? 0.35F : 1),
            showing.colour(i)};
  }
};

struct DrawStreak {
  ParticleView showing;
  float time;

  BIOTOPE_HD Line operator()(Index i) const {
    const State& state = showing.state;
    const Vec3 at = seen_at(state, i);
    if (showing.is_cut_away(at)) return {};
    Colour colour = showing.colour(i);
    colour.opacity = 150;
    return {at - time * state.at(state.velocity, i), at, 0.3F * state.diameter[i], colour};
  }
};

/// Each end draws its half of a bond, so one across a periodic edge shows at both edges.
struct DrawHalfBond {
  ParticleView showing;

  BIOTOPE_HD Line operator()(Index k) const {
    const State& state = showing.state;
    const Index i = k % state.count;
    const uint32_t slot = k / state.count;
    const Index j = state.topology.link[slot][i];
    const Vec3 at = seen_at(state, i);
    if (j == kNoAtom || showing.is_cut_away(at)) return {};
    if (state.topology.bond_laws[state.topology.bond_type[slot][i]].is_axis) return {};
    const float width = 0.25F * min(state.diameter[i], state.diameter[j]);
    return {at, at + state.between(i, j) / 2.0F, width, showing.colour(i)};
  }
};

/// A charge far stronger than the usual one would otherwise be lost among them.
struct DrawHalo {
  static constexpr float kLeastRatio = 3;

  State state;
  float usual_root;

  BIOTOPE_HD Ball operator()(Index i) const {
    const float ratio = fabsf(state.root[i]) / usual_root;
    if (ratio < kLeastRatio) return {};
    return {seen_at(state, i), 0.2F * min(ratio, 20.0F) * max(state.diameter[i], 1.0F),
            state.element(i).colour};
  }
};

/// Cells that span several shells are no boxes, and are left out.
struct DrawTreeCell {
  OctreeView tree;
  bool flat;

  BIOTOPE_HD biotope::Box operator()(Index k) const {
    const Index first = tree.links[k].first;
    const Index end = tree.links[tree.links[k].next].first;
    const uint64_t key = tree.keys[first];
    const uint64_t last = tree.keys[end - 1];
    if (key >> MortonCode::kCubeBits != last >> MortonCode::kCubeBits) return {};
    // The largest cell that holds no other point.
    int free_bits = MortonCode::kCubeBits;
    if (first > 0) free_bits = min(free_bits, highest_difference(tree.keys[first - 1], key));
    if (end < tree.count) free_bits = min(free_bits, highest_difference(last, tree.keys[end]));
    MortonCode::Cell cell = tree.code.cell_of(key, free_bits);
    if (flat) cell.centre.z = cell.half_size.z = 0;
    return {cell.centre, cell.half_size, 0, 0, rgb(0x4FD1A5, 150)};
  }
};

/// The sums of the coordinates, and then of their squares.
using Moments = Sums<double, 6>;

struct MomentsOf {
  State state;

  BIOTOPE_HD Moments operator()(Index i) const {
    const glm::dvec3 at(state.at(state.position, i));
    return {{at.x, at.y, at.z, at.x * at.x, at.y * at.y, at.z * at.z}};
  }
};

/// The tools and plots, and the box as the bounds.
Display describe(const Settings& settings);

Legend legend_of(const std::string& colouring, const Settings& settings);

/// Along an open axis the bounds follow the bulk of the particles, and let displacements go.
void follow_bulk(const Box& box, const Moments& moments, Index count, Display& display);

template <class Backend>
class Picture {
 public:
  Picture(Backend& backend, const State& state)
      : backend_(backend), state_(state), totals_(backend) {}

  Display display(const Settings& settings) {
    Display display = describe(settings);
    if (is_open() && state_.count > 0) {
      follow_bulk(state_.box, totals_(backend_, state_.count, MomentsOf{state_}), state_.count,
                  display);
    }
    return display;
  }

  void draw(Canvas& canvas, const Table& table, const Settings& settings,
            const ReachSummary& reaches) {
    const Box& box = state_.box;
    const bool flat = box.dimensions == 2;
    if (!is_open()) canvas.add_frame({}, {box.length[0], box.length[1], flat ? 0 : box.length[2]});

    const Rows rows{&table, state_.count};
    const bool by_molecule = canvas.colouring() == "molecule";
    const int cut_axis = flat ? -1 : static_cast<int>(canvas.look().cut_axis) - 1;
    const ParticleView showing{state_,
                               cut_axis,
                               canvas.look().cut * box.length[std::max(cut_axis, 0)],
                               by_molecule ? table.column<uint32_t>("molecule") : nullptr,
                               canvas.colouring() == "distance" ? box.length[0] / 2 : 0,
                               by_local_order(canvas.colouring())};
    if (canvas.look().field != Look::Field::kNone) {
      if (!field_) field_.emplace(backend_, box);
      field_->draw(backend_, canvas, state_, reaches.all.most.root * reaches.all.most.root);
    }
    if (canvas.look().streaks > 0) {
      paint(backend_, canvas, Batch{rows, Material::kTranslucent},
            DrawStreak{showing, canvas.look().streaks});
    }
    if (const uint32_t slots = state_.topology.slots; slots > 0) {
      paint(backend_, canvas, Batch{{nullptr, slots * state_.count}}, DrawHalfBond{showing});
    }
    const Material plain = flat ? Material::kGlowing : Material::kSolid;
    paint(
        backend_, canvas, Batch{rows, canvas.look().glow ? Material::kLight : plain},
        DrawParticle{showing,
                     canvas.look().glow ? radius_of_light() : max(settings.law.min_distance, 0.25F),
                     settings.backbone.has_value()});
    const float usual = reaches.typical().root;
    if (flat && usual > 0 && reaches.all.most.root >= DrawHalo::kLeastRatio * usual) {
      paint(backend_, canvas, Batch{rows, Material::kGlowing, true}, DrawHalo{state_, usual});
    }
    if (canvas.look().hash && state_.count > 0) draw_cells(canvas, settings.law.cutoff, reaches);

    canvas.explain(legend_of(canvas.colouring(), settings));
  }

  /// After the count or the reaches have changed.
  void forget_grids() {
    hash_.reset();
    tree_.reset();
    order_.reset();
  }

 private:
  const Colour* by_local_order(const std::string& colouring) {
    if ((colouring != "order" && colouring != "grain") || state_.count == 0) return nullptr;
    if (!order_) order_.emplace(backend_, state_);
    return order_->colours(backend_, state_, colouring == "grain");
  }

  void draw_cells(Canvas& canvas, Cutoff cutoff, const ReachSummary& reaches) {
    const Box& box = state_.box;
    if (cutoff == Cutoff::kTree) {
      if (!tree_) tree_.emplace(backend_, state_);
      tree_->build(backend_, state_);
      const OctreeView tree = tree_->view();
      paint(backend_, canvas,
            Batch{{nullptr, Octree::most_cells(tree.count), tree.cell_count}, Material::kCells},
            DrawTreeCell{tree, box.dimensions == 2});
    } else if (cutoff != Cutoff::kNone) {
      if (!hash_) hash_.emplace(backend_, state_.count, grids_for(box, reaches));
      hash_->build(backend_, state_.count, LocateReference{state_, reaches.levels});
      paint_hash(backend_, canvas, *hash_, state_.count, box.dimensions);
    }
  }

  /// Of a point, such that a scene is as bright at any count.
  [[nodiscard]] float radius_of_light() const {
    return state_.box.length[1] / std::sqrt(static_cast<float>(max(state_.count, Index{1000})));
  }

  [[nodiscard]] bool is_open() const {
    const Boundary* first = state_.box.boundary;
    return std::count(first, first + state_.box.dimensions, Boundary::kOpen) > 0;
  }

  Backend& backend_;
  const State& state_;
  Totals totals_;

  // The overlay's own, since looking must not touch the run.
  std::optional<SpatialHash> hash_;
  std::optional<Octree> tree_;
  std::optional<LocalOrder> order_;
  std::optional<FieldPicture> field_;
};

}  // namespace biotope::particles
