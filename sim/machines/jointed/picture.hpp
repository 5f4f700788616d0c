// The race to the front, above a gallery with the best machine of each body plan.
#pragma once

#include "sim/engine/atomics.hpp"
#include "sim/machines/jointed/trials.hpp"
#include "sim/machines/settings.hpp"
#include "sim/view/display.hpp"
#include "sim/view/paint.hpp"

namespace biotope::machines::jointed {

inline constexpr uint32_t kSegmentColour = 0x56B4E9;
inline constexpr uint32_t kWheelColour = 0xE69F00;
inline constexpr uint32_t kTorsoColour = 0xEEF2F5;

/// A window onto the course, which follows one machine.
struct Window {
  static constexpr float kBelow = 0.9F;  ///< In metres, from the start's level.
  static constexpr float kAbove = 2.9F;

  Index row = kNoIndex;  ///< None for a window that is not shown.
  Vec2 origin{};         ///< On the page.
  float scale = 0;
  float half_width = 0;  ///< In metres.
  float focus = 0;

  [[nodiscard]] BIOTOPE_HD Vec3 on_page(Pair<float> point) const {
    return {origin + scale * Vec2(point.x - focus, point.y), 0};
  }
};

/// Windows are numbered by body plan, and then comes the race. The gallery is as wide as the race.
struct Page {
  static constexpr Index kRace = kBodyPlans;
  static constexpr float kHalfWidth = 9;
  static constexpr float kPitch = 2 * kHalfWidth / kSegmentCounts;
  static constexpr float kGalleryScale = 0.36F;
  static constexpr float kRowPitch = (Window::kBelow + Window::kAbove) * kGalleryScale + 0.08F;
  static constexpr float kBottom =
      -Window::kBelow - (kWheelCounts + 1) * kRowPitch;  ///< Past the legend.

  Trials trials;
  Course course;
  const Index* order;
  const Index* exhibits;  ///< By body plan: see `ChooseExhibit`.
  bool has_race;
  bool has_gallery;

  [[nodiscard]] BIOTOPE_HD Window window(Index which) const {
    if (which == kRace) {
      if (!has_race) return {};
      return {order[0], {0, 0}, 1, kHalfWidth, trials.position.x[0][order[0]] - kHalfWidth / 2};
    }
    if (!has_gallery || exhibits[which] == kNoIndex) return {};
    const Index row = exhibits[which] == 0 ? which : exhibits[which] - 1;
    const Index wheels = which / kSegmentCounts;
    const Vec2 origin(
        (static_cast<float>(which % kSegmentCounts) + 0.5F) * kPitch - kHalfWidth,
        Window::kBelow * (kGalleryScale - 1) - static_cast<float>(wheels + 1) * kRowPitch);
    return {row, origin, kGalleryScale, (kPitch / 2 - 0.04F) / kGalleryScale,
            trials.position.x[0][row]};
  }
};

/// A plan's elite, as 0. Until it has one, the first machine of that plan, as one more than its
/// row.
struct ChooseExhibit {
  Genomes genomes;
  Index* exhibits;

  BIOTOPE_HD void operator()(Index row) const {
    const Index plan = genomes.plan(row);
    atomic_min(exhibits + plan, row == plan ? 0 : row + 1);
  }
};

/// For each window, its sky and then its blocks.
struct DrawScenery {
  static constexpr Index kEach = 12;

  Page page;

  BIOTOPE_HD Box operator()(Index i) const {
    const Window window = page.window(i / kEach);
    if (window.row == kNoIndex) return {};
    Pair<float> low{window.focus - window.half_width, -Window::kBelow};
    Pair<float> high{window.focus + window.half_width, Window::kAbove};
    Colour colour = rgb(0x16222E);
    if (i % kEach > 0) {
      const float block = floorf(low.x / Course::kLength) + static_cast<float>(i % kEach - 1);
      low.x = max(low.x, block * Course::kLength + page.course.gap(block));
      high = Pair<float>{min(high.x, (block + 1) * Course::kLength), page.course.top(block)};
      colour = rgb(rintf(block / 2) * 2 == block ? 0x4A5A48 : 0x55664F);
    }
    if (high.x <= low.x) return {};
    return {.centre = window.on_page((low + high) * 0.5F),
            .half_size = (window.on_page(high) - window.on_page(low)) / 2.0F,
            .colour = colour};
  }
};

/// A part of the machine in a window or, for ghosts, of the runners-up in the race.
struct PartOnPage {
  Vec3 centre{};
  Vec3 along{};  ///< To its front end, or to a wheel's rim.
  float radius = 0;
  bool is_wheel = false;
  Colour colour{};

