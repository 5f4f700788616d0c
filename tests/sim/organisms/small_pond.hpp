// A pond with no supply of food, whose few organisms a test sets up by hand.
#pragma once

#include <map>

#include "sim/organisms/food.hpp"
#include "tests/support/trial.hpp"

namespace biotope::organisms {

struct SmallPond {
  Snapshot snapshot;
  Bodies bodies =
      Bodies::of(read_settings<Settings>(snapshot.scene), Columns{snapshot.table("organisms")});
  Food food = Food::of(Columns{snapshot.table("food")});
  std::map<std::string, double> metrics;

  explicit SmallPond(Snapshot state) : snapshot(std::move(state)) {}

  /// Adults in a row 400 apart, with genes of 0 and an energy of 5. Their brains have no weights,
  /// so they swim straight east with open mouths. All food starts in a far corner, as plants.
  SmallPond(Index count, Index items, const test::Changes& changes = {})
      : SmallPond(empty(count, items, changes)) {
    std::ranges::fill(snapshot.table("brains").column("weights").bytes, std::byte{0});
    for (Index slot = 0; slot < count; ++slot) {
      bodies.position.put(slot, {500 + 400 * static_cast<float>(slot), 500});
      bodies.facing.put(slot, {1, 0});
      for (float* gene : bodies.genes) gene[slot] = 0;
      bodies.radius[slot] = 12;
      bodies.age[slot] = 999;
      bodies.set_energy(slot, quantised(5));
    }
    for (Index item = 0; item < items; ++item) food.position.put(item, {0, 0});
  }

  SmallPond(const SmallPond&) = delete;
  SmallPond& operator=(const SmallPond&) = delete;

  Genome brain(Index slot) { return Genome::in(snapshot.table("brains").column("weights"), slot); }

  /// The bias of an output: turn, mouth or memory. Its weight from the first hidden neuron follows.
  static uint32_t bias_of(uint32_t output) { return 8 * 6 + 9 * output; }

  void offer(Index item, FoodType type, Index slot, Vec2 offset) const {
    food.position.put(item, bodies.position.at(slot) + offset);
    food.type[item] = type;
  }

  template <class T>
  [[nodiscard]] T stored(const char* table, const char* column, Index row,
                         uint32_t plane = 0) const {
    return snapshot.table(table).column(column).plane<T>(plane)[row];
  }

  [[nodiscard]] SmallPond after(const test::Backend& backend, uint64_t steps = 1) const {
    const test::Trial trial(backend, snapshot, 1);
    trial->advance(steps);
    return {trial->snapshot(), trial->measure()};
  }

 private:
  struct Columns {
    TableData& table;

    template <class T>
    Planes<T> operator()(const char* name, uint32_t /*width*/, T /*zero*/) const {
      return {table.column(name).plane<T>().data(), table.rows};
    }
  };

  SmallPond(Snapshot state, const Metrics& measured) : SmallPond(std::move(state)) {
    for (const Metric& metric : measured) metrics[metric.name] = metric.number();
  }

  static Snapshot empty(Index count, Index items, const test::Changes& changes) {
    test::Changes all{"count=" + std::to_string(count),
                      "capacity=" + std::to_string(2 * count + 1),
                      "food=" + std::to_string(items),
                      "food_capacity=" + std::to_string(items + 8),
                      "width=" + std::to_string(4000 + 400 * count),
                      "height=1000",
                      "plant_rate=0"};
    all.insert(all.end(), changes.begin(), changes.end());
    return test::set_up("pond", all);
  }
};

}  // namespace biotope::organisms
