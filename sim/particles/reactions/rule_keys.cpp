// The keys of reaction rules and of flow. A rule reads "e:8 + e:0 -> 4 - 3": see docs/chemistry.md.
#include <fmt/format.h>

#include "sim/particles/chemistry_keys.hpp"
#include "sim/particles/name_lists.hpp"

namespace biotope::particles {
namespace {

constexpr std::string_view kAny = "*";
constexpr std::string_view kSame = "same";

/// Reads one [rule.NAME] into the book.
class RuleKeys {
 public:
  RuleKeys(Parameters& parameters, Settings& settings, const std::string& name)
      : parameters_(parameters),
        settings_(settings),
        book_(settings.rule_book),
        table_("rule." + name + '.'),
        key_(table_ + "reaction") {}

  void declare() {
    std::string reaction;
    parameters_.bind(reaction, key_, "", R"(Two atoms before and after, as "e:8 + e:0 -> 4 - 3")");
    if (book_.rules.size() == kMostRules) refuse(fmt::format("is beyond {} rules", kMostRules));
    bit_ = RuleSet{1} << book_.rules.size();
    if (!parameters_.is_listing()) read_reaction(words_of(reaction));
    declare_conditions();
    declare_catalyst();
    declare_outcome();
    book_.rules.push_back(rule_);
  }

 private:
  [[noreturn]] void refuse(const std::string& complaint) const {
    parameters_.refuse(key_, complaint);
  }

  void read_reaction(const std::vector<std::string_view>& words) {
    const auto is_sign = [](std::string_view word) { return word == "+" || word == "-"; };
    if (words.size() != 7 || words[3] != "->" || !is_sign(words[1]) || !is_sign(words[5])) {
      refuse(
          "must read like \"e:8 + e:0 -> 4 - 3\", with those spaces: two atoms as species:state, "
          "and their new states, with + between atoms that are apart and - between bonded ones");
    }
    rule_.bonded_before = words[1] == "-";
    rule_.bonded_after = words[5] == "-";
    if (rule_.bonded_before) book_.on_bonds |= bit_;
    if (!rule_.bonded_before && rule_.bonded_after) book_.making_bonds |= bit_;
    read_pattern(words[0], &Roles::first);
    read_pattern(words[2], &Roles::second);
    rule_.first = read_product(words[4]);
    rule_.second = read_product(words[6]);
    if (rule_.bonded_before == rule_.bonded_after && rule_.first == Product{} &&
        rule_.second == Product{}) {
      refuse("changes nothing");
    }
    if (!rule_.bonded_before && !rule_.bonded_after) return;
    for (const auto role : {&Roles::first, &Roles::second}) require_valence(role);
  }

  /// "a|b:1|2", "same:0", "*:3", or "a" for any state.
  void read_pattern(std::string_view pattern, RuleSet Roles::* role) {
    const auto parts = split(pattern, ':');
    if (parts.size() > 2) refuse(fmt::format("has '{}', which is no species:state", pattern));
    if (parts[0] == kSame) {
      if (role != &Roles::second) refuse("can have 'same' only as its second atom's species");
      if (std::ranges::count(settings_.species, kSame, &Species::name) > 0)
        refuse("has 'same', which is a species' name too; rename the species");
      rule_.same_species = true;
    }
    const auto allow = [&](Roles& roles) { roles.*role |= bit_; };
    if (parts[0] == kAny || parts[0] == kSame) {
      std::ranges::for_each(book_.of_species, allow);
    } else {
      for (const auto name : split(parts[0], '|')) allow(book_.of_species[species_named(name)]);
    }
    if (parts.size() == 1 || parts[1] == kAny) {
      std::ranges::for_each(book_.of_state, allow);
    } else {
      for (const auto state : split(parts[1], '|')) allow(book_.of_state.at(state_named(state)));
    }
  }

  /// "4", "*" for no change, or "tail:4" for a new species too.
  Product read_product(std::string_view word) {
    const auto parts = split(word, ':');
    if (parts.size() > 2) refuse(fmt::format("has '{}', which is no state or species:state", word));
    Product product;
    if (parts.size() == 2 && parts[0] != kAny) product.species = species_named(parts[0]);
    if (parts.back() != kAny) product.state = state_named(parts.back());
    return product;
  }

  [[nodiscard]] uint32_t species_named(std::string_view name) const {
    return index_of(settings_.species, name, "species", parameters_, key_);
  }

  uint32_t state_named(std::string_view word) {
    const uint32_t state = parse_state(word, parameters_, key_);
    book_.states = std::max(book_.states, state + 1);
    return state;
  }

  [[nodiscard]] bool can_be(uint32_t code, RuleSet Roles::* role) const {
    return (book_.of_species[code].*role & bit_) != 0;
  }

  /// An atom that changes its species keeps its bonds, so the new one must be able to hold them.
  void check_conversion(const Product& product, RuleSet Roles::* role) const {
    if (product.species == Product::kUnchanged) return;
    const Species& made = settings_.species[product.species];
    for (uint32_t code = 0; code < settings_.species.size(); ++code) {
      const Species& from = settings_.species[code];
      if (!can_be(code, role) || from.element.valence <= made.element.valence) continue;
      refuse(fmt::format("turns {} into {}, which has a lower valence", from.name, made.name));
    }
  }

