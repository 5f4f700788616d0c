// What the device holds of the world.
#pragma once

#include <optional>

#include "biotope/agent_group.hpp"
#include "sim/agents/contest.hpp"
#include "sim/engine/step_counter.hpp"
#include "sim/foragers/bodies.hpp"
#include "sim/foragers/scent.hpp"

namespace biotope::foragers {

enum class Diet : bool { kFood, kCreatures };

const Traits& traits_of(const Settings& settings, Diet diet);
PopulationShape population_shape(const Settings& settings, Diet diet);
std::string brains_name(Diet diet);
AgentGroup agent_group(const Settings& settings, Diet diet);

/// What a collision needs to know of a body besides where it is on the map.
struct alignas(16) Depth {
  float height;
  Vec3 velocity;
};

struct Locate {
  const uint8_t* vacant;
  Pairs position;

  BIOTOPE_HD Vec2 operator()(Index slot) const {
    return vacant[slot] != 0 ? Vec2(HUGE_VALF) : position.at(slot);
  }
};

struct CreatureStatus {
  const uint64_t* id;
  const uint32_t* found;
  const float* wellbeing;

  BIOTOPE_HD AgentStatus operator()(Index slot) const {
    return {id[slot], {static_cast<float>(static_cast<int32_t>(found[slot])), wellbeing[slot]}};
  }
};

struct Species {
  /// About what a slot takes besides its brain.
  static constexpr size_t kBytes = Population::kBytes + 200;

  Species(Device& device, const Snapshot& start, const Settings& settings, Diet eats);

  [[nodiscard]] Index slots() const { return traits.capacity; }
  [[nodiscard]] bool hunts() const { return diet == Diet::kCreatures; }
  [[nodiscard]] const PopulationView& view() const { return population.view(); }
  [[nodiscard]] CreatureStatus status() const { return {view().id, bodies.found, bodies.reward}; }
  [[nodiscard]] SearchTarget as_target(float reach) const {
    return {hash.view(), reach, view().id};
  }

  /// Brings the hash up to date.
  template <class Backend>
  void locate(Backend& backend) {
    hash.refresh(backend, Locate{view().vacant, bodies.position});
  }

  Diet diet;
  const Traits& traits;
  Population population;
  Bodies bodies;
  Brains brains;
  std::optional<WeightStore> traces;  ///< A learner's eligibility, weight by weight.

  PlaneHash hash;

  // None of the rest outlasts a step.
  Contest contest;
  Buffer<Neighbour> meals;
  Buffer<Neighbour> neighbours;
  Buffer<Neighbour> predators;
  Buffer<uint32_t> servings;
  Flagged touching;  ///< By place.
  Buffer<Depth> depths;
};

struct FoodView {
  uint32_t* id;
  Pairs position;
  Index lasting;  ///< The first rows reappear when eaten. The rest come from the brush.
  uint64_t* due;  ///< The step at which an eaten one does. Null if that is at once.

  template <class Column>
  static FoodView of(const Settings& settings, const Column& column) {
    return {column("id", 1, uint32_t{})[0],
            {column("position", 2, float{})},
            settings.food,
            settings.regrowth > 0 ? column("due", 1, uint64_t{})[0] : nullptr};
  }

  BIOTOPE_HD Vec2 operator()(Index item) const {
    return id[item] == kNoId<uint32_t> ? Vec2(HUGE_VALF) : position.at(item);
  }
};

struct Food {
  static constexpr size_t kBytes = 104;

  Food(Device& device, const Snapshot& start, const Settings& settings);

  Table table;
  FoodView view;
  PlaneHash hash;
};

struct State {
  State(Device& device, const Snapshot& start);

  void reread(const Scene& scene);
  [[nodiscard]] std::deque<TableData> save() const;
  void list(std::vector<LiveColumn>& columns) const;
  [[nodiscard]] std::vector<AgentGroup> agent_groups() const;

  [[nodiscard]] Species& species_in(const std::string& table) {
    return species.back().population.table().name() == table ? species.back() : species.front();
  }
  /// Itself, if there is only one.
  [[nodiscard]] const Species& other_than(const Species& one) const {
    return one.hunts() ? species.front() : species.back();
  }
  [[nodiscard]] SearchTarget diet_of(const Species& eater) const {
    const float sight = eater.traits.food_sight;
    return eater.hunts() ? species.front().as_target(sight) : SearchTarget{food.hash.view(), sight};
  }

  Settings settings;
  uint64_t seed;
  TableData land_table;
  Land land;
  std::deque<Species> species;  ///< The creatures, and then any predators.
  Food food;
  std::optional<Scent> scent;
  StepCounter step;
};

}  // namespace biotope::foragers
