#pragma once

#include "biotope/error.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/table_checks.hpp"
#include "sim/particles/chemistry.hpp"
#include "sim/particles/editor.hpp"
#include "sim/particles/force_field.hpp"
#include "sim/particles/picture.hpp"
#include "sim/particles/runaway.hpp"
#include "sim/particles/stepper.hpp"

namespace biotope::particles {

template <class Backend>
class Particles final : public World, public Descent {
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
        forces_(backend, state_, settings_, start.find("ewald")),
        stepper_(backend, table_, state_, settings_, forces_.terms(),
                 RebuildPlan::from(start.table("lists"))) {
    bind_columns(start.table("particles").rows);
    if (settings_.backbone)
      check_range(start.table("particles"), {"born_at"}, 0, static_cast<double>(step()));
    if (settings_.bond_slots() > 0) {
      chemistry_.emplace(backend, table_, state_, settings_,
                         ReactionTotals::from(start.table("reactions")));
      chemistry_->find_partners();
    }
    stepper_.resume(step(), forces_.start());
    give_notices();
  }

  Metrics measure() override {
    return list_metrics(
        settings_,
        {state_.count, totals_(backend_, state_.count, KineticsOf{state_}),
         stepper_.measure_forces(), totals_(backend_, state_.count, DisplacementOf{state_}),
         chemistry_ ? chemistry_->reaction_totals() : ReactionTotals{},
         chemistry_ ? std::optional(chemistry_->measure()) : std::nullopt});
  }

  Display display() override { return picture_.display(settings_); }
  std::vector<Rows> shown_tables() override { return {{&table_, state_.count}}; }

  void draw(Canvas& canvas) override {
    if (chemistry_ && canvas.colouring() == "molecule") chemistry_->find_molecules();
    picture_.draw(canvas, table_, settings_, forces_.reaches());
  }

  Inspection inspect(const Table& /*table*/, Index row) override {
    return chemistry_ ? chemistry_->inspect(row) : Inspection{};
  }

  void list_columns(std::vector<LiveColumn>& columns) override {
    if (chemistry_) chemistry_->find_molecules();
    World::list_columns(columns);
  }

  void refresh() override {
    forces_.review();
    restart(step());
  }

  [[nodiscard]] uint64_t steps_to_turnover() const override {
    return chemistry_->next_due(step(), std::numeric_limits<int64_t>::max()) - step();
  }
  std::vector<Transfer> last_transfers() override { return census().births_at(step()); }
  std::vector<uint8_t> occupants() override { return census().occupants(); }
  [[nodiscard]] std::vector<std::string> species_names() const override { return {"strand"}; }

 private:
  StrandCensus census() {
    if (settings_.backbone) return {backend_, table_, state_.count};
    throw InputError(
        "nothing is born in the particles world without a backbone, so it has no phylogeny");
  }

  void take_steps(uint64_t steps) override {
    const uint64_t review_every = forces_.has_ewald() ? ForceField<Backend>::kReviewEvery : 0;
    if (!runaway_.has_baseline()) check_for_runaway(step());
    for (uint64_t now = step(), end = now + steps; now < end;) {
      uint64_t stop = std::min(end, round_up(now + 1, RebuildPlan::kReviewEvery));
      if (review_every > 0) stop = std::min(stop, round_up(now + 1, review_every));
      if (chemistry_) stop = chemistry_->next_due(now, stop);
      stepper_.advance(stop - now, scene().seed);
      now = stop;
      check_for_runaway(now);
      const bool reacted =
          chemistry_ &&
          chemistry_->after_step(scene().seed, now,
                                 {[&] { return stepper_.measure_forces().energy; },
                                  [&] { stepper_.refresh(); }, [&] { take_new_species(now); }});
      const bool due = review_every > 0 && now % review_every == 0;
      if ((reacted || due) && forces_.review()) restart(now);
    }
    give_notices();
  }

  std::deque<TableData> save() override {
    std::deque<TableData> tables;
    if (chemistry_) chemistry_->find_molecules();
    tables.push_back(table_.download(0, state_.count));
    tables.push_back(stepper_.rebuild_plan().table());
    if (forces_.ewald()) tables.push_back(forces_.ewald()->table());
    if (chemistry_) {
      tables.push_back(chemistry_->reaction_totals().table(settings_.has_rules()));
      tables.push_back(commonest_formulas(tables.front()));
      if (settings_.backbone) tables.push_back(commonest_sequences(tables.front(), settings_));
    }
    return tables;
  }

  void apply(const Edit& edit, Index row) override {
    const Energies before = runaway_.has_baseline() ? energies() : Energies{};
    if (edit.kind == Edit::Kind::kMove) {
      move(edit, row);
    } else {
      carry_out(edit, row);
    }
    if (runaway_.has_baseline()) runaway_.allow_for(before, energies());
  }

  void carry_out(const Edit& edit, Index row) {
    if (edit.whole) chemistry_->find_molecules();
    Editor<Backend> editor(backend_, table_, state_, settings_, forces_.reaches());
    if (!editor.apply(edit, row, scene().seed, step())) return;
    if (chemistry_) chemistry_->find_partners();
    refresh();
  }

