// What the viewer is given: shapes, tools and plots.
#pragma once

#include "sim/organisms/state.hpp"
#include "sim/view/display.hpp"
#include "sim/view/paint.hpp"

namespace biotope::organisms {

BIOTOPE_HD Colour colour_of_food(uint32_t type) {
  return rgb(type == kPlant ? 0x7BE36A : type == kMeat ? 0xFF6B5E : 0xB07BE8);
}

BIOTOPE_HD Colour colour_of_diet(float diet) { return along(Ramp::kDiverging, diet); }

struct DrawFood {
  Food food;
  float radius;

  BIOTOPE_HD Ball operator()(Index item) const {
    if (!food.present(item)) return {};
    return {Vec3(food.position.at(item), 0), radius, colour_of_food(food.type[item])};
  }
};

/// Two for each slot: a faint feeler from the body out to each sensor.
struct DrawSensor {
  PopulationView population;
  Bodies bodies;
  Anatomy anatomy;

  BIOTOPE_HD Line operator()(Index which) const {
    const Index slot = which / 2;
    if (!population.alive(slot)) return {};
    const Vec2 side(anatomy.sensor.x, which % 2 == 0 ? anatomy.sensor.y : -anatomy.sensor.y);
    const Vec2 out = rotated(bodies.facing.at(slot), side);
    const Vec2 centre = bodies.position.at(slot);
    const float sight = anatomy.sight.at(bodies.genes[kSight][slot]);
    Colour colour = colour_of_diet(bodies.genes[kDiet][slot]);
    colour.opacity = 12;
    return {Vec3(centre + out * min(bodies.radius[slot], sight), 0), Vec3(centre + out * sight, 0),
            1, colour};
  }
};

/// The sight gene shows in the eyes, and the speed gene in the tail and its beat.
struct DrawBody {
  PopulationView population;
  Bodies bodies;
  float mouth_threshold;
  bool by_lineage;

  BIOTOPE_HD Creature operator()(Index slot) const {
    if (!population.alive(slot)) return {};
    const Vec2 facing = bodies.facing.at(slot);
    const float speed = bodies.genes[kSpeed][slot];
    // A smoothed triangle wave.
    const float beats =
        static_cast<float>((bodies.age[slot] + slot) % 4096) * (0.04F + 0.08F * speed);
    const float swing = fabsf(4 * (beats - floorf(beats)) - 2) - 1;
    return {.centre = Vec3(bodies.position.at(slot), 0),
            .radius = bodies.radius[slot],
            .heading = atan2f(facing.y, facing.x),
            .sway = 0.25F * swing * (3 - swing * swing),
            .gape = bodies.mouth[slot] > mouth_threshold ? 1.0F : 0.0F,
            .eye_size = bodies.genes[kSight][slot],
            .tail_length = speed,
            .colour = by_lineage ? colour_of_id(population.founder[slot])
                                 : colour_of_diet(bodies.genes[kDiet][slot])};
  }
};

Display describe(const State& state);
Inspection inspect_organism(Device& device, const State& state, Index slot);

/// The water, the walls and the legend.
void draw_scenery(Canvas& canvas, const Settings& settings);

template <class Backend>
void draw(Backend& backend, Canvas& canvas, const State& state) {
  draw_scenery(canvas, state.settings);
  paint(backend, canvas, Batch{{nullptr, 2 * state.settings.capacity}, Material::kTranslucent},
        DrawSensor{state.view(), state.bodies, state.settings.anatomy});
  paint(backend, canvas, Batch{state.population.rows()},
        DrawBody{state.view(), state.bodies, state.settings.digestion.mouth_threshold,
                 canvas.colouring() == "lineage"});
  paint(backend, canvas,
        Batch{{&state.food_table, state.settings.food_capacity}, Material::kGlowing},
        DrawFood{state.food, state.settings.anatomy.size.least / 3});
}

}  // namespace biotope::organisms
