#include "sim/machines/design_keys.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/text.hpp"
#include "sim/machines/tables.hpp"

namespace biotope::machines {
namespace {

std::string key_of(std::string_view node, std::string_view field) {
  return fmt::format("node.{}.{}", node, field);
}

/// The number with the fewest digits that rounds to `value`.
double shortest(float value) { return parse_number<double>(fmt::format("{}", value)).value_or(0); }

std::vector<int> sensors_of(Design& design) {
  std::vector<int> sensors;
  for (int node = 0; node < kNodes; ++node) {
    if (design.view().part(node, 0) == Part::kSensor) sensors.push_back(node);
  }
  return sensors;
}

int node_named(const Parameters& parameters, const std::string& name) {
  if (parameters.is_listing()) return 0;
  const auto* found = std::ranges::find(kNodeNames, name);
  if (found != std::end(kNodeNames)) return static_cast<int>(found - std::begin(kNodeNames));
  const std::vector<std::string> names(std::begin(kNodeNames), std::end(kNodeNames));
  const std::string origin =
      parameters.scene().settings.lower_bound(key_of(name, ""))->second.origin;
  throw InputError(fmt::format("{}: there is no node '{}'{} (the nodes are {})", origin, name,
                               suggestion(name, names), fmt::join(names, ", ")));
}

void declare_part(Parameters& parameters, const std::string& name, Design& design) {
  const int node = node_named(parameters, name);
  Part part{};
  parameters.bind(part, key_of(name, "part"), "empty", "What the founder has on this node",
                  {.choices = {"empty", "wheel", "sensor"}});
  // Whether the node has the part that these keys belong to. If not, none may be set.
  const auto has = [&](Part owner, std::initializer_list<const char*> keys) {
    if (part == owner || parameters.is_listing()) return true;
    for (const char* key : keys) {
      if (!parameters.is_set(key_of(name, key))) continue;
      parameters.refuse(key_of(name, key), owner == Part::kWheel ? "needs part = \"wheel\""
                                                                 : "needs part = \"sensor\"");
    }
    return false;
  };
  if (has(Part::kWheel, {"radius", "bias"})) {
    parameters.bind(design.radius[node], key_of(name, "radius"), 0.35, "Of a wheel",
                    {.min = shortest(kLeastRadius), .max = kMostRadius, .unit = "m"});
    parameters.bind(design.bias[node], key_of(name, "bias"), 0,
                    "A wheel's command when nothing is seen; 1 is top speed to the right",
                    {.min = -kMostWeight, .max = kMostWeight});
  }
  if (!has(Part::kSensor, {"direction", "cone"})) return;
  parameters.bind(design.direction[node], key_of(name, "direction"), 0,
                  "Where a sensor looks, anticlockwise from the right",
                  {.min = -180, .max = 180, .unit = "degrees"});
  parameters.bind(design.cone[node], key_of(name, "cone"), 30,
                  "How far a sensor sees to either side",
                  {.min = kLeastCone, .max = kMostCone, .unit = "degrees"});
}

void declare_weights(Parameters& parameters, const std::string& name, Design& design) {
  const int wheel = node_named(parameters, name);
  const std::string key = key_of(name, "weights");
  if (design.radius[wheel] == 0) {
    if (parameters.is_set(key)) parameters.refuse(key, "needs part = \"wheel\"");
    return;
  }
  const std::vector<int> sensors = sensors_of(design);
  Numbers weights;
  parameters.bind(weights, key, Numbers(sensors.size()),
                  "What each sensor adds to a wheel's command when it sees food",
                  {.min = -kMostWeight, .max = kMostWeight});
  if (weights.size() != sensors.size()) {
    std::vector<std::string_view> names(sensors.size());
    std::ranges::transform(sensors, names.begin(), [](int node) { return kNodeNames[node]; });
    parameters.refuse(key, sensors.empty() ? "must be [], since there is no sensor"
                                           : fmt::format("must have one number for each sensor: {}",
                                                         fmt::join(names, ", ")));
  }
  for (size_t i = 0; i < sensors.size(); ++i) {
    design.weights[wheel * kNodes + sensors[i]] = static_cast<float>(weights[i]);
  }
}

}  // namespace

std::optional<Design> declare_design(Parameters& parameters) {
  const std::vector<std::string> names = parameters.entries("node");
  if (names.empty()) return std::nullopt;
  Design design;
  for (const std::string& name : names) declare_part(parameters, name, design);
  for (const std::string& name : names) declare_weights(parameters, name, design);
  return design;
}

SettingMap design_keys(Design design) {
  SettingMap keys;
  for (int node = 0; node < kNodes; ++node) {
    const auto set = [&](std::string_view field, Value value) {
      keys[key_of(kNodeNames[node], field)] = {std::move(value)};
    };
    const Part part = design.view().part(node, 0);
    if (part == Part::kWheel) {
      Numbers weights;
      for (const int sensor : sensors_of(design)) {
        weights.push_back(shortest(design.weights[node * kNodes + sensor]));
      }
      set("part", "wheel");
      set("radius", shortest(design.radius[node]));
      set("bias", shortest(design.bias[node]));
      set("weights", weights);
    } else if (part == Part::kSensor) {
      set("part", "sensor");
      set("direction", shortest(design.direction[node]));
      set("cone", shortest(design.cone[node]));
    }
  }
  // A scene without any node would have random founders.
  if (keys.empty()) keys[key_of("centre", "part")] = {"empty"};
  return keys;
}

Scene champion_scene(const Snapshot& snapshot, uint64_t generation) {
  if (snapshot.find("map") != nullptr) {
    throw InputError(
        "a jointed machine has no file of its own; give the run to --from, or export --table "
        "champions");
  }
  const TableData& champions = snapshot.table("champions");
  if (champions.rows == 0) {
    throw InputError(fmt::format("there is no champion before step {}, when the first trials end",
                                 to_text(snapshot.scene.settings.at("trial_steps").value)));
  }
  if (generation > champions.rows) {
    throw InputError(fmt::format("there is no champion of generation {}: {} have finished",
                                 generation, champions.rows));
  }
  const Index row = (generation == 0 ? champions.rows : static_cast<Index>(generation)) - 1;

  Scene scene{snapshot.scene.world, snapshot.scene.seed, design_keys(design_in(champions, row))};
  for (const char* key : {"trial_steps", "dt", "substeps", "gravity", "friction", "torque",
                          "top_speed", "blind", "platform", "food_near", "food_far", "hills"}) {
    scene.settings[key] = snapshot.scene.settings.at(key);
  }
  scene.settings["summary"] = {fmt::format("The champion of generation {}, which ate {} meals",
                                           row + 1,
                                           champions.column("meals").plane<uint32_t>()[row])};
  scene.settings["course"] = {int64_t{champions.column("course").plane<uint32_t>()[row]}};
  scene.settings["count"] = {int64_t{1}};
  scene.settings["show"] = {"ghosts"};
  scene.settings["steps"] = scene.settings["trial_steps"];
  return scene;
}

}  // namespace biotope::machines
