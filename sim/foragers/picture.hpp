// The shapes that the world is drawn with.
#pragma once

#include <glm/geometric.hpp>

#include "sim/foragers/motion.hpp"
#include "sim/foragers/state.hpp"
#include "sim/view/display.hpp"
#include "sim/view/paint.hpp"

namespace biotope::foragers {

inline constexpr uint32_t kCreatureColour = 0x56B4E9;
inline constexpr uint32_t kPredatorColour = 0x8A3FC8;
inline constexpr uint32_t kFoodColour = 0xFFC83C;
inline constexpr uint32_t kScentColour = 0xE0509C;

struct DrawGround {
  Land land;
  Vec2 drift;
  float spacing;
  ScentView scent;

  BIOTOPE_HD Ground operator()(Index column, Index row) const {
    const Vec2 at(static_cast<float>(column) * spacing, static_cast<float>(row) * spacing);
    const float height = land.height(at.x, at.y);
    const float patches =
        perlin(at.x * land.frequency * 4, at.y * land.frequency * 4, land.seed + 4);
    const float altitude = 0.5F + height / max(land.amplitude, 1e-3F) + 0.35F * patches;
    const Colour grass = gradient(altitude, 0x245238, 0x34693A, 0x4C7F3C, 0x6E9448, 0x97A560);
    const Colour sand = mix(rgb(0xB08A58), rgb(0xDCC08C), altitude);
    const Colour ground = mix(sand, grass, land.fertility(at, drift));
    if (scent.side == 0) return {height, ground};
    return {height, mix(ground, rgb(kScentColour), 0.8F * ScentView::intensity(scent.at(at)))};
  }
};

struct DrawRock {
  Land land;

  BIOTOPE_HD Box operator()(Index plot) const {
    const Rock rock =
        land.rock(static_cast<int>(plot) % land.plots(), static_cast<int>(plot) / land.plots());
    const float half = rock.half_size;
    return {.centre = {rock.centre, land.top(rock) - 1.5F * half},
            .half_size = {half, half, 1.5F * half},
            .colour = mix(rgb(0x6F7278), rgb(0x9C9890), 4 * half / land.rock_size - 1)};
  }
};

struct DrawFood {
  FoodView food;
  Land land;
  float radius;

  BIOTOPE_HD Ball operator()(Index item) const {
    if (food.id[item] == kNoId<uint32_t>) return {};
    const Vec2 at = food.position.at(item);
    return {{at, land.height(at.x, at.y) + radius}, radius, rgb(kFoodColour)};
  }
};

struct DrawBody {
  PopulationView population;
  Bodies bodies;
  float size;
  Colour colour;
  bool by_lineage;
  bool hunts;

  BIOTOPE_HD Creature operator()(Index slot) const {
    if (!population.alive(slot)) return {};
    const Vec2 facing = bodies.facing.at(slot);
    const Vec2 tail = bodies.tail.at(slot);
    return {.centre = {bodies.position.at(slot), bodies.position[2][slot]},
            .radius = size / 2,
            .heading = atan2f(facing.y, facing.x),
            .sway = atan2f(facing.y * tail.x - facing.x * tail.y, -glm::dot(facing, tail)),
            .gape = hunts ? 1.0F : 0.0F,
            .tail_length = kTailLength,
            .colour = by_lineage ? colour_of_id(population.founder[slot]) : colour};
  }
};

/// A bucket of the creatures' hash, if it holds any.
struct DrawCell {
  PlaneView plane;
  Land land;

  BIOTOPE_HD Box operator()(Index bucket) const {
    if (plane.starts[bucket] == plane.starts[bucket + 1]) return {};
    const auto columns = static_cast<Index>(plane.x.highest + 1);
    const Vec2 size(plane.x.cell, plane.y.cell);
    const Vec2 centre = (Vec2(bucket % columns, bucket / columns) + 0.5F) * size;
    return {.centre = {centre, land.height(centre.x, centre.y) + 0.5F},
            .half_size = {size / 2.0F, 0.5F},
            .colour = rgb(0xFFFFFF, 150)};
  }
};

/// Enough samples for the finer octave, for the edge of an oasis, and for the scent's cells.
HeightField ground_field(const Settings& settings);

Display describe(const Settings& settings);
Legend legend(const Settings& settings, bool by_lineage);

Inspection inspect_brain(const Species& species, Index slot);

template <class Backend>
void draw(Backend& backend, Canvas& canvas, State& state, uint64_t step) {
  const HeightField field = ground_field(state.settings);
  paint(backend, canvas, field,
        DrawGround{state.land, state.land.drift(step),
                   state.land.width / static_cast<float>(field.rows - 1),
                   state.scent ? state.scent->view : ScentView{}});
  const auto plots =
      static_cast<Index>(state.land.rocks > 0 ? state.land.plots() * state.land.plots() : 0);
  paint(backend, canvas, Batch{{nullptr, plots}}, DrawRock{state.land});
  paint(backend, canvas, Batch{{nullptr, state.food.table.capacity()}},
        DrawFood{state.food.view, state.land, state.settings.creatures.body_size / 6});
  const bool by_lineage = canvas.colouring() == "lineage";
  for (const Species& species : state.species) {
    const float size = species.traits.body_size;
    const Colour colour = species.hunts() ? rgb(kPredatorColour) : rgb(kCreatureColour);
    paint(backend, canvas, Batch{species.population.rows()},
          DrawBody{species.view(), species.bodies, size, colour, by_lineage && !species.hunts(),
                   species.hunts()});
  }
  canvas.explain(legend(state.settings, by_lineage));
  if (!canvas.look().hash) return;
  state.species.front().locate(backend);
  const PlaneView& plane = state.species.front().hash.view();
  paint(backend, canvas, Batch{{nullptr, plane.buckets}, Material::kOutline},
        DrawCell{plane, state.land});
}

}  // namespace biotope::foragers
