#include "sim/particles/rebuild_plan.hpp"

#include <algorithm>
#include <cmath>

#include "biotope/error.hpp"

namespace biotope::particles {
namespace {

/// The fastest particle of the next few steps is seldom this much faster than the fastest now.
constexpr double kSpeedMargin = 1.15;

constexpr double kThinnestSkin = 0.04;  // Of the reach; the thickest is the reach itself.
constexpr int kSkinsTried = 48;
constexpr double kLongestInterval = 256;
constexpr double kWorthAChange = 0.97;

/// Two particles may close on each other, so each may use half the skin.
double steps_lasted(double skin, const ListCosts& costs, const RebuildInputs& inputs) {
  const double stride = inputs.stride * (costs.halts_are_free ? 1 : kSpeedMargin);
  const double steps = std::min(skin / 2 / std::max(stride, 1e-30), kLongestInterval);
  return std::max(costs.halts_are_free ? steps + 0.5 : std::floor(steps), 1.0 / inputs.passes);
}

double cost_of_step(double skin, const ListCosts& costs, const RebuildInputs& inputs) {
  const auto volume = [&](double beyond) {
    const double growth = 1 + beyond / (inputs.reach * (1 + costs.blur));
    return growth * growth * (inputs.dimensions == 3 ? growth : 1);
  };
  return volume(costs.skin_paid * skin) * inputs.passes +
         volume(skin) * costs.rebuild / steps_lasted(skin, costs, inputs);
}

}  // namespace

bool RebuildPlan::review(const ListCosts& costs, const RebuildInputs& inputs) {
  const float before = skin;
  double least = skin > 0 ? kWorthAChange * cost_of_step(skin, costs, inputs) : INFINITY;
  for (int i = 0; i <= kSkinsTried; ++i) {
    const double tried = inputs.reach * std::pow(kThinnestSkin, double{1} * i / kSkinsTried);
    const double cost = cost_of_step(tried, costs, inputs);
    if (cost >= least) continue;
    least = cost;
    skin = static_cast<float>(tried);
  }
  interval = static_cast<uint32_t>(std::max(1.0, steps_lasted(skin, costs, inputs)));
  return skin != before;
}

RebuildPlan RebuildPlan::from(const TableData& table) {
  if (table.rows != 1) throw InputError("the stored table 'lists' must have one row");
  return {table.column("skin").plane<float>()[0],
          std::max(table.column("interval").plane<uint32_t>()[0], 1U),
          table.column("built_at").plane<uint64_t>()[0]};
}

TableData RebuildPlan::table() const {
  TableData table{"lists", 1};
  table.add<float>("skin", 1, Role::kOrder).plane<float>()[0] = skin;
  table.add<uint32_t>("interval", 1, Role::kOrder).plane<uint32_t>()[0] = interval;
  table.add<uint64_t>("built_at", 1, Role::kOrder).plane<uint64_t>()[0] = built_at;
  return table;
}

}  // namespace biotope::particles
