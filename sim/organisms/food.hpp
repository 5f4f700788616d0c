// Food appears, rots and disappears. It is reached by its place in the hash, which it keeps up to
// date. Which row an item gets is arbitrary, so chance and ties go by its id alone.
#pragma once

#include "sim/agents/plane_hash.hpp"
#include "sim/organisms/bodies.hpp"
#include "sim/organisms/streams.hpp"

namespace biotope::organisms {

enum FoodType : uint8_t { kPlant, kMeat, kRotten, kFoodTypes };
inline constexpr const char* kFoodTypeNames[kFoodTypes] = {"plant", "meat", "rotten"};

struct Food {
  uint64_t* id;
  Pairs position;
  uint32_t* type;
  uint64_t* due;  ///< The step at which it may rot or, if rotten, disappears.

  template <class Column>
  static Food of(const Column& column) {
    return {column("id", 1, uint64_t{})[0],
            {column("position", 2, 0.0F)},
            column("type", 1, 0U)[0],
            column("due", 1, uint64_t{})[0]};
  }

  [[nodiscard]] BIOTOPE_HD bool present(Index item) const { return id[item] != kNoId<uint64_t>; }

  /// For the hash.
  BIOTOPE_HD Vec2 operator()(Index item) const {
    return present(item) ? position.at(item) : Vec2(HUGE_VALF);
  }

  BIOTOPE_HD void put(Index item, Vec2 at, FoodType kind, const Supply& supply,
                      uint64_t step) const {
    position.put(item, at);
    type[item] = kind;
    due[item] = step + (kind == kRotten ? supply.rot_lasts : supply.rot_every);
  }

  /// A plant or carrion, where the supply has it fall and perhaps blighted.
  BIOTOPE_HD void sow(Index item, FoodType kind, const Settings& settings, uint64_t step,
                      Random& random) const {
    const Supply& supply = settings.supply;
    Vec2 at = Bounds{settings.size}.point(random);
    if (supply.shores > 1 && random.uniform() < supply.purity) {
      const uint32_t strip = 2 * random.below((supply.shores + 1 - kind) / 2) + kind;
      at.x =
          (at.x + static_cast<float>(strip) * settings.size.x) / static_cast<float>(supply.shores);
    }
    put(item, at, random.uniform() < supply.blight ? kRotten : kind, supply, step);
  }

  BIOTOPE_HD void remove(const PlaneView& plane, Index place) const {
    id[plane.sites.item[place]] = kNoId<uint64_t>;
    plane.move(place, Vec2(HUGE_VALF));
  }
};

/// The pond's running totals, which are one row of a table.
struct PondTotals {
  EnergyLedger ledger;
  uint64_t* next_food_id;
  uint64_t* food_refused;
  Planes<uint64_t> meals;  ///< By type.
  Planes<uint64_t> marks;  ///< All meals and rotten ones, at the last two ends of a meal window.

  template <class Column>
  static PondTotals of(const Column& column) {
    return {{column("energy_quanta", kAccounts, uint64_t{})},
            column("next_food_id", 1, uint64_t{})[0],
            column("food_refused", 1, uint64_t{})[0],
            column("meals", kFoodTypes, uint64_t{}),
            column("meal_marks", 4, uint64_t{})};
  }
};

struct Rot {
  Food food;
  PlaneView plane;
  Supply supply;
  uint64_t seed;
  const uint64_t* step;

  BIOTOPE_HD void operator()(Index place) const {
    const Index item = plane.sites.item[place];
    if (food.due[item] > *step || !food.present(item)) return;
    if (food.type[item] == kRotten) return food.remove(plane, place);
    Random random(seed, *step, food.id[item], kRotStream);
    const FoodType type =
        random.uniform() < supply.rot_chance ? kRotten : FoodType(food.type[item]);
    food.put(item, food.position.at(item), type, supply, *step);
  }
};

/// The food that appears at once: corpses, then plants, then carrion, as far as there is room.
struct Delivery {
  Index corpses;
  Index plants;
  Index items;
  Index end;  ///< Of the places that then hold food, or did at the last update of the hash.
  uint64_t first_id;

  BIOTOPE_HD void admit(uint64_t wanted, const PlaneView& plane, const PondTotals& books) {
    items = static_cast<Index>(min<uint64_t>(wanted, plane.capacity - plane.present()));
    end = plane.present() + items;
    first_id = *books.next_food_id;
    *books.next_food_id += items;
    *books.food_refused += wanted - items;
  }

  /// Makes the nth item, in one of the absent places at the end of the hash.
  template <class Make>
  BIOTOPE_HD void deliver(Index nth, const Food& food, const PlaneView& plane,
                          const Make& make) const {
    const Index place = plane.present() + nth;
    const Index item = plane.sites.item[place];
    food.id[item] = first_id + nth;
    make(item);
    plane.move(place, food.position.at(item));
  }
};

/// Items a step, in fixed point with 32 bits of fraction.
struct Rate {
  uint64_t fixed;

  static Rate of(double items) { return {static_cast<uint64_t>(items * 0x1p32)}; }
};

struct PlanDelivery {
  Delivery* delivery;
  PlaneView plane;
  PondTotals books;
  Rate plants;
  Rate carrion;
  uint32_t meal_window;
  const Index* deaths;
  uint64_t seed;
  const uint64_t* step;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    Random random(seed, *step, 0, kFoodSupplyStream);
    const auto rounded = [&](Rate rate) {
      return static_cast<Index>((rate.fixed + random.word()) >> 32);
    };
    delivery->corpses = *deaths;
    delivery->plants = rounded(plants);
    delivery->admit(uint64_t{*deaths} + delivery->plants + rounded(carrion), plane, books);
    if (*step % meal_window == 0) mark_meals();
  }

  BIOTOPE_HD void mark_meals() const {
    *books.marks[0] = *books.marks[2];
    *books.marks[1] = *books.marks[3];
    *books.marks[2] = *books.meals[kPlant] + *books.meals[kMeat] + *books.meals[kRotten];
    *books.marks[3] = *books.meals[kRotten];
  }
};

struct Deliver {
  const Delivery* delivery;
  Food food;
  PlaneView plane;
  Settings settings;
  const Index* dead;
  Pairs bodies;
  uint64_t seed;
  const uint64_t* step;

  BIOTOPE_HD void operator()(Index nth) const {
    delivery->deliver(nth, food, plane, [&](Index item) {
      if (nth < delivery->corpses) {
        return food.put(item, bodies.at(dead[nth]), kMeat, settings.supply, *step);
      }
      Random random(seed, *step, food.id[item], kFoodSownStream);
      const FoodType type = nth - delivery->corpses < delivery->plants ? kPlant : kMeat;
      food.sow(item, type, settings, *step, random);
    });
  }
};

}  // namespace biotope::organisms