  /// Taken back if it leaves a force that is too strong for `dt`, which could start a runaway.
  void move(Edit edit, Index row) {
    const uint32_t slots = state_.topology.slots;
    edit.whole |= totals_(backend_, slots, Overstretched{state_, row, edit.at}).of[0] > 0;
    Edit back = edit;
    for (int axis = 0; axis < state_.box.dimensions; ++axis)
      back.at[axis] = backend_.read(state_.position[axis] + row);
    const uint32_t id = backend_.read(state_.id + row);
    const double safe = 0.1 * shortest_length(settings_) / settings_.dt / settings_.dt;
    const double limit = std::max(safe, 2 * largest_acceleration());
    carry_out(edit, row);
    if (largest_acceleration() > limit)
      carry_out(back, totals_(backend_, state_.count, RowOfId{state_.id, id}).of[0]);
  }

  double largest_acceleration() {
    return totals_(backend_, state_.count, AccelerationOf{state_}).value / settings_.units.kinetic;
  }

  void reread_scene() override {
    const Settings before = std::exchange(settings_, read_settings<Settings>(scene()));
    if (settings_.integrator != before.integrator) bind_integrator();
    if (chemistry_) chemistry_->retune();
    if (settings_.thermostat != before.thermostat || !settings_.detects_runaway) runaway_ = {};
    const bool new_sum = settings_.law != before.law || settings_.ewald != before.ewald;
    const bool new_mesh = new_sum && forces_.review(true);
    const bool new_tree = forces_.has_tree() && settings_.tree != before.tree;
    if (!new_mesh && !new_tree && settings_.law == before.law && settings_.fields == before.fields)
      return;
    // Until the restart, the engine and the terms have the old forces.
    const Energies old = runaway_.has_baseline() ? energies() : Energies{};
    restart(step());
    if (runaway_.has_baseline()) runaway_.allow_for(old, energies());
  }

  Energies energies() {
    const double kinetic =
        totals_(backend_, state_.count, KineticsOf{state_}).energy * settings_.units.kinetic;
    const double released = chemistry_ ? chemistry_->reaction_totals().released : 0;
    return {kinetic, kinetic + stepper_.measure_forces().energy + released};
  }

  void check_for_runaway(uint64_t now) {
    const double speed2 = std::bit_cast<float>(stepper_.motion().speed2);
    const double freedom = double{1} * state_.count * state_.box.dimensions;
    const bool heated = settings_.thermostat != ThermostatKind::kNone;
    const double thermal =
        heated ? freedom / 2 * settings_.bath.at(now) * settings_.units.kinetic : 0;
    if (!settings_.detects_runaway || !runaway_.is_due(speed2, thermal)) return;
    const Energies measured = energies();
    const bool fast = std::sqrt(speed2) * settings_.dt > 0.05 * shortest_length(settings_);
    if (runaway_.has_run_away(measured, speed2, fast)) {
      refuse_runaway(settings_, now, 2 * measured.kinetic / freedom / settings_.units.boltzmann);
    }
  }

  /// After the forces or the particles themselves have changed.
  void restart(uint64_t now) {
    stepper_.restart(now, forces_.assemble());
    picture_.forget_grids();
    give_notices();
  }

  void take_new_species(uint64_t now) {
    stepper_.take_new_species(now, forces_.take_new_species());
    picture_.forget_grids();
  }

  void bind_columns(Index count) {
    const auto dimensions = static_cast<uint32_t>(settings_.box.dimensions);
    state_ = State{.box = settings_.box,
                   .count = count,
                   .position = table_.planes<float>("position", dimensions),
                   .velocity = table_.planes<float>("velocity", dimensions),
                   .force = table_.planes<float>("force", dimensions),
                   .reference = table_.planes<float>("anchor", dimensions),
                   .image = table_.planes<int32_t>("image", dimensions),
                   .origin = table_.planes<float>("origin", dimensions),
                   .id = table_.column<uint32_t>("id"),
                   .species = table_.column<uint32_t>("species"),
                   .charge = table_.column<float>("charge"),
                   .mass = table_.column<float>("mass"),
                   .diameter = table_.column<float>("diameter"),
                   .root = table_.add_working<float>("root").data,
                   .elements = elements_.data()};
    if (settings_.has_applied_force)
      state_.applied = table_.planes<float>("applied_force", dimensions);
    const bool has_kinds = settings_.contacts || settings_.lj_cutoff > 0 || settings_.has_tables();
    const bool passes_core = has_kinds || forces_.has_ewald();
    state_.extent = passes_core ? table_.add_working<float>("extent").data : state_.diameter;
    if (has_kinds) state_.kind = table_.add_working<float>("kind").data;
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

  void give_notices() {
    for (std::string& notice : forces_.take_notices()) notify(std::move(notice));
    if (warned_) return;
    const auto warning =
        precision_warning(stepper_.motion(), forces_.reaches(), settings_.tree.softening);
    if (warning) notify(*warning);
    warned_ = warning.has_value();
  }

  Backend& backend_;
  Settings settings_;
  Table table_;
  Buffer<Element> elements_;
  State state_;
  Totals totals_;
  ForceField<Backend> forces_;
  Stepper<Backend> stepper_;
  Picture<Backend> picture_{backend_, state_};
  std::optional<Chemistry<Backend>> chemistry_;
  RunawayDetector runaway_;
  bool warned_ = false;
};

}  // namespace biotope::particles
