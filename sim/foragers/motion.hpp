// A body's own motion. It is written without branches, so that the CPU moves a vector of them.
#pragma once

#include "sim/foragers/bodies.hpp"

namespace biotope::foragers {

/// In body sizes.
inline constexpr float kTailLength = 0.9F;

struct Axis {
  float position;
  float velocity;

  /// Against something fixed, the mover takes all of the push and stops.
  BIOTOPE_HD void stop_at(float held) {
    velocity = held != position ? 0 : velocity;
    position = held;
  }
};

template <bool kRocks>
struct Move {
  static constexpr Index kGrain = 1024;
  static constexpr float kFastestFall = 1000;

  Bodies bodies;
  Pairs actions;
  Land land;
  MotionSettings motion;
  Traits traits;

  BIOTOPE_HD void operator()(size_t slot) const {
    const float half = traits.body_size / 2;
    const Vec2 start = bodies.position.at(slot);
    const float start_height = bodies.position[2][slot];
    // Loaded before any store that might alias them, so that a GPU waits for memory only once.
    const float hunger = bodies.hunger[slot];
    const Vec2 facing = bodies.facing.at(slot);
    const Vec2 tail = bodies.tail.at(slot);
    Axis x = steered(slot, 0);
    Axis y = steered(slot, 1);
    const float fall =
        clamped(bodies.velocity[2][slot] - motion.gravity * motion.dt, -kFastestFall, kFastestFall);
    Axis z{start_height + fall * motion.dt, fall};

    const Vec2 inside = land.inside({x.position, y.position}, half);
    x.stop_at(inside.x);
    y.stop_at(inside.y);
    if constexpr (kRocks) hit_rock(x, y, z);
    z.stop_at(max(z.position, land.height(x.position, y.position) + half));

    bodies.position.put(slot, {x.position, y.position});
    bodies.position[2][slot] = z.position;
    bodies.velocity.put(slot, {x.velocity, y.velocity});
    bodies.velocity[2][slot] = z.velocity;
    bodies.hunger[slot] = hunger + motion.climb_cost * max(z.position - start_height, 0.0F);
    turn(slot, facing, tail, {x.velocity, y.velocity},
         {x.position - start.x, y.position - start.y});
  }

  [[nodiscard]] BIOTOPE_HD Axis steered(size_t slot, int axis) const {
    const float pushed =
        bodies.velocity[axis][slot] + actions[axis][slot] * (traits.acceleration * motion.dt);
    const float velocity = clamped(pushed * traits.drag, -traits.speed_limit, traits.speed_limit);
    return {bodies.position[axis][slot] + velocity * motion.dt, velocity};
  }

  BIOTOPE_HD void hit_rock(Axis& x, Axis& y, Axis& z) const {
    const Rock rock = land.rock_near(x.position, y.position);
    const float half = traits.body_size / 2;
    const float reach = rock.half_size > 0 ? rock.half_size + half : 0;
    const float dx = x.position - rock.centre.x;
    const float dy = y.position - rock.centre.y;
    const float in_x = reach - fabsf(dx);
    const float in_y = reach - fabsf(dy);
    const float in_z = land.top(rock) + half - z.position;
    const float least = min(min(in_x, in_y), in_z);
    const float push = max(least, 0.0F);
    const float push_x = in_x == least ? push : 0;
    const float push_y = in_y == least ? push - push_x : 0;
    x.stop_at(x.position + copysignf(push_x, dx));
    y.stop_at(y.position + copysignf(push_y, dy));
    z.stop_at(z.position + (push - push_x - push_y));
  }

  /// The body swings toward its motion. The tail's tip is dragged after its joint, like a trailer,
  /// and is sprung toward the rear.
  BIOTOPE_HD void turn(size_t slot, Vec2 before, Vec2 tail, Vec2 velocity, Vec2 moved) const {
    const Vec2 left(-before.y, before.x);
    const Vec2 wanted = direction(velocity);
    const float sine = dot(left, wanted);
    const float rate = min(motion.turn_rate * motion.dt, 1.0F);
    const float swing = rate * (dot(before, wanted) < 0 ? copysignf(1, sine) : sine);
    const Vec2 facing = direction({before.x + swing * left.x, before.y + swing * left.y});
    bodies.facing.put(slot, facing);

    const auto trailed = [&](float tip, float step, float was, float is) {
      return kTailLength * tip - step * (1 / traits.body_size) + (is - was) / 2 - rate * is;
    };
    bodies.tail.put(slot, direction({trailed(tail.x, moved.x, before.x, facing.x),
                                     trailed(tail.y, moved.y, before.y, facing.y)}));
  }
};

}  // namespace biotope::foragers
