#pragma once

#include "sim/ecosystem/brain.hpp"
#include "sim/ecosystem/editor.hpp"
#include "sim/ecosystem/metrics.hpp"
#include "sim/ecosystem/picture.hpp"
#include "sim/ecosystem/records.hpp"
#include "sim/ecosystem/runoff.hpp"
#include "sim/ecosystem/step.hpp"
#include "sim/engine/registry.hpp"
#include "sim/view/paint.hpp"

namespace biotope::ecosystem {

template <class Backend>
class Ecosystem final : public World, public Descent {
 public:
  Ecosystem(Backend& backend, const Snapshot& start)
      : World(backend, start), backend_(backend), state_(backend, start), totals_(backend) {}

  Metrics measure() override { return ecosystem::measure(backend_, settled(), totals_); }
  Display display() override { return describe(state_); }
  std::vector<Rows> shown_tables() override {
    return {{&settled().cells, state_.jar.grid.cells()}};
  }

  void draw(Canvas& canvas) override {
    const Grid& grid = state_.jar.grid;
    paint(backend_, canvas, HexField{grid.width, grid.height, &state_.cells},
          cell_colours(settled(), canvas));
  }

  Inspection inspect(const Table& /*table*/, Index row) override {
    return inspect_cell(state_, row);
  }

  std::vector<TableData> agent_records() override {
    return {record_agents(settled().cells.download(), state_.settings, scene().seed, step())};
  }

  [[nodiscard]] uint64_t steps_to_turnover() const override { return 1; }
  std::vector<Transfer> last_transfers() override { return state_.last_transfers(); }
  std::vector<uint8_t> occupants() override { return state_.occupants(); }
  [[nodiscard]] std::vector<std::string> species_names() const override {
    return state_.species_names();
  }

 private:
  void take_steps(uint64_t steps) override {
    state_.step.replay(steps, [this] { take_step(state_.jar); });
    is_settled_ = false;
  }

  void take_step(const Jar& jar) {
    const Index cells = jar.grid.cells();
    if (jar.choice != nullptr) backend_.for_each("think", cells, Think{jar});
    step_cells(backend_, jar);
    if (jar.choice != nullptr) backend_.for_each("think", cells, CarryBrain{jar});
    if (jar.downhill == nullptr) return;
    backend_.for_each("runoff", cells, Drain{jar});
    backend_.for_each("runoff", cells, CollectRunoff{jar});
  }

  std::deque<TableData> save() override { return {settled().cells.download()}; }
  void reread_scene() override { state_.reread(scene()); }

  void apply(const Edit& edit, Index row) override {
    notify(Editor{state_.settings, settled().cells, scene().seed, step()}.apply(edit, row).value_or(
        ""));
  }

  /// The state with the last step's spent mass added to the fertilizer, which the next step would
  /// otherwise do first. That step comes out the same either way.
  State& settled() {
    if (!std::exchange(is_settled_, true)) {
      settle_cells(backend_, state_.jar);
      const Jar& jar = state_.jar;
      backend_.fill(jar.spilt, 0, jar.grid.cells() * sizeof *jar.spilt);
      backend_.fill(jar.landings, 0, jar.grid.cells() * sizeof *jar.landings);
    }
    return state_;
  }

  Backend& backend_;
  State state_;
  Totals totals_;
  bool is_settled_ = true;
};

}  // namespace biotope::ecosystem
