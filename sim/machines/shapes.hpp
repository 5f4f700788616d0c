// The rules that draw trials: all of them as ghosts on the platform, and the best in close-ups.
#pragma once

#include "sim/machines/trials.hpp"
#include "sim/view/paint.hpp"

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
struct TrialView {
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
    const float fall = max(ground - machine.y, 0.0F);
    return {machine.x, ground - fall - min(fall, (windows.above - windows.below) / 2)};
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

  /// The other trials are drawn dim, so that the leader stands out even where many overlap.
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
  TrialView view;

  BIOTOPE_HD Box operator()(Index slot) const {
    if (view.hidden(slot)) return {};
    return {.centre = on_page(view.node_on_page(slot, kNodes / 2)),
            .half_size = {kHalfLength, kHalfHeight, 0},
            .heading = view.angle(slot),
            .colour = view.shade(colour_of_id(view.trials.lineage[view.row(slot)]))};
  }
};

/// One for each row, so that it can be clicked and coloured by a column.
struct DrawChassisByRow {
  DrawChassis draw;

  BIOTOPE_HD Box operator()(Index row) const {
    for (Index slot = 0; slot < draw.view.windows.count; ++slot) {
      if (draw.view.row(slot) == row) return draw(slot);
    }
    return {};
  }
};

/// Discs inside each other, one for each node of each slot.
struct DrawParts {
  enum class Ring : uint8_t { kTyre, kRim, kHub };

  TrialView view;
  Ring ring;

  BIOTOPE_HD Ball operator()(Index i) const {
    const Index slot = i / kNodes;
    const auto node = static_cast<int>(i % kNodes);
    const Part part = view.trials.genomes.part(node, view.row(slot));
    if (part == Part::kEmpty || view.hidden(slot)) return {};
    const Vec3 centre = on_page(view.node_on_page(slot, node));
    const float radius = view.trials.genomes.radius[node][view.row(slot)];
    if (ring == Ring::kHub) {
      return part == Part::kSensor
                 ? Ball{centre, 0.09F, rgb(view.sees(slot, node) ? 0xFFF3B0 : 0x39465C)}
                 : Ball{centre, 0.06F, rgb(0xE8EDF2)};
    }
    if (part == Part::kSensor) return {};
    return ring == Ring::kTyre ? Ball{centre, radius, view.shade(rgb(0xB9C4D0))}
                               : Ball{centre, radius - 0.055F, rgb(0x232A36)};
  }
};

struct DrawSpokes {
  static constexpr Index kSpokes = 3;

  TrialView view;

  BIOTOPE_HD Line operator()(Index i) const {
    const Index slot = i / kSpokes / kNodes;
    const auto node = static_cast<int>(i / kSpokes % kNodes);
    const float radius = view.trials.genomes.radius[node][view.row(slot)];
    if (radius == 0 || view.hidden(slot)) return {};
    const float turn =
        view.trials.wheel_turn[node][view.row(slot)] + static_cast<float>(i % kSpokes) / kSpokes;
    const Pair<float> hub = view.node_on_page(slot, node);
    const Pair<float> rim = hub + Pair<float>{cosine(turn), sine(turn)} * (radius - 0.04F);
    // One spoke stands out, so that a fast wheel does not seem to turn backward.
    return {on_page(hub), on_page(rim), 0.045F, rgb(i % kSpokes == 0 ? 0xFF8A3C : 0x8793A3)};
  }
};

struct DrawCones {
  TrialView view;

  BIOTOPE_HD Wedge operator()(Index i) const {
    const Index slot = i / kNodes;
    const Index row = view.row(slot);
    const auto node = static_cast<int>(i % kNodes);
    const Genomes& genomes = view.trials.genomes;
    if (genomes.part(node, row) != Part::kSensor || view.hidden(slot)) return {};
    constexpr float kRadians = kPi / 180;
    const Pair<float> eye = view.node_on_page(slot, node);
    // A sensor sees any distance. Its cone is drawn only as far as the window's sides.
    const float height = eye.y - view.shift(slot).y - view.focus(slot).y;
    const float room = min(view.windows.below + height, view.windows.above - height);
    return {.centre = on_page(eye),
            .radius = clamped(room, 0.4F, 1.5F),
            .heading = view.angle(slot) + genomes.direction[node][row] * kRadians,
            .spread = genomes.cone[node][row] * kRadians,
            .colour = view.sees(slot, node) ? rgb(kSeeingColour, 120) : rgb(0x8FA6C4, 18)};
  }
};

/// The food that each window's machine is after.
struct DrawFood {
  TrialView view;

  BIOTOPE_HD Ball operator()(Index slot) const {
    const Pair<float> food = view.course.food_after(view.trials.meals[view.row(slot)]);
    const Pair<float> away = food - view.focus(slot);
    constexpr float kRadius = 0.2F;
    if (fabsf(away.x) > view.windows.half_width - kRadius || away.y > view.windows.above) return {};
    return {on_page(food + view.shift(slot)), kRadius, rgb(kFoodColour)};
  }
};

/// A dot for each meal, along the top of a window.
struct DrawMeals {
  static constexpr Index kMost = 32;

