#pragma once

#include "sim/particles/editor.hpp"
#include "sim/particles/kind.hpp"
#include "sim/particles/picture.hpp"
#include "sim/particles/stepper.hpp"

namespace biotope::particles {

template <class Backend>
class Particles final : public World {
 public:
  Particles(Backend& backend, const Snapshot& start)
      : World(backend, start),
        backend_(backend),
        settings_(read_settings<Settings>(start.scene)),
        table_(backend, checked(start.table("particles"), settings_),
               static_cast<Index>(checked_capacity(settings_).capacity)),
        totals_(backend),
        stepper_(backend, table_, state_, settings_, Schedule::from(start.table("lists"))) {
    bind_columns(start.table("particles").rows);
    stepper_.resume(step(), take_census());
    watch_precision();
  }

  Metrics measure() override {
    return list_metrics(state_, totals_(backend_, state_.count, KineticsOf{state_}),
                        stepper_.measure_pairs());
  }

  Display display() override { return picture_.display(settings_); }
  std::vector<Rows> shown_tables() override { return {{&table_, state_.count}}; }
  void draw(Canvas& canvas) override { picture_.draw(canvas, table_, settings_, census_); }

  void edit(const Edit& edit, Index row) override {
    Editor<Backend> editor(backend_, table_, state_, settings_, census_);
    if (editor.apply(edit, row, scene().seed, step())) restart();
  }

 private:
  void take_steps(uint64_t steps) override {
    stepper_.advance(steps, scene().seed);
    watch_precision();
  }

  std::deque<TableData> save() override {
    std::deque<TableData> tables;
    tables.push_back(table_.download(0, state_.count));
    tables.push_back(stepper_.schedule().table());
    return tables;
  }

  void reread_scene() override {
    const Settings before = std::exchange(settings_, read_settings<Settings>(scene()));
    if (settings_.integrator != before.integrator) bind_integrator();
    if (settings_.law != before.law) restart();
  }

  /// After the law or the particles themselves have changed.
  void restart() {
    stepper_.restart(step(), take_census());
    picture_.forget_grids();
  }

  void bind_columns(Index count) {
    const auto dimensions = static_cast<uint32_t>(settings_.box.dimensions);
    state_ = {.box = settings_.box,
              .count = count,
              .position = table_.planes<float>("position", dimensions),
              .velocity = table_.planes<float>("velocity", dimensions),
              .force = table_.planes<float>("force", dimensions),
              .anchor = table_.planes<float>("anchor", dimensions),
              .id = table_.column<uint32_t>("id"),
              .species = table_.column<uint32_t>("species"),
              .charge = table_.column<float>("charge"),
              .mass = table_.column<float>("mass"),
              .diameter = table_.column<float>("diameter"),
              .root = table_.add_working<float>("root").data};
    bind_integrator();
  }

  /// RK4's columns are added only once it is used.
  void bind_integrator() {
    const auto dimensions = static_cast<uint32_t>(settings_.box.dimensions);
    const bool rk4 = settings_.integrator == Integrator::kRk4;
    if (rk4 && state_.second.data == nullptr) {
      state_.second = table_.add_working<float>("second", dimensions);
      table_.add_working<float>("probe", dimensions);
    }
    state_.probe = table_.planes<float>(rk4 ? "probe" : "position", dimensions);
    backend_.for_each("prepare", state_.count, Prepare{state_});
  }

  const Census& take_census() {
    backend_.for_each("prepare", state_.count, Prepare{state_});
    Census census{{settings_.law}};
    const auto spread_of = [&](uint32_t level) {
      return totals_(backend_, state_.count, SpreadOfLevel{state_, census.levels, level});
    };
    census.all = spread_of(SpreadOfLevel::kAll);
    if (state_.count > 0) census.levels.shortest = census.all.least_reach;
    for (uint32_t level = 0; level <= census.levels.level_of(census.all.most); ++level) {
      census.of_level[level] = spread_of(level);
    }
    check_box(state_.box, census);
    return census_ = census;
  }

  void watch_precision() {
    if (warned_) return;
    const auto warning = precision_warning(stepper_.motion(), census_);
    if (warning) notify(*warning);
    warned_ = warning.has_value();
  }

  Backend& backend_;
  Settings settings_;
  Table table_;
  State state_;
  Census census_;
  Totals totals_;
  Stepper<Backend> stepper_;
  Picture<Backend> picture_{backend_, state_};
  bool warned_ = false;
};

template <class Backend>
std::unique_ptr<World> Kind::build(Backend& backend, const Snapshot& start) {
  return std::make_unique<Particles<Backend>>(backend, start);
}

}  // namespace biotope::particles
