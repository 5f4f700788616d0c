// Driving agents from outside.
#include <fmt/format.h>

#include "host/lib/arrays.hpp"
#include "host/lib/simulation.hpp"
#include "sim/agents/controllable.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

std::pair<Controllable&, size_t> find_group(const Simulation::State& state,
                                            const std::string& name) {
  state.require_intact();
  auto* world = dynamic_cast<Controllable*>(&state.world());
  if (world == nullptr) {
    throw InputError(
        fmt::format("the {} world has no agents to drive; foragers, organisms and machines do",
                    state.world().scene().world));
  }
  std::vector<std::string> names;
  for (const AgentGroup& group : world->agent_groups()) {
    if (group.name == name) return {*world, names.size()};
    names.push_back(group.name);
  }
  throw InputError(fmt::format("there are no agents '{}'{} (this scene has {})", name,
                               suggestion(name, names), fmt::join(names, " and ")));
}

TableView view_of(const Simulation::State& state, const Control& control, bool of_brains) {
  std::vector<LiveColumn> columns;
  control.table.list(control.table.capacity(), columns);
  std::erase_if(columns, [&](const LiveColumn& column) {
    return (column.shape.name == "brain_action") != of_brains;
  });
  return state.view(control.group.name, std::move(columns));
}

/// A caller's array where the device can read it: in place, or else copied up.
template <class T>
ArrayView on_device(const SharedDevice& shared, const char* name, const ArrayView& array,
                    std::optional<Buffer<T>>& copy) {
  if (array.device == shared.gpu) return array;
  if (array.device != ArrayView::kHost) {
    throw InputError(fmt::format("{} is on GPU {}, and the simulation is not; move it to the host",
                                 name, array.device));
  }
  std::vector<T> values;
  for (int64_t row = 0; row < array.shape[0]; ++row) {
    for (int64_t k = 0; k < array.width(); ++k) values.push_back(value_at<T>(array, row, k));
  }
  // Kept between calls, since freeing memory discards the graphs.
  if (!copy) copy.emplace(*shared.device);
  ArrayView uploaded = ArrayView::of(values, array.width());
  uploaded.pointer = copy->reserve(values.size());
  copy->upload(values);
  return uploaded;
}

}  // namespace

void Simulation::State::release_agents() const {
  if (auto* agents = dynamic_cast<Controllable*>(&world())) agents->release();
}

std::vector<AgentGroup> Simulation::agent_groups() const {
  const std::lock_guard lock(state().shared->mutex);
  const auto* world = dynamic_cast<Controllable*>(&state_->world());
  return world != nullptr ? world->agent_groups() : std::vector<AgentGroup>{};
}

TableView Simulation::observe(const std::string& group) {
  const auto lock = state().shared->lock();
  const auto [world, index] = find_group(*state_, group);
  return view_of(*state_, world.observe(index), false);
}

ColumnView Simulation::brain_actions(const std::string& group) {
  const auto lock = state().shared->lock();
  const auto [world, index] = find_group(*state_, group);
  world.ask_brains(index);
  return view_of(*state_, world.observe(index), true).columns.front();
}

void Simulation::act(const std::string& group, const ArrayView& actions,
                     const std::optional<ArrayView>& controlled, void* stream) {
  const auto lock = state().shared->lock();
  const auto [world, index] = find_group(*state_, group);
  const Control& control = world.observe(index);
  const int64_t slots = control.table.capacity();
  const int64_t rows = actions.shape.empty() ? slots : std::min(actions.shape[0], slots);
  check_array("actions", actions, Type::kF32, rows, control.view.actions);
  if (actions.device == ArrayView::kHost) check_finite("actions", actions);
  if (controlled) check_array("controlled", *controlled, Type::kU8, rows, 1);

  SharedDevice& shared = *state_->shared;
  const auto values = on_device(shared, "actions", actions, state_->uploaded_actions);
  const auto flags = controlled
                         ? on_device(shared, "controlled", *controlled, state_->uploaded_flags)
                         : ArrayView{.strides = {0}};
  shared.device->wait_for(stream);
  world.act(index, {.rows = static_cast<Index>(rows),
                    .values = static_cast<const float*>(values.pointer),
                    .row_stride = values.strides.front(),
                    .value_stride = values.strides.back(),
                    .controlled = static_cast<const uint8_t*>(flags.pointer),
                    .controlled_stride = flags.strides.front()});
  shared.device->wait();  // The caller may now free its arrays.
  if (state_->run.timeline->note_outside_actions() && state_->recorder)
    state_->recorder->note_change();
}

}  // namespace biotope