  void require_valence(RuleSet Roles::* role) const {
    for (uint32_t code = 0; code < settings_.species.size(); ++code) {
      if (can_be(code, role) && settings_.species[code].element.valence > 0) return;
    }
    refuse("has a bond to an atom that can have none; give its species a valence");
  }

  void declare_conditions() {
    check_conversion(rule_.first, &Roles::first);
    check_conversion(rule_.second, &Roles::second);
    parameters_.bind(rule_.within, table_ + "within", 1.5, "How close the two atoms must be",
                     {.min = 1e-3, .max = 10 * kMostDiameter, .unit = "length"});
    parameters_.bind(rule_.bonds_apart, table_ + "bonds_apart", 0,
                     "The most bonds along a path between them, from 2; 0 if there need be none",
                     {.max = 4});
    if (rule_.bonds_apart == 1 || (rule_.bonds_apart > 0 && rule_.bonded_before)) {
      parameters_.refuse(table_ + "bonds_apart",
                         "must be 0, or from 2 to 4 in a rule for atoms that are apart");
    }
    parameters_.bind(rule_.least_ring, table_ + "least_ring", 3,
                     "The fewest atoms in a ring that their meeting may close",
                     {.min = 3, .max = 6});
    parameters_.bind(rule_.probability, table_ + "probability", 1, "For a pair, in each round",
                     {.min = 0, .max = 1, .live = true});
    parameters_.bind(rule_.activation_energy, table_ + "activation_energy", 0,
                     "The E of a factor exp(-E / kT) in that probability",
                     {.min = 0, .max = 1e12, .unit = "energy", .live = true});
  }

  void declare_catalyst() {
    std::string catalyst;
    key_ = table_ + "catalyst";
    parameters_.bind(catalyst, key_, "", "A third atom, as species:state, that must be near");
    parameters_.bind(
        rule_.catalyst_within, table_ + "catalyst_within", rule_.within, "Of the first atom",
        {.min = 1e-3, .max = 10 * kMostDiameter, .unit = "length", .follows = "within"});
    if (trim(catalyst).empty()) {
      rule_.catalyst_within = 0;
    } else {
      read_pattern(trim(catalyst), &Roles::catalyst);
    }
  }

  void declare_outcome() {
    std::string bond;
    key_ = table_ + "bond";
    parameters_.bind(bond, key_, "",
                     "The type of the bond that it makes, if the scene has several");
    const bool forms = rule_.bonded_after && !rule_.bonded_before;
    if (!bond.empty()) {
      if (!forms) refuse("is given, but the reaction makes no bond");
      rule_.bond_type = index_of(settings_.bonds, bond, "bond type", parameters_, key_);
    } else if (forms && settings_.bonds.size() > 1) {
      refuse("must say which of the scene's bond types the reaction makes");
    }
    parameters_.bind(rule_.is_birth, table_ + "birth", false,
                     "Whether it finishes a strand, at whose start one of the atoms is");
    if (rule_.is_birth && !settings_.backbone && !parameters_.is_listing())
      parameters_.refuse(table_ + "birth",
                         "needs backbone, the bond type that strands are made of");
  }

  Parameters& parameters_;
  const Settings& settings_;
  RuleBook& book_;
  std::string table_;
  std::string key_;  ///< The one that is being read.
  RuleSet bit_ = 0;
  ReactionRule rule_;
};

void declare_flow(Parameters& parameters, Settings& settings) {
  double feed = 0;
  for (Species& species : settings.species) {
    parameters.bind(species.inflow, "species." + species.name + ".inflow", species.share,
                    "Its weight among the atoms that flow in",
                    {.min = 0, .max = 1e12, .follows = "its share", .live = true});
    feed += species.inflow;
  }
  parameters.bind(settings.washout, "washout", 0,
                  "The rate at which a molecule leaves, and free atoms take its place",
                  {.min = 0, .max = 1e9, .unit = "1 / time", .live = true});
  parameters.bind(settings.washout_every, "washout_every", 500, "Between rounds of washing out",
                  {.min = 1, .max = 1e9, .unit = "steps", .live = true});
  if (settings.washout == 0) return;
  if (settings.bonds.empty()) parameters.refuse("washout", "needs a bond type or a rule");
  if (feed == 0) parameters.refuse("washout", "needs a species with an inflow");
}

}  // namespace

uint32_t parse_state(std::string_view word, const Parameters& parameters, const std::string& key) {
  const auto state = parse_number<uint32_t>(word);
  if (state && *state < kMostStates) return *state;
  parameters.refuse(
      key, fmt::format("has '{}' where a state belongs, from 0 to {}", word, kMostStates - 1));
}

void declare_rules(Parameters& parameters, Settings& settings) {
  RuleBook& book = settings.rule_book;
  for (Species& species : settings.species) {
    parameters.bind(species.state, "species." + species.name + ".state", 0,
                    "That its atoms start in, for rules", {.max = kMostStates - 1});
    book.states = std::max(book.states, species.state + 1);
  }
  std::string backbone;
  parameters.bind(backbone, "backbone", "", "The bond type along which sequences are read");
  if (!backbone.empty())
    settings.backbone = index_of(settings.bonds, backbone, "bond type", parameters, "backbone");
  book.of_species.resize(settings.species.size());
  for (const std::string& name : parameters.entries("rule"))
    RuleKeys(parameters, settings, name).declare();
  declare_flow(parameters, settings);
}

}  // namespace biotope::particles
