// The rules that draw trials: all of them as ghosts on the platform, and the best in close-ups.
#pragma once

#include "sim/core/paint.hpp"
#include "sim/machines/trials.hpp"

namespace biotope::machines {

inline constexpr uint32_t kFoodColour = 0x6BF08A;
inline constexpr uint32_t kSeeingColour = 0xFFD94A;  ///< Of a cone that has food in it.

BIOTOPE_HD Vec3 on_page(const Pair<float>& point) { return {point.x, point.y, 0}; }

/// Where windows onto the course lie on the page. Window k shows the trial of rank k.
struct Windows {
  Index count = 0;
  Index columns = 1;
  Pair<float> first{};  ///< Where the middle of the ground is, in the top left one.
  Pair<float> pitch{};
  float half_width = 0;
  float below = 0;  ///< From the middle of the ground to the window's lower and upper sides.
  float above = 0;
  bool follow = false;  ///< Whether each keeps its machine in the middle.
};

/// Trials, and where they are drawn.
struct Cast {
  Trials trials;
  Course course;
  Windows windows;
  const Index* order;  ///< The row at each rank, or null to put every row in the first window.
  bool blind;
  uint8_t ghost_opacity = 0;
  Index ghost_stride = 1;

  [[nodiscard]] BIOTOPE_HD Index row(Index slot) const {
    return order == nullptr ? slot * ghost_stride : order[slot];
  }

  /// The point of the course that a window looks at.
  [[nodiscard]] BIOTOPE_HD Pair<float> focus(Index slot) const {
    if (!windows.follow) return {0, 0};
    const Pair<float> machine = Trials::pair<float>(trials.position, row(slot));
    const float ground = course.height(within(machine.x, course.edge));
    // It follows a fall, and gains on it until the machine is in the middle of the window.
    const float fall = greater(ground - machine.y, 0.0F);
    return {machine.x, ground - fall - lesser(fall, (windows.above - windows.below) / 2)};
  }

  /// From the course to the page.
  [[nodiscard]] BIOTOPE_HD Pair<float> shift(Index slot) const {
    const Index window = order == nullptr ? 0 : slot;
    const Index line = window / windows.columns;
    const Pair<float> place{static_cast<float>(window % windows.columns) * windows.pitch.x,
                            static_cast<float>(line) * windows.pitch.y};
    return windows.first + place - focus(slot);
  }

  /// Whether it has fallen, or flown, out of its window.
  [[nodiscard]] BIOTOPE_HD bool hidden(Index slot) const {
    const Pair<float> away = Trials::pair<float>(trials.position, row(slot)) - focus(slot);
    return away.y < kHalfLength / 2 - windows.below || fabsf(away.x) > windows.half_width;
  }

  [[nodiscard]] BIOTOPE_HD bool sees(Index slot, int node) const {
    const Index at = row(slot);
    return !blind && sense(trials.genomes, at, node, mass_of<float>(trials.genomes, at),
                           trials.food_seen_from<float>(at, course)) > 0;
  }

  /// A mist of ghosts is dim, so that even where it is thick the leader stands out.
  [[nodiscard]] BIOTOPE_HD Colour shade(Colour colour) const {
    if (order != nullptr) return colour;
    Colour ghost = mix(colour, rgb(0x1B2740), ghost_opacity < 8 ? 0.65F : 0.2F);
    ghost.opacity = ghost_opacity;
    return ghost;
  }

  [[nodiscard]] BIOTOPE_HD float angle(Index slot) const {
    return atan2f(trials.heading[1][row(slot)], trials.heading[0][row(slot)]);
  }

  [[nodiscard]] BIOTOPE_HD Pair<float> node_on_page(Index slot, int node) const {
    const Index at = row(slot);
    const Pair<float> arm = mass_of<float>(trials.genomes, at).arm(node);
    return Trials::pair<float>(trials.position, at) + shift(slot) +
           arm.turned(Trials::pair<float>(trials.heading, at));
  }
};

struct DrawChassis {
  Cast cast;

  BIOTOPE_HD Box operator()(Index slot) const {
    if (cast.hidden(slot)) return {};
    return {.centre = on_page(cast.node_on_page(slot, kNodes / 2)),
            .half_size = {kHalfLength, kHalfHeight, 0},
            .heading = cast.angle(slot),
            .colour = cast.shade(colour_of_id(cast.trials.lineage[cast.row(slot)]))};
  }
};

/// One for each row, so that it can be clicked and coloured by a column.
struct DrawChassisByRow {
  DrawChassis draw;

  BIOTOPE_HD Box operator()(Index row) const {
    for (Index slot = 0; slot < draw.cast.windows.count; ++slot) {
      if (draw.cast.row(slot) == row) return draw(slot);
    }
    return {};
  }
};

/// Discs inside each other, one for each node of each slot.
struct DrawParts {
  enum class Ring : uint8_t { kTyre, kRim, kHub };

  Cast cast;
  Ring ring;

