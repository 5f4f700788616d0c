// How a world draws itself: `World::draw` lists its batches, each with a rule that gives one shape.
//
//   struct DrawFood {
//     FoodView food;
//     BIOTOPE_HD Box operator()(Index i) const {
//       if (food.vacant(i)) return {};
//       return {.centre = food.position(i), .half_size = Vec3(0.3F), .colour = rgb(0xFFC83C)};
//     }
//   };
//
//   void draw(Canvas& canvas) override {
//     paint(backend_, canvas, HeightField{256, 256, {0, 0}, size_}, DrawGround{terrain_.view()});
//     paint(backend_, canvas, Batch{{&food_, food_.capacity()}}, DrawFood{food_view()});
//     canvas.explain({"species", {{"prey", palette(0)}, {"predator", palette(1)}}});
//     if (canvas.look().hash) paint_hash(backend_, canvas, hash_, count, dimensions);
//   }
//
// Drawing must leave the state as it is, and must work straight after building and after an edit.
#pragma once

#include "sim/engine/reduction.hpp"
#include "sim/engine/spatial_hash.hpp"
#include "sim/view/canvas.hpp"

namespace biotope {

template <class Rule>
struct PaintInstance {
  Rule rule;
  Tint tint;
  Index capacity;
  const Index* live;
  DrawCommand* command;

  BIOTOPE_HD void operator()(Index i) const {
    using Instance = ResultOf<Rule>;
    const Index count = live == nullptr ? capacity : min(capacity, *live);
    if (i == 0) *command = {vertices_of(Instance::kShape), count};
    if (i >= count) return;
    Instance instance = rule(i);
    instance.colour = tint(i, instance.colour);
    reinterpret_cast<Instance*>(command + 1)[i] = instance;
  }
};

/// `rule(i)` gives a Ball, Box, Line, Wedge or Creature.
template <class Backend, class Rule>
void paint(Backend& backend, Canvas& canvas, const Batch& batch, const Rule& rule) {
  using Instance = ResultOf<Rule>;
  DrawCommand* command = canvas.claim(Instance::kShape, batch, sizeof(Instance));
  if (command == nullptr) return;
  const Tint tint = batch.keeps_colour ? Tint{} : canvas.tint(batch.rows);
  backend.for_each("paint", batch.rows.count,
                   PaintInstance<Rule>{rule, tint, batch.rows.count, batch.rows.live, command});
}

template <class Rule>
struct PaintGround {
  Rule rule;
  Index columns;
  Ground* samples;

  BIOTOPE_HD void operator()(Index i) const { samples[i] = rule(i % columns, i / columns); }
};

/// `rule(column, row)` gives a Ground. Paint at most one height field, of up to 4096 samples a
/// side.
template <class Backend, class Rule>
void paint(Backend& backend, Canvas& canvas, const HeightField& field, const Rule& rule) {
  Ground* samples = canvas.claim(field);
  if (samples == nullptr) return;
  backend.for_each("paint", field.columns * field.rows,
                   PaintGround<Rule>{rule, field.columns, samples});
}

template <class Rule>
struct PaintCells {
  Rule rule;
  Tint tint;
  Patch patch;
  Colour* samples;

  BIOTOPE_HD void operator()(Index i) const {
    const Index left = patch.first.x + i % patch.samples.x * patch.block;
    const Index bottom = patch.first.y + i / patch.samples.x * patch.block;
    const Index right = min(left + patch.block, patch.field.x);
    const Index top = min(bottom + patch.block, patch.field.y);
    // Light adds up as about the square of an sRGB value.
    Vec3 light{};
    uint8_t figure = 0;
    for (Index row = bottom; row < top; ++row) {
      for (Index column = left; column < right; ++column) {
        const Colour colour = tint(row * patch.field.x + column, rule(column, row));
        const Vec3 value(colour.red, colour.green, colour.blue);
        light += value * value;
        figure = patch.block == 1 ? colour.opacity : 255;
      }
    }
    light /= static_cast<float>((right - left) * (top - bottom));
    const auto channel = [](float squared) { return static_cast<uint8_t>(rintf(sqrtf(squared))); };
    samples[i] = {channel(light.x), channel(light.y), channel(light.z), figure};
  }
};

/// `rule(column, row)` gives a Colour. It is asked only for cells in or near the view. Paint at
/// most one such field.
template <class Backend, class Rule>
void paint(Backend& backend, Canvas& canvas, const HexField& field, const Rule& rule) {
  Colour* samples = canvas.claim(field);
  if (samples == nullptr) return;
  const Patch patch = canvas.drawing().layers.back().patch;
  const Tint tint = canvas.tint({field.table, field.columns * field.rows});
  backend.for_each("paint", patch.samples.x * patch.samples.y,
                   PaintCells<Rule>{rule, tint, patch, samples});
}

/// The cell of sorted point k, if k is the first in it.
struct DrawHashCell {
  HashView hash;
  uint32_t levels;
  int only_level;
  bool flat;

  BIOTOPE_HD Box operator()(Index k) const {
    for (uint32_t level = 0; level < levels; ++level) {
      const HashGrid grid = hash.grids[level];
      if (k >= hash.starts[grid.first_bucket + grid.buckets]) continue;
      if (only_level >= 0 && only_level != static_cast<int>(level)) break;
      const Vec3 point = hash.points[k].position();
      const int x = grid.x.cell_of(point.x);
      const int y = grid.y.cell_of(point.y);
      const int z = grid.z.cell_of(point.z);
      // In a folded table other cells share the bucket.
      for (Index earlier = hash.starts[grid.bucket(x, y, z)]; earlier < k; ++earlier) {
        if (grid.in_run(hash.points[earlier].position(), x, 1, y, z)) return {};
      }
      const Vec3 size(grid.x.cell, grid.y.cell, flat ? 0 : grid.z.cell);
      Vec3 centre = (Vec3(x, y, z) + 0.5F) * size;
      if (flat) centre.z = point.z;
      Colour colour = palette(level + 2);
      colour.opacity = 150;
      return {centre, size / 2.0F, 0, 0, colour};
    }
    return {};
  }
};

/// Outlines the occupied cells of a hash that has been built over `count` items, a colour a level.
template <class Backend>
void paint_hash(Backend& backend, Canvas& canvas, const SpatialHash& hash, Index count,
                int dimensions) {
  paint(backend, canvas, Batch{{nullptr, count}, Material::kCells},
        DrawHashCell{hash.view(), hash.levels(), canvas.look().hash_level, dimensions == 2});
}

}  // namespace biotope
