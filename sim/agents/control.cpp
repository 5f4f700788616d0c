#include "sim/agents/control.hpp"

namespace biotope {
namespace {

TableData control_columns(const AgentGroup& group) {
  TableData table{group.name, 0};
  table.add<uint64_t>("id");
  for (const char* flag : {"alive", "terminated", "truncated", "ended"}) table.add<uint8_t>(flag);
  table.add<float>("reward");
  for (const char* name : {"observation", "final_observation"})
    table.add<float>(name, static_cast<uint32_t>(group.senses.size()));
  table.add<float>("brain_action", static_cast<uint32_t>(group.actions.size()));
  return table;
}

}  // namespace

Control::Control(Device& device, AgentGroup of, Index slots)
    : group(std::move(of)), table(device, control_columns(group), slots), view{}, memory(device) {
  const auto senses = static_cast<uint32_t>(group.senses.size());
  const auto actions = static_cast<uint32_t>(group.actions.size());
  view = ControlView{.senses = senses,
                     .actions = actions,
                     .id = table.column<uint64_t>("id"),
                     .gains = table.add_working<float>("gains", RewardWeights::kMostGains),
                     .alive = table.column<uint8_t>("alive"),
                     .observation = table.planes<float>("observation", senses),
                     .final_observation = table.planes<float>("final_observation", senses),
                     .reward = table.column<float>("reward"),
                     .terminated = table.column<uint8_t>("terminated"),
                     .truncated = table.column<uint8_t>("truncated"),
                     .ended = table.column<uint8_t>("ended"),
                     .brain_action = table.planes<float>("brain_action", actions),
                     .action = table.add_working<float>("action", actions),
                     .controlled = table.add_working<uint8_t>("controlled").data};
}

}  // namespace biotope
