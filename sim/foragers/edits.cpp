#include "sim/foragers/edits.hpp"

namespace biotope::foragers {

bool scatter_food(Food& food, const Land& land, const Edit& dab, uint64_t seed, uint64_t step) {
  const Index first = food.view.lasting;
  TableData spare = food.table.download(first, Settings::kSpareFood);
  const auto ids = spare.column("id").plane<uint32_t>();
  const Pairs position{{spare.column("position").plane<float>().data(), spare.rows}};
  uint32_t tried = 0;
  for (Index row = 0; row < spare.rows && tried < dab.amount; ++row) {
    if (ids[row] != kNoId<uint32_t>) continue;
    Random random(seed, step, dab.serial << 20 | tried++, Purpose::kBrush);
    const Vec2 at = Disc{Vec2(dab.at), dab.radius}.point(random);
    if (!land.bounds().covers(at) || land.under_rock(at)) continue;
    ids[row] = first + row;
    position.put(row, at);
  }
  food.table.upload(spare, first);
  return tried == dab.amount;
}

}  // namespace biotope::foragers