  BIOTOPE_HD Ball operator()(Index i) const {
    const Index slot = i / kNodes;
    const auto node = static_cast<int>(i % kNodes);
    const Part part = cast.trials.genomes.part(node, cast.row(slot));
    if (part == Part::kEmpty || cast.hidden(slot)) return {};
    const Vec3 centre = on_page(cast.node_on_page(slot, node));
    const float radius = cast.trials.genomes.radius[node][cast.row(slot)];
    if (ring == Ring::kHub) {
      return part == Part::kSensor
                 ? Ball{centre, 0.09F, rgb(cast.sees(slot, node) ? 0xFFF3B0 : 0x39465C)}
                 : Ball{centre, 0.06F, rgb(0xE8EDF2)};
    }
    if (part == Part::kSensor) return {};
    return ring == Ring::kTyre ? Ball{centre, radius, cast.shade(rgb(0xB9C4D0))}
                               : Ball{centre, radius - 0.055F, rgb(0x232A36)};
  }
};

struct DrawSpokes {
  static constexpr Index kSpokes = 3;

  Cast cast;

  BIOTOPE_HD Line operator()(Index i) const {
    const Index slot = i / kSpokes / kNodes;
    const auto node = static_cast<int>(i / kSpokes % kNodes);
    const float radius = cast.trials.genomes.radius[node][cast.row(slot)];
    if (radius == 0 || cast.hidden(slot)) return {};
    const float turn =
        cast.trials.wheel_turn[node][cast.row(slot)] + static_cast<float>(i % kSpokes) / kSpokes;
    const Pair<float> hub = cast.node_on_page(slot, node);
    const Pair<float> rim = hub + Pair<float>{cosine(turn), sine(turn)} * (radius - 0.04F);
    // One spoke stands out, so that a fast wheel does not seem to turn backward.
    return {on_page(hub), on_page(rim), 0.045F, rgb(i % kSpokes == 0 ? 0xFF8A3C : 0x8793A3)};
  }
};

struct DrawCones {
  Cast cast;

  BIOTOPE_HD Wedge operator()(Index i) const {
    const Index slot = i / kNodes;
    const Index row = cast.row(slot);
    const auto node = static_cast<int>(i % kNodes);
    const Genomes& genomes = cast.trials.genomes;
    if (genomes.part(node, row) != Part::kSensor || cast.hidden(slot)) return {};
    constexpr float kRadians = kPi / 180;
    const Pair<float> eye = cast.node_on_page(slot, node);
    // A sensor sees any distance. Its cone is drawn only as far as the window's sides.
    const float height = eye.y - cast.shift(slot).y - cast.focus(slot).y;
    const float room = lesser(cast.windows.below + height, cast.windows.above - height);
    return {.centre = on_page(eye),
            .radius = clamped(room, 0.4F, 1.5F),
            .heading = cast.angle(slot) + genomes.direction[node][row] * kRadians,
            .spread = genomes.cone[node][row] * kRadians,
            .colour = cast.sees(slot, node) ? rgb(kSeeingColour, 120) : rgb(0x8FA6C4, 18)};
  }
};

/// The food that each window's machine is after.
struct DrawFood {
  Cast cast;

  BIOTOPE_HD Ball operator()(Index slot) const {
    const Pair<float> food = cast.course.food_after(cast.trials.meals[cast.row(slot)]);
    const Pair<float> away = food - cast.focus(slot);
    constexpr float kRadius = 0.2F;
    if (fabsf(away.x) > cast.windows.half_width - kRadius || away.y > cast.windows.above) return {};
    return {on_page(food + cast.shift(slot)), kRadius, rgb(kFoodColour)};
  }
};

/// A dot for each meal, along the top of a window.
struct DrawMeals {
  static constexpr Index kMost = 32;

  Cast cast;

  BIOTOPE_HD Ball operator()(Index i) const {
    const Index slot = i / kMost;
    const auto meal = static_cast<float>(i % kMost);
    if (meal >= cast.trials.meals[cast.row(slot)]) return {};
    const Pair<float> place{0.25F + 0.18F * meal - cast.windows.half_width,
                            cast.windows.above - 0.22F};
    return {on_page(cast.focus(slot) + cast.shift(slot) + place), 0.06F, rgb(kFoodColour)};
  }
};

struct DrawBackdrop {
  Cast cast;

  BIOTOPE_HD Box operator()(Index slot) const {
    const Windows& windows = cast.windows;
    const Pair<float> middle{0, (windows.above - windows.below) / 2};
    return {.centre = on_page(cast.focus(slot) + cast.shift(slot) + middle),
            .half_size = {windows.half_width, (windows.above + windows.below) / 2, 0},
            .colour = rgb(0x151B27)};
  }
};

/// The ground in upright strips that are fixed to the course, so that it is seen to pass by.
struct Strips {
  static constexpr float kPerMetre = 20;

  struct Strip {
    Pair<float> left{};  ///< On the page: the two ends of its top, and its bottom.
    Pair<float> right{};
    float bottom = 0;
    bool odd_metre = false;
  };

