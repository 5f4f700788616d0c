// A sixth world, as small as one can be: walkers that each step left or right at random.
// docs/architecture.md walks through it.
#pragma once

#include "sim/engine/random.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/step_counter.hpp"
#include "sim/engine/table_checks.hpp"
#include "sim/view/paint.hpp"

namespace biotope::walkers {

inline constexpr RandomStream kStepStream{1};

struct Settings {
  Index count = 0;
  float bias = 0;

  static Settings declare(Parameters& parameters) {
    Settings settings;
    parameters.bind(settings.count, "count", 1000, "Walkers", {.min = 1, .max = 1e8});
    parameters.bind(settings.bias, "bias", 0.5, "The chance of a step to the right",
                    {.min = 0, .max = 1, .live = true});
    return settings;
  }
};

inline Snapshot set_up(const Scene& scene, SetUp& context) {
  const Index count = read_settings<Settings>(scene).count;
  context.require_room(2.0 * sizeof(float) * count, std::to_string(count) + " walkers");
  Snapshot start{scene};
  start.add("walkers", count).add<float>("x");
  return start;
}

inline constexpr WorldType kWorldType{"walkers", "Random walks along a line",
                                      declare_settings<Settings>, set_up};

struct Walk {
  float* x;
  float bias;
  uint64_t seed;
  const uint64_t* step;

  BIOTOPE_HD void operator()(Index i) const {
    x[i] += Random(seed, *step, i, kStepStream).uniform() < bias ? 1.0F : -1.0F;
  }
};

struct Moments {
  const float* x;

  BIOTOPE_HD Sums<double, 2> operator()(Index i) const { return {{x[i], double{x[i]} * x[i]}}; }
};

struct DrawWalker {
  const float* x;
  float spacing;

  BIOTOPE_HD Ball operator()(Index i) const {
    return {
        .centre = {x[i], spacing * static_cast<float>(i), 0}, .radius = 0.5F, .colour = palette(i)};
  }
};

template <class Backend>
class Walkers final : public World {
 public:
  Walkers(Backend& backend, const Snapshot& start)
      : World(backend, start),
        backend_(backend),
        settings_(read_settings<Settings>(start.scene)),
        table_(backend, checked_table(start, "walkers", settings_.count)),
        x_(table_.column<float>("x")),
        step_(backend, step()),
        totals_(backend) {}

  Metrics measure() override {
    const auto sums = totals_(backend_, settings_.count, Moments{x_});
    return {{"mean", sums.of[0] / settings_.count}, {"msd", sums.of[1] / settings_.count}};
  }

  Display display() override { return {.low = {-100, 0, 0}, .high = {100, 100, 0}}; }
  std::vector<Rows> shown_tables() override { return {{&table_, settings_.count}}; }

  void draw(Canvas& canvas) override {
    paint(backend_, canvas, Batch{shown_tables()[0]},
          DrawWalker{x_, 100 / static_cast<float>(settings_.count)});
  }

 private:
  void take_steps(uint64_t steps) override {
    step_.replay(steps, [this] { take_step(); });
  }
  std::deque<TableData> save() override { return {table_.download()}; }
  void reread_scene() override { settings_ = read_settings<Settings>(scene()); }

  void take_step() {
    backend_.for_each("walk", settings_.count,
                      Walk{x_, settings_.bias, scene().seed, step_.data()});
    step_.tick(backend_);
  }

  Backend& backend_;
  Settings settings_;
  Table table_;
  float* x_;
  StepCounter step_;
  Totals totals_;
};

}  // namespace biotope::walkers
