#pragma once

#include "sim/particles/chemistry.hpp"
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
        table_(
            backend, checked(start.table("particles"), settings_),
            static_cast<Index>(
                checked_capacity(settings_, static_cast<double>(backend.free_bytes())).capacity)),
        elements_(backend, settings_.elements()),
        totals_(backend),
        stepper_(backend, table_, state_, settings_, Schedule::from(start.table("lists"))) {
    bind_columns(start.table("particles").rows);
    if (settings_.bond_slots() > 0) {
      chemistry_.emplace(backend, table_, state_, settings_,
                         Ledger::from(start.table("reactions")));
    }
    stepper_.resume(step(), take_census());
    watch_precision();
  }

  Metrics measure() override {
    const Ledger ledger = chemistry_ ? chemistry_->ledger() : Ledger{};
    Metrics metrics = list_metrics(state_, totals_(backend_, state_.count, KineticsOf{state_}),
                                   measure_potential(), ledger.released);
    if (chemistry_) add_chemistry_metrics(settings_, chemistry_->take_census(), ledger, metrics);
    return metrics;
  }

  Display display() override { return picture_.display(settings_); }
  std::vector<Rows> shown_tables() override { return {{&table_, state_.count}}; }

  void draw(Canvas& canvas) override {
    if (canvas.colouring() == "molecule") chemistry_->take_census();
    picture_.draw(canvas, table_, settings_, census_);
  }

  Inspection inspect(const Table& /*table*/, Index row) override {
    return chemistry_ ? chemistry_->inspect(row) : Inspection{};
  }

  void edit(const Edit& edit, Index row) override {
    if (edit.whole) chemistry_->take_census();
    Editor<Backend> editor(backend_, table_, state_, settings_, census_);
    if (editor.apply(edit, row, scene().seed, step())) restart();
  }

 private:
  void take_steps(uint64_t steps) override {
    const uint64_t every =
        chemistry_ && settings_.most_charge_moved() ? settings_.reaction_every : 0;
    for (uint64_t now = step(), end = now + steps; now < end;) {
      const uint64_t stop = every > 0 ? std::min(end, round_up(now + 1, every)) : end;
      stepper_.advance(stop - now, scene().seed);
      now = stop;
      if (every == 0 || now % every != 0) continue;
      chemistry_->react([&] { return measure_potential().energy; }, [&] { stepper_.refresh(); });
    }
    watch_precision();
  }

  std::deque<TableData> save() override {
    std::deque<TableData> tables;
    if (chemistry_) chemistry_->take_census();
    tables.push_back(table_.download(0, state_.count));
    tables.push_back(stepper_.schedule().table());
    if (chemistry_) {
      tables.push_back(chemistry_->ledger().table());
      tables.push_back(commonest_formulas(tables.front()));
    }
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

  PairTotals measure_potential() {
    PairTotals totals = stepper_.measure_pairs();
    if (chemistry_) totals.energy += chemistry_->bonded_energy();
    return totals;
  }

  void bind_columns(Index count) {
    const auto dimensions = static_cast<uint32_t>(settings_.box.dimensions);
    state_ = State{.box = settings_.box,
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
                   .root = table_.add_working<float>("root").data,
                   .elements = elements_.data()};
    state_.extent = settings_.contacts ? table_.add_working<float>("extent").data : state_.diameter;
    if (settings_.contacts) state_.kind = table_.add_working<float>("kind").data;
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
    if (chemistry_) chemistry_->find_partners();
    backend_.for_each("prepare", state_.count, Prepare{state_});
    Census census{{settings_.law}, settings_.contacts};
    const auto spread_of = [&](uint32_t level) {
      return totals_(backend_, state_.count, SpreadOfLevel{state_, census.levels, level});
    };
    census.all = spread_of(SpreadOfLevel::kAll);
    if (state_.count > 0) census.levels.shortest = census.all.least_reach;
    for (uint32_t level = 0; level <= census.levels.level_of(census.all.most); ++level) {
      census.of_level[level] = spread_of(level);
    }
    if (const auto moved = settings_.most_charge_moved()) {
      census.allow_for_charge(totals_(backend_, state_.count, FormalChargeOf{state_}).size +
                              *moved);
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
  Buffer<Element> elements_;
  State state_;
  Census census_;
  Totals totals_;
  Stepper<Backend> stepper_;
  Picture<Backend> picture_{backend_, state_};
  std::optional<Chemistry<Backend>> chemistry_;
  bool warned_ = false;
};

template <class Backend>
std::unique_ptr<World> Kind::build(Backend& backend, const Snapshot& start) {
  return std::make_unique<Particles<Backend>>(backend, start);
}

}  // namespace biotope::particles