  Cast cast;

  [[nodiscard]] BIOTOPE_HD Index per_window() const {
    return static_cast<Index>(2 * cast.windows.half_width * kPerMetre) + 2;
  }

  /// With `overlap` to the right, which hides the seam. It has no width if it is out of sight.
  [[nodiscard]] BIOTOPE_HD Strip at(Index i, float overlap) const {
    const Index slot = i / per_window();
    const Pair<float> focus = cast.focus(slot);
    const float from = greater(focus.x - cast.windows.half_width, -cast.course.edge);
    const float to = lesser(focus.x + cast.windows.half_width, cast.course.edge);
    const float strip = floorf(from * kPerMetre) + static_cast<float>(i % per_window());
    const float left = greater(strip / kPerMetre, from);
    const float right = lesser((strip + 1 + overlap) / kPerMetre, to);
    if (left >= right) return {};
    const float low = focus.y - cast.windows.below;
    const float high = focus.y + cast.windows.above;
    const Pair<float> shift = cast.shift(slot);
    return {shift + Pair<float>{left, clamped(cast.course.height(left), low, high)},
            shift + Pair<float>{right, clamped(cast.course.height(right), low, high)},
            shift.y + low, (static_cast<int>(floorf((strip + 0.5F) / kPerMetre)) & 1) != 0};
  }
};

struct DrawRock {
  Strips strips;

  BIOTOPE_HD Box operator()(Index i) const {
    const Strips::Strip strip = strips.at(i, 1);
    const float top = lesser(strip.left.y, strip.right.y);
    return {.centre = {(strip.left.x + strip.right.x) / 2, (top + strip.bottom) / 2, 0},
            .half_size = {(strip.right.x - strip.left.x) / 2, (top - strip.bottom) / 2, 0},
            .colour = rgb(0x2C3648)};
  }
};

struct DrawSurface {
  Strips strips;

  BIOTOPE_HD Line operator()(Index i) const {
    constexpr float kDepth = 0.08F;
    const Strips::Strip strip = strips.at(i, 0.3F);
    if (lesser(strip.left.y, strip.right.y) < strip.bottom + kDepth) return {};
    const Pair<float> down{0, -kDepth / 2};
    return {on_page(strip.left + down), on_page(strip.right + down), kDepth,
            rgb(strip.odd_metre ? 0x7F93AE : 0x4F6079)};
  }
};

/// The more there are, the fainter each is. Thousands make a mist, so a few are drawn again.
template <class Backend>
void paint_ghosts(Backend& backend, Canvas& canvas, Cast cast, const Rows& all) {
  constexpr Index kFew = 32;
  const auto paint_these = [&](const Rows& rows) {
    const float opacity = 1000 / static_cast<float>(rows.count);
    cast.order = nullptr;
    cast.ghost_opacity = static_cast<uint8_t>(clamped(opacity, 1.0F, 40.0F));
    cast.ghost_stride = all.count / rows.count;
    paint(backend, canvas, Batch{{nullptr, rows.count * kNodes}, Finish::kTranslucent},
          DrawParts{cast, DrawParts::Ring::kTyre});
    paint(backend, canvas, Batch{rows, Finish::kTranslucent}, DrawChassis{cast});
  };
  paint_these(all);
  if (all.count > 4 * kFew) paint_these({nullptr, kFew});
}

/// From back to front.
template <class Backend>
void paint_windows(Backend& backend, Canvas& canvas, const Cast& cast, const Rows& rows) {
  using Ring = DrawParts::Ring;
  const Rows windows{nullptr, cast.windows.count};
  const Rows nodes{nullptr, windows.count * kNodes};
  const Strips strips{cast};
  const Rows ground{nullptr, windows.count * strips.per_window()};
  paint(backend, canvas, Batch{windows}, DrawBackdrop{cast});
  if (!cast.windows.follow && rows.count > 1) paint_ghosts(backend, canvas, cast, rows);
  paint(backend, canvas, Batch{nodes, Finish::kTranslucent}, DrawCones{cast});
  paint(backend, canvas, Batch{ground}, DrawRock{strips});
  paint(backend, canvas, Batch{ground}, DrawSurface{strips});
  paint(backend, canvas, Batch{{nullptr, windows.count * DrawMeals::kMost}}, DrawMeals{cast});
  paint(backend, canvas, Batch{rows}, DrawChassisByRow{{cast}});
  paint(backend, canvas, Batch{nodes}, DrawParts{cast, Ring::kTyre});
  paint(backend, canvas, Batch{nodes}, DrawParts{cast, Ring::kRim});
  paint(backend, canvas, Batch{{nullptr, nodes.count * DrawSpokes::kSpokes}}, DrawSpokes{cast});
  paint(backend, canvas, Batch{nodes}, DrawParts{cast, Ring::kHub});
  paint(backend, canvas, Batch{windows, Finish::kGlowing}, DrawFood{cast});
}

}  // namespace biotope::machines
