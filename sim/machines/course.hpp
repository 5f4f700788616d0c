// What all trials of a generation face: a platform with a cliff at each end, and two places for
// food.
#pragma once

#include "sim/machines/math.hpp"

namespace biotope::machines {

inline constexpr float kFoodHeight = 0.6F;  ///< Above the ground.
inline constexpr float kReach = 1;          ///< Food is eaten this close to the centre of mass.
inline constexpr float kFallDepth = 3;      ///< A trial ends this far below the lowest ground.

/// How far a point is outside a surface, and which way is out.
template <class F>
struct Clearance {
  F distance;
  Pair<F> normal;
};

struct Course {
  /// A whole number of half waves spans the platform, so the ground is level at both cliffs.
  struct Wave {
    float height = 0;
    float per_metre = 0;
  };

  float edge = 0;  ///< The cliffs are at -edge and edge.
  Wave waves[2] = {};
  float left_height = 0;  ///< Of the cliff tops.
  float right_height = 0;
  Pair<float> food[2] = {};  ///< In the order in which they are served.

  [[nodiscard]] BIOTOPE_HD bool flat() const { return waves[0].height == 0; }

  [[nodiscard]] BIOTOPE_HD float lowest() const {
    return -fabsf(waves[0].height) - fabsf(waves[1].height);
  }

  template <class F>
  [[nodiscard]] BIOTOPE_HD F height(const F& x) const {
    return mul_add(cosine<F>((x + edge) * waves[0].per_metre), F(waves[0].height),
                   cosine<F>((x + edge) * waves[1].per_metre) * waves[1].height);
  }

  template <class F>
  [[nodiscard]] BIOTOPE_HD F slope(const F& x) const {
    const float steepest[] = {-2 * kPi * waves[0].per_metre * waves[0].height,
                              -2 * kPi * waves[1].per_metre * waves[1].height};
    return mul_add(sine<F>((x + edge) * waves[0].per_metre), F(steepest[0]),
                   sine<F>((x + edge) * waves[1].per_metre) * steepest[1]);
  }

  template <class F>
  [[nodiscard]] BIOTOPE_HD Pair<F> food_after(const F& meals) const {
    const auto even = round_nearest(meals * 0.5F) * 2.0F == meals;
    return {select(even, F(food[0].x), F(food[1].x)), select(even, F(food[0].y), F(food[1].y))};
  }

  /// The top of the cliff on the same side as `x`.
  template <class F>
  [[nodiscard]] BIOTOPE_HD Pair<F> ledge_near(const F& x) const {
    const auto left = x < 0.0F;
    return {select(left, F(-edge), F(edge)), select(left, F(left_height), F(right_height))};
  }

  /// Of the centre of a disc, from the ground, a cliff's face or the corner between them.
  template <class F>
  [[nodiscard]] BIOTOPE_HD Clearance<F> clearance(const Pair<F>& centre, const F& radius) const {
    const Clearance<F> top = above_ground(centre, radius);
    const F beyond = magnitude(centre.x) - edge;
    const auto off_edge = beyond > min(top.distance, F(0.0F));
    if (!any(off_edge)) return top;

    const F outward = select(centre.x < 0.0F, F(-1.0F), F(1.0F));
    const auto over_corner = top.distance > 0.0F;
    const F to_corner = max(Pair<F>{beyond, top.distance}.length(), F(1e-9F));
    const F per_length = 1.0F / to_corner;
    const F normal_x = select(over_corner, outward * beyond * per_length, outward);
    const F normal_y = select(over_corner, top.distance * per_length, F(0.0F));
    return {select(off_edge, select(over_corner, to_corner, beyond), top.distance),
            {select(off_edge, normal_x, top.normal.x), select(off_edge, normal_y, top.normal.y)}};
  }

 private:
  /// The second derivative of the height.
  template <class F>
  [[nodiscard]] BIOTOPE_HD F bend(const F& x) const {
    const float rates[] = {2 * kPi * waves[0].per_metre, 2 * kPi * waves[1].per_metre};
    return mul_add(
        cosine<F>((x + edge) * waves[0].per_metre), F(-rates[0] * rates[0] * waves[0].height),
        cosine<F>((x + edge) * waves[1].per_metre) * (-rates[1] * rates[1] * waves[1].height));
  }

  /// From the tangent to the ground, taken where the disc would touch it.
  template <class F>
  [[nodiscard]] BIOTOPE_HD Clearance<F> above_ground(const Pair<F>& centre, const F& radius) const {
    if (flat()) return {centre.y, {0.0F, 1.0F}};
    // One Newton step finds that place. With less, the normal is off enough to feed in energy.
    const F below = within(centre.x, F(edge));
    const F tilt = slope(below);
    const F level = 1.0F / square_root(mul_add(tilt, tilt, F(1.0F)));
    const F lean = radius * level;
    const F foot =
        within(below + lean * tilt / (1.0F - lean * level * level * bend(below)), F(edge));
    const F rise = slope(foot);
    const F up = 1.0F / square_root(mul_add(rise, rise, F(1.0F)));
    const Pair<F> normal{-(rise * up), up};
    return {normal.dot(centre - Pair<F>{foot, height(foot)}), normal};
  }
};

}  // namespace biotope::machines