  TrialView view;

  BIOTOPE_HD Ball operator()(Index i) const {
    const Index slot = i / kMost;
    const auto meal = static_cast<float>(i % kMost);
    if (meal >= view.trials.meals[view.row(slot)]) return {};
    const Pair<float> place{0.25F + 0.18F * meal - view.windows.half_width,
                            view.windows.above - 0.22F};
    return {on_page(view.focus(slot) + view.shift(slot) + place), 0.06F, rgb(kFoodColour)};
  }
};

struct DrawBackdrop {
  TrialView view;

  BIOTOPE_HD Box operator()(Index slot) const {
    const Windows& windows = view.windows;
    const Pair<float> middle{0, (windows.above - windows.below) / 2};
    return {.centre = on_page(view.focus(slot) + view.shift(slot) + middle),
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

  TrialView view;

  [[nodiscard]] BIOTOPE_HD Index per_window() const {
    return static_cast<Index>(2 * view.windows.half_width * kPerMetre) + 2;
  }

  /// With `overlap` to the right, which hides the seam. It has no width if it is out of sight.
  [[nodiscard]] BIOTOPE_HD Strip at(Index i, float overlap) const {
    const Index slot = i / per_window();
    const Pair<float> focus = view.focus(slot);
    const float from = max(focus.x - view.windows.half_width, -view.course.edge);
    const float to = min(focus.x + view.windows.half_width, view.course.edge);
    const float strip = floorf(from * kPerMetre) + static_cast<float>(i % per_window());
    const float left = max(strip / kPerMetre, from);
    const float right = min((strip + 1 + overlap) / kPerMetre, to);
    if (left >= right) return {};
    const float low = focus.y - view.windows.below;
    const float high = focus.y + view.windows.above;
    const Pair<float> shift = view.shift(slot);
    return {shift + Pair<float>{left, clamped(view.course.height(left), low, high)},
            shift + Pair<float>{right, clamped(view.course.height(right), low, high)},
            shift.y + low, (static_cast<int>(floorf((strip + 0.5F) / kPerMetre)) & 1) != 0};
  }
};

struct DrawRock {
  Strips strips;

  BIOTOPE_HD Box operator()(Index i) const {
    const Strips::Strip strip = strips.at(i, 1);
    const float top = min(strip.left.y, strip.right.y);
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
    if (min(strip.left.y, strip.right.y) < strip.bottom + kDepth) return {};
    const Pair<float> down{0, -kDepth / 2};
    return {on_page(strip.left + down), on_page(strip.right + down), kDepth,
            rgb(strip.odd_metre ? 0x7F93AE : 0x4F6079)};
  }
};

/// The more there are, the fainter each is. Thousands make a mist, so a few are drawn again.
template <class Backend>
void paint_ghosts(Backend& backend, Canvas& canvas, TrialView view, const Rows& all) {
  constexpr Index kFew = 32;
  const auto paint_these = [&](const Rows& rows) {
    const float opacity = 1000 / static_cast<float>(rows.count);
    view.order = nullptr;
    view.ghost_opacity = static_cast<uint8_t>(clamped(opacity, 1.0F, 40.0F));
    view.ghost_stride = all.count / rows.count;
    paint(backend, canvas, Batch{{nullptr, rows.count * kNodes}, Material::kTranslucent},
          DrawParts{view, DrawParts::Ring::kTyre});
    paint(backend, canvas, Batch{rows, Material::kTranslucent}, DrawChassis{view});
  };
  paint_these(all);
  if (all.count > 4 * kFew) paint_these({nullptr, kFew});
}

/// From back to front.
template <class Backend>
void paint_windows(Backend& backend, Canvas& canvas, const TrialView& view, const Rows& rows) {
  using Ring = DrawParts::Ring;
  const Rows windows{nullptr, view.windows.count};
  const Rows nodes{nullptr, windows.count * kNodes};
  const Strips strips{view};
  const Rows ground{nullptr, windows.count * strips.per_window()};
  paint(backend, canvas, Batch{windows}, DrawBackdrop{view});
  if (!view.windows.follow && rows.count > 1) paint_ghosts(backend, canvas, view, rows);
  paint(backend, canvas, Batch{nodes, Material::kTranslucent}, DrawCones{view});
  paint(backend, canvas, Batch{ground}, DrawRock{strips});
  paint(backend, canvas, Batch{ground}, DrawSurface{strips});
  paint(backend, canvas, Batch{{nullptr, windows.count * DrawMeals::kMost}}, DrawMeals{view});
  paint(backend, canvas, Batch{rows}, DrawChassisByRow{{view}});
  paint(backend, canvas, Batch{nodes}, DrawParts{view, Ring::kTyre});
  paint(backend, canvas, Batch{nodes}, DrawParts{view, Ring::kRim});
  paint(backend, canvas, Batch{{nullptr, nodes.count * DrawSpokes::kSpokes}}, DrawSpokes{view});
  paint(backend, canvas, Batch{nodes}, DrawParts{view, Ring::kHub});
  paint(backend, canvas, Batch{windows, Material::kGlowing}, DrawFood{view});
}

}  // namespace biotope::machines