  BIOTOPE_HD PartOnPage(const Page& page, Index i, bool ghost) {
    const Window window = page.window(ghost ? Page::kRace : i / kParts);
    if (window.row == kNoIndex) return;
    const Trials& trials = page.trials;
    const Index row = ghost ? page.order[i / kParts] : window.row;
    // The torso comes last, to lie over its limbs.
    const int part = kParts - 1 - static_cast<int>(i % kParts);
    const Pair<float> torso = trials.position.at(0, row);
    if (ghost && fabsf(torso.x - window.focus) > window.half_width - 2) return;
    if (torso.y < -Window::kBelow / 2 || torso.y > Window::kAbove) return;
    is_wheel = !trials.genomes.is_segment(part, row);
    radius = trials.genomes.radius[part][row] * window.scale;
    centre = window.on_page(trials.position.at(part, row));
    const Pair<float> heading = trials.heading.at(part, row);
    along = Vec3(heading.x, heading.y, 0) *
            (is_wheel ? radius * 0.8F : trials.genomes.half_length[part][row] * window.scale);
    colour = rgb(part == 0  ? kTorsoColour
                 : is_wheel ? kWheelColour
                            : kSegmentColour,
                 ghost ? 28 : 255);
  }
};

/// A wheel, or a segment's rounded end. There are two for each part.
struct DrawDisc {
  Page page;
  bool ghost;

  BIOTOPE_HD Ball operator()(Index i) const {
    const PartOnPage part(page, i / 2, ghost);
    if (part.is_wheel) return {part.centre, i % 2 == 0 ? part.radius : 0, part.colour};
    return {part.centre + (i % 2 == 0 ? part.along : -part.along), ghost ? 0 : part.radius,
            part.colour};
  }
};

/// A segment, or a wheel's spoke.
struct DrawBar {
  Page page;
  bool ghost;

  BIOTOPE_HD Line operator()(Index i) const {
    const PartOnPage part(page, i, ghost);
    if (part.radius == 0 || (ghost && part.is_wheel)) return {};
    return {part.centre - part.along, part.centre + part.along,
            part.radius * (part.is_wheel ? 0.25F : 2), part.is_wheel ? rgb(0x5A3C00) : part.colour};
  }
};

inline Display describe(Show show) {
  const bool has_gallery = show == Show::kOverview || show == Show::kGrid;
  Display display;
  display.low = Vec3(-Page::kHalfWidth, has_gallery ? Page::kBottom : -Window::kBelow, 0);
  display.high = Vec3(Page::kHalfWidth, show == Show::kGrid ? -Window::kBelow : Window::kAbove, 0);
  display.colourings.emplace_back("parts");
  display.charts.push_back(
      {Chart::Kind::kLines, "Distance by generation", {"best_distance", "mean_distance"}});
  display.charts.push_back({Chart::Kind::kStacked, "Parts", {"mean_wheels", "mean_segments"}});
  display.charts.push_back(
      {Chart::Kind::kHistograms, "Distance so far", {"distance"}, {}, "trials"});
  return display;
}

template <class Backend>
void draw(Backend& backend, Canvas& canvas, const Page& page, Index ghosts) {
  constexpr Index kWindows = Page::kRace + 1;
  paint(backend, canvas, Batch{{nullptr, kWindows * DrawScenery::kEach}}, DrawScenery{page});
  for (const bool ghost : {true, false}) {
    const Index parts = (ghost ? ghosts : kWindows) * kParts;
    const Material material = ghost ? Material::kTranslucent : Material::kSolid;
    paint(backend, canvas, Batch{{nullptr, 2 * parts}, material}, DrawDisc{page, ghost});
    paint(backend, canvas, Batch{{nullptr, parts}, material}, DrawBar{page, ghost});
  }
}

}  // namespace biotope::machines::jointed
