// Colours that show crystals, from the directions to each particle's nearest neighbours. In a plane
// the order is the larger of |psi_4| and |psi_6|, and the orientation is that one's phase. In space
// it is the larger of Steinhardt's q_4 and q_6 (Physical Review B 28, 1983), and the orientation is
// that Legendre polynomial's mean about three fixed directions, which the crystal's symmetries
// keep.
#pragma once

#include <cmath>

#include <glm/geometric.hpp>

#include "sim/particles/grids.hpp"

namespace biotope::particles {

struct LocateWrapped {
  State state;

  BIOTOPE_HD Located operator()(Index i) const {
    const Vec3 at = state.box.wrap(state.at(state.position, i));
    return {{at.x, at.y, at.z, 0}};
  }
};

/// P_4 and P_6.
BIOTOPE_HD Vec2 legendre(float cosine) {
  const float x = cosine * cosine;
  return {((35 * x - 30) * x + 3) / 8, (((231 * x - 315) * x + 105) * x - 5) / 16};
}

struct ColourByOrder {
  static constexpr Index kGrain = 256;

  State state;
  HashView hash;
  float reach;
  bool by_orientation;
  Colour* colours;

  BIOTOPE_HD void operator()(Index i) const {
    const Vec3 at = state.box.wrap(state.at(state.position, i));
    float nearest = reach;
    for_each_arm(at, reach, [&](Vec3 /*way*/, float length) { nearest = min(nearest, length); });
    const float shell = min(1.3F * nearest, reach);
    const Order order = state.box.dimensions == 2 ? in_plane(at, shell) : in_space(at, shell);
    colours[i] = by_orientation ? mix(rgb(0x3A4252), order.hue, 2.5F * order.degree - 1)
                                : along(Ramp::kViridis, order.degree);
  }

 private:
  struct Order {
    float degree;
    Colour hue;
  };

  /// From three values between -1 and 1.
  BIOTOPE_HD static Colour hue_of(Vec3 parts) {
    const auto channel = [](float part) {
      return static_cast<uint8_t>(70 + 185 * saturated(0.5F + 0.5F * part));
    };
    return {channel(parts.x), channel(parts.y), channel(parts.z)};
  }

  template <class Visit>
  BIOTOPE_HD void for_each_arm(Vec3 at, float within, const Visit& visit) const {
    hash.for_each_near(0, at, within, [&](Index /*k*/, Point point) {
      const Vec3 arm = state.box.between(at, point.position());
      const float length = glm::length(arm);
      if (length > 0 && length < within) visit(arm / length, length);
    });
  }

  [[nodiscard]] BIOTOPE_HD Order in_plane(Vec3 at, float shell) const {
    const auto times = [](Vec2 a, Vec2 b) {
      return Vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
    };
    Vec2 four(0);
    Vec2 six(0);
    float arms = 0;
    for_each_arm(at, shell, [&](Vec3 way, float /*length*/) {
      const Vec2 two = times(Vec2(way), Vec2(way));
      four += times(two, two);
      six += times(times(two, two), two);
      ++arms;
    });
    // One or two arms always look ordered.
    const Vec2 psi = (glm::length(four) > glm::length(six) ? four : six) / max(arms, 3.0F);
    const Vec2 phase = psi / max(glm::length(psi), 1e-9F);
    return {glm::length(psi), hue_of({phase.x, 0.866F * phase.y - 0.5F * phase.x,
                                      -0.866F * phase.y - 0.5F * phase.x})};
  }

  [[nodiscard]] BIOTOPE_HD Order in_space(Vec3 at, float shell) const {
    Vec2 squares(0);
    Vec3 four(0);
    Vec3 six(0);
    float arms = 0;
    for_each_arm(at, shell, [&](Vec3 way, float /*length*/) {
      // The addition theorem gives q^2 with no spherical harmonics.
      for_each_arm(at, shell, [&](Vec3 other, float /*length*/) {
        squares += legendre(glm::dot(way, other));
      });
      const Vec2 x = legendre(way.x);
      const Vec2 y = legendre(0.7071F * (way.x + way.y));
      const Vec2 z = legendre(0.5774F * (way.x + way.y + way.z));
      four += Vec3(x.x, y.x, z.x);
      six += Vec3(x.y, y.y, z.y);
      ++arms;
    });
    // As shares of what the simple and the face-centred cubic lattice have.
    const Vec2 q = glm::sqrt(glm::max(squares, 0.0F)) / max(arms, 6.0F) / Vec2(0.764F, 0.575F);
    const float degree = max(q.x, q.y);
    return {degree * degree, hue_of((q.x > q.y ? 2.5F * four : 4.0F * six) / max(arms, 1.0F))};
  }
};

class LocalOrder {
 public:
  LocalOrder(Device& device, const State& state)
      : reach_(static_cast<float>(
            1.5 * std::pow(state.box.volume() / state.count, 1.0 / state.box.dimensions))),
        hash_(device, state.count,
              {HashGrid::over(extents_of(state.box, reach_ / 2, reach_), state.count)}),
        colours_(device, state.count) {}

  template <class Backend>
  const Colour* colours(Backend& backend, const State& state, bool by_orientation) {
    hash_.build(backend, state.count, LocateWrapped{state});
    backend.for_each("paint", state.count,
                     ColourByOrder{state, hash_.view(), reach_, by_orientation, colours_.data()});
    return colours_.data();
  }

 private:
  float reach_;
  SpatialHash hash_;
  Buffer<Colour> colours_;
};

}  // namespace biotope::particles
