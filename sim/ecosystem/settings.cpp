#include "sim/ecosystem/settings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/text.hpp"

namespace biotope::ecosystem {
namespace {

/// With these, a cell's index times the number of tactics still fits a word.
constexpr double kLongestSide = 16384;
constexpr double kLargestHill = 128 * 128;

const ParameterOptions kMass{.max = kMostMass, .live = true};
const ParameterOptions kFraction{.min = 0, .max = 1, .live = true};

struct TacticKey {
  const char* name;
  int64_t fallback;
  const char* help;
};

constexpr TacticKey kTacticKeys[kTactics] = {
    {"copy_above", kMostMass, "It copies itself above this mass, and idles if boxed in"},
    {"early_copy_above", kMostMass, "Above this mass it copies with early_copy_chance"},
    {"snack_below", kMostMass, "Below this mass it eats its snacks with snack_chance"},
    {"rest_below", 0, "Below this mass it rests with rest_chance"},
    {"wander_above", 0, "Above this mass it steps forward with wander_chance"},
    {"early_copy_chance", 0, "See early_copy_above"},
    {"snack_chance", 1, "See snack_below"},
    {"turn_chance", 0, "With nothing to eat, it turns at random, which is free"},
    {"rest_chance", 1, "See rest_below"},
    {"wander_chance", 0, "See wander_above"},
    {"return_chance", 0, "Beyond return_beyond from its last meal, it turns back; needs memory"},
};

uint32_t to_fixed(double chance) { return static_cast<uint32_t>(std::lround(chance * kCertain)); }

/// Rounded down, so that 10% of 150 is not rounded up to 16.
uint32_t to_share(double cost) {
  return static_cast<uint32_t>(std::min(std::floor(cost * 0x1p32), 0x1p32 - 1));
}

/// Binds the keys of one [species.NAME] table.
class SpeciesReader {
 public:
  SpeciesReader(Parameters& parameters, const std::vector<std::string>& names, uint32_t code,
                Rules& rules)
      : parameters_(parameters), names_(names), code_(code), rules_(rules) {}

  Species read() {
    Species species{names_[code_ - 1], colour()};
    parameters_.bind(rules_.minimum_mass.of[code_], key("minimum_mass"), 1,
                     "It dies below this mass", {.min = 1, .max = kMostMass, .live = true});
    parameters_.bind(species.share, key("share"), 0.01, "Share of the cells that it starts in",
                     {.min = 0, .max = 1});
    parameters_.bind(species.start_mass, key("start_mass"), int64_t{6} * rules_.minimum_mass[code_],
                     "First masses are drawn evenly up to this",
                     {.min = 1, .max = kMostMass, .follows = "minimum_mass"});
    read_diet();
    read_costs();
    read_heredity();
    read_tactics();
    read_habits();
    read_brain();
    return species;
  }

 private:
  [[nodiscard]] std::string key(const char* name) const {
    return fmt::format("species.{}.{}", names_[code_ - 1], name);
  }

  /// A bit for each of `known` that a list such as "plant, rabbit" names.
  uint32_t list(const char* name, const std::vector<std::string>& known, const char* help,
                bool live) {
    std::string text;
    parameters_.bind(text, key(name), "", help, {.live = live});
    std::ranges::replace_if(text, [](char c) { return c == ',' || c == '\n'; }, ' ');
    uint32_t bits = 0;
    for (const std::string_view word : split(text, ' ')) {
      if (word.empty()) continue;
      const auto found = std::ranges::find(known, word);
      if (found == known.end()) {
        parameters_.refuse(key(name), fmt::format("names '{}', which is not one of {}{}", word,
                                                  fmt::join(known, ", "), suggestion(word, known)));
      }
      bits |= 1U << (found - known.begin());
    }
    return bits;
  }

  Colour colour() {
    const Colour usual = palette(code_ - 1);
    std::string text;
    parameters_.bind(text, key("colour"),
                     fmt::format("#{:02X}{:02X}{:02X}", usual.red, usual.green, usual.blue),
                     "In pictures and plots", {.live = true});
    if (text.size() != 7 || text[0] != '#' ||
        text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos) {
      parameters_.refuse(key("colour"), "must look like \"#2E9E5B\"");
    }
    return rgb(static_cast<uint32_t>(std::stoul(text.substr(1), nullptr, 16)));
  }

  void read_diet() {
    parameters_.bind(rules_.bite.of[code_], key("bite"), 0,
                     "Fertilizer that it eats at once; 0 for none", kMass);
    rules_.prey.of[code_] = list("eats", names_, "Its prey, such as \"rabbit, hare\"", true) << 1;
    rules_.snacks.of[code_] = list("snacks", names_, "What it eats failing prey", true) << 1;
  }

