#include "sim/foragers/editor.hpp"

namespace biotope::foragers {

bool scatter_food(Food& food, const Land& land, const Edit& stroke, uint64_t seed, uint64_t step) {
  const Index first = food.view.lasting;
  TableData spare = food.table.download(first, Settings::kSpareFood);
  const auto ids = spare.column("id").plane<uint32_t>();
  const Pairs position{{spare.column("position").plane<float>().data(), spare.rows}};
  uint32_t tried = 0;
  for (Index row = 0; row < spare.rows && tried < stroke.amount; ++row) {
    if (ids[row] != kNoId<uint32_t>) continue;
    Random random(seed, step, stroke.serial << 20 | tried++, kBrushStream);
    const Vec2 at = Disc{Vec2(stroke.at), stroke.radius}.point(random);
    if (!land.bounds().covers(at) || land.under_rock(at)) continue;
    ids[row] = first + row;
    position.put(row, at);
  }
  food.table.upload(spare, first);
  return tried == stroke.amount;
}

}  // namespace biotope::foragers
