#include "sim/particles/editor.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/random.hpp"
#include "sim/particles/checks.hpp"

namespace biotope::particles {

void Dab::scatter(const Edit& edit, uint64_t seed, uint64_t step) {
  const Box& box = settings.box;
  const float contact = std::max(settings.species[species].diameter, settings.law.min_distance);
  for (uint32_t k = 0; k < edit.amount; ++k) {
    Random random(seed, step, edit.serial << 20 | k, Purpose::kBrush);
    Vec3 offset{};
    do {
      for (int axis = 0; axis < box.dimensions; ++axis) offset[axis] = random.uniform(-1, 1);
    } while (glm::length(offset) > 1);
    const Vec3 place = edit.at + edit.radius * offset;
    const auto touches = [&](Vec3 other) { return distance_in(box, place, other) < contact; };
    if (is_in_box(box, place) && std::ranges::none_of(places, touches)) places.push_back(place);
  }
}

void Dab::check(const Census& census) const {
  if (census.all.count >= settings.capacity) {
    throw InputError(
        fmt::format("there is no room for more than {} particles; erase some, or restart with a "
                    "larger capacity",
                    settings.capacity));
  }
  const Species& kind = settings.species.at(species);
  Census with_it = census;
  with_it.all.merge({.most = {std::sqrt(std::abs(kind.charge)), kind.diameter}});
  check_box(settings.box, with_it);
}

TableData Dab::rows(uint32_t first_id) const {
  const auto dimensions = static_cast<uint32_t>(settings.box.dimensions);
  const Species& kind = settings.species[species];
  TableData table{"particles", static_cast<Index>(places.size())};
  const auto ids = table.add<uint32_t>("id").plane<uint32_t>();
  std::iota(ids.begin(), ids.end(), first_id);
  std::ranges::fill(table.add<uint32_t>("species").plane<uint32_t>(), species);
  std::ranges::fill(table.add<float>("charge").plane<float>(), kind.charge);
  std::ranges::fill(table.add<float>("mass").plane<float>(), kind.mass);
  std::ranges::fill(table.add<float>("diameter").plane<float>(), kind.diameter);
  for (const char* name : {"velocity", "force"}) table.add<float>(name, dimensions);
  for (const char* name : {"position", "anchor"}) {
    ColumnData& column = table.add<float>(name, dimensions);
    for (uint32_t axis = 0; axis < dimensions; ++axis) {
      std::ranges::transform(places, column.plane<float>(axis).begin(),
                             [axis](Vec3 place) { return place[static_cast<int>(axis)]; });
    }
  }
  return table;
}

}  // namespace biotope::particles