  void read_costs() {
    const auto cost = [&](Action action, const char* name, double fallback, const char* help) {
      double share = 0;
      parameters_.bind(share, key(name), fallback, help, kFraction);
      rules_.costs[action].of[code_] = to_share(share);
    };
    cost(kIdle, "idle_cost", 0.01, "Share of its mass that idling or a failed action costs");
    cost(kMove, "move_cost", 0.1, "Share of its mass that a step costs");
    cost(kCopy, "copy_cost", 0.1, "Share of its mass that copying costs");
    cost(kBite, "bite_cost", 0, "Share of its mass that eating fertilizer costs");
    cost(kHunt, "hunt_cost", 0, "Share of its mass that eating an agent costs");
    rules_.costs[kDie].of[code_] = to_share(1);
  }

  void read_tactics() {
    for (uint32_t tactic = 0; tactic < kTactics; ++tactic) {
      const auto& [name, fallback, help] = kTacticKeys[tactic];
      // Agents carry their own value of what they inherit, so a change would do nothing.
      ParameterOptions options = is_chance(tactic) ? kFraction : kMass;
      options.live = !has_bit(rules_.inherited[code_], tactic);
      uint32_t& value = rules_.tactics[tactic].of[code_];
      if (is_chance(tactic)) {
        double chance = 0;
        parameters_.bind(chance, key(name), fallback, help, options);
        value = to_fixed(chance);
      } else {
        parameters_.bind(value, key(name), fallback, help, options);
      }
    }
    parameters_.bind(rules_.return_beyond.of[code_], key("return_beyond"), 3,
                     "In steps: see return_chance", kMass);
  }

  void read_heredity() {
    std::vector<std::string> tactics;
    for (const TacticKey& tactic : kTacticKeys) tactics.emplace_back(tactic.name);
    rules_.inherited.of[code_] =
        list("evolves", tactics, "Tactics that are inherited, such as \"copy_above, turn_chance\"",
             false);
    double chance = 0;
    double size = 0;
    parameters_.bind(chance, key("mutation_chance"), 0.2, "For each inherited tactic of a child",
                     kFraction);
    parameters_.bind(size, key("mutation_size"), 0.1,
                     "Most that a chance moves, or a threshold as a share",
                     {.min = 0, .max = 0.5, .live = true});
    rules_.mutation_chance.of[code_] = to_fixed(chance);
    rules_.mutation_size.of[code_] = to_fixed(size);
  }

  void read_habits() {
    bool looks = false;
    bool turns = false;
    parameters_.bind(looks, key("looks_around"), true,
                     "Whether it eats any neighbour, or only the one that it faces",
                     {.live = true});
    parameters_.bind(turns, key("turns_when_blocked"), false,
                     "Whether, when blocked, it steps aside instead", {.live = true});
    uint32_t& habits = rules_.habits.of[code_];
    if (looks) habits |= kLooksAround;
    if (turns) habits |= kTurnsWhenBlocked;
    const auto uses = [&](uint32_t tactic) {
      return rules_.tactics[tactic][code_] != 0 || has_bit(rules_.inherited[code_], tactic);
    };
    if (rules_.prey[code_] != 0 || rules_.snacks[code_] != 0 || uses(kWanderChance)) {
      habits |= kRoams;
    }
  }

  void read_brain() {
    bool thinks = false;
    bool remembers = false;
    parameters_.bind(thinks, key("brain"), false,
                     "Whether an inherited network takes the place of its tactics");
    parameters_.bind(rules_.brain_mutations.of[code_], key("brain_mutations"), 3,
                     "How many of a child's 80 weights change", {.max = 1000, .live = true});
    parameters_.bind(remembers, key("remembers"), true,
                     "Whether its brain is told what it remembers", {.live = true});
    if (thinks) rules_.habits.of[code_] |= kThinks;
    if (remembers) rules_.habits.of[code_] |= kRemembers;
  }

