#include "sim/engine/world.hpp"

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope {
namespace {

bool offers(const Display& display, const Edit& edit) {
  if (edit.whole && !display.can_bond) return false;
  if (edit.is_force()) return display.stirring_speed > 0;
  switch (edit.kind) {
    case Edit::Kind::kBrush: return edit.brush < display.brushes.size();
    case Edit::Kind::kMove: return display.can_move;
    case Edit::Kind::kBond: return display.can_bond;
    default: return display.can_erase;
  }
}

}  // namespace

double Metrics::at(std::string_view name) const {
  for (const Metric& metric : *this) {
    if (metric.name == name) return metric.number();
  }
  throw InputError(fmt::format("there is no metric '{}'", name));
}

void check_last_step(uint64_t step, uint64_t more) {
  if (static_cast<double>(step) + static_cast<double>(more) <= kLastStep) return;
  throw InputError(fmt::format("a run cannot go beyond step {:.0f}", kLastStep));
}

void World::edit(const Edit& edit, Index row) {
  if (!offers(display(), edit))
    throw InputError(fmt::format("the {} world has no such tool", scene_.world));
  ++version_;
  apply(edit, row);
}

void World::list_columns(std::vector<LiveColumn>& columns) {
  for (const Rows& rows : shown_tables()) rows.table->list(rows.count, columns);
}

void World::advance(uint64_t steps) {
  check_last_step(clock_.step, steps);
  if (steps == 0) return;
  take_steps(steps);
  device_.wait();
  clock_.step += steps;
  ++version_;
}

Snapshot World::snapshot() { return {scene_, clock_, save()}; }

void World::retune(Scene scene) {
  const auto dt_of = [](const Scene& one) { return Clock{.step = 1}.time(one); };
  const Clock old_clock = clock_;
  if (dt_of(scene) != dt_of(scene_)) clock_ = {step(), step(), time()};
  std::swap(scene_, scene);
  ++version_;
  device_.forget_replays();
  try {
    reread_scene();
  } catch (const InputError&) {
    // A refused change must not cost the running world.
    scene_ = std::move(scene);
    clock_ = old_clock;
    reread_scene();
    throw;
  }
}

}  // namespace biotope