  Parameters& parameters_;
  const std::vector<std::string>& names_;
  uint32_t code_;
  Rules& rules_;
};

void declare_grid(Parameters& parameters, Grid& grid) {
  const auto side = [&](Index& field, const char* key, int fallback, const char* help) {
    parameters.bind(field, key, fallback, help, {.min = 1, .max = kLongestSide, .unit = "cells"});
  };
  side(grid.width, "width", 78, "Columns of hexagons");
  side(grid.height, "height", 37, "Rows of hexagons");
  parameters.bind(grid.wraps, "wrap", false, "Whether opposite edges are joined");
  const auto joinable = [](Index length) { return length >= 4 && length % 2 == 0; };
  if (grid.wraps && !(joinable(grid.width) && joinable(grid.height))) {
    parameters.refuse(
        "wrap", fmt::format("needs an even width and height of at least 4, not {} x {}", grid.width,
                            grid.height));
  }
}

void declare_fertilizer(Parameters& parameters, Settings& settings) {
  parameters.bind(settings.pattern, "fertilizer_pattern",
                  settings.grid.cells() > kLargestHill ? "noise" : "hill",
                  "How the fertilizer lies at the start",
                  {.choices = {"hill", "noise", "flat"}, .follows = "width and height"});
  parameters.bind(settings.fertilizer_peak, "fertilizer_peak", 550,
                  "Most fertilizer in a cell at the start");
  parameters.bind(settings.patch_size, "patch_size", 48,
                  "Distance between the features of the noise", {.min = 1, .unit = "cells"});
  parameters.bind(settings.fertile_share, "fertile_share", 1.0,
                  "Share of the ground, the richest at the start, from which nothing runs off",
                  {.min = 0, .max = 1});
  double runoff = 0;
  parameters.bind(runoff, "runoff", 0.01,
                  "Share of the fertilizer on other ground that moves a cell toward that in a step",
                  kFraction);
  settings.runoff = to_share(runoff);
}

void check_names(const std::vector<std::string>& names) {
  if (names.size() > kMostSpecies) {
    throw InputError(fmt::format("there is room for {} species, not {} ({})", kMostSpecies,
                                 names.size(), fmt::join(names, ", ")));
  }
  for (const std::string& name : names) {
    if (name == "total" || name == "fertilizer" || name == "none" ||
        name.find_first_of(", \"") != std::string::npos) {
      throw InputError(fmt::format(
          "a species cannot be called '{}': use one word, other than total, fertilizer or none",
          name));
    }
  }
}

void check_start(const Parameters& parameters, const Settings& settings) {
  double shares = 0;
  uint64_t heaviest = 0;
  for (const Species& species : settings.species) {
    shares += species.share;
    heaviest = std::max<uint64_t>(heaviest, species.start_mass);
    if (shares > 1 + 1e-9) {
      parameters.refuse(fmt::format("species.{}.share", species.name),
                        fmt::format("brings the species' shares to {:.4g}, beyond 1", shares));
    }
  }
  const uint64_t most = std::numeric_limits<int64_t>::max() / settings.grid.cells() - heaviest;
  if (settings.fertilizer_peak > most) {
    parameters.refuse(
        "fertilizer_peak",
        fmt::format("could overflow the total mass; on this grid use at most {}", most));
  }
}

void declare_memory(Parameters& parameters, Settings& settings) {
  std::string returner;
  for (uint32_t code = 1; code <= settings.species.size(); ++code) {
    if (settings.rules.tactics[kReturnChance][code] != 0 ||
        settings.inherits(code, kReturnChance)) {
      returner = settings.species[code - 1].name;
    }
  }
  parameters.bind(settings.memory, "memory", !returner.empty() || settings.has_brains(),
                  "Whether agents remember where they last fed",
                  {.follows = "return_chance and brain"});
  for (uint32_t& habits : settings.rules.habits.of)
    habits &= settings.memory ? ~0U : ~uint32_t{kRemembers};
  if (!returner.empty() && !settings.memory) {
    parameters.refuse(fmt::format("species.{}.return_chance", returner),
                      "needs a run that starts with memory = true");
  }
}

}  // namespace

const char* trait_name(uint32_t trait) {
  return trait == kMemory ? "memory" : kTacticKeys[trait].name;
}

Settings Settings::declare(Parameters& parameters) {
  Settings settings;
  declare_grid(parameters, settings.grid);
  declare_fertilizer(parameters, settings);
  const std::vector<std::string> names = parameters.entries("species");
  check_names(names);
  for (uint32_t code = 1; code <= names.size(); ++code) {
    settings.species.push_back(SpeciesReader(parameters, names, code, settings.rules).read());
  }
  declare_memory(parameters, settings);
  check_start(parameters, settings);
  return settings;
}

bool Settings::has_trait(uint32_t trait) const {
  if (trait == kMemory) return memory;
  return std::ranges::any_of(rules.inherited.of,
                             [&](uint32_t bits) { return has_bit(bits, trait); });
}

bool Settings::has_brains() const {
  return std::ranges::any_of(rules.habits.of,
                             [](uint32_t habits) { return (habits & kThinks) != 0; });
}

std::vector<uint32_t> Settings::codes_by_mass() const {
  std::vector<uint32_t> codes(species.size());
  std::iota(codes.begin(), codes.end(), 1);
  std::ranges::stable_sort(codes, {}, [&](uint32_t code) { return rules.minimum_mass[code]; });
  return codes;
}

}  // namespace biotope::ecosystem
