// A round of reactions by rules, as in Hutton's artificial chemistry (Artificial Life 8, 2002).
// Each atom that can be a rule's first proposes to the nearest that it could react with, and claims
// both atoms with a key. The least key wins an atom, and a proposal that has won both goes ahead.
// So no atom reacts twice in a round, and the order of threads cannot show.
#pragma once

#include <optional>

#include <glm/geometric.hpp>

#include "sim/engine/atomics.hpp"
#include "sim/engine/spatial_hash.hpp"
#include "sim/particles/grids.hpp"
#include "sim/particles/reactions/atoms.hpp"
#include "sim/particles/streams.hpp"

namespace biotope::particles {

struct Proposal {
  static constexpr uint64_t kUnclaimed = ~uint64_t{0};

  uint64_t key = kUnclaimed;  ///< The squared distance's bits, and then the proposer's id.
  Index partner = kNoAtom;
  uint32_t rule = 0;
};

struct RuleRound {
  ReactingAtoms atoms;
  const ReactionRule* rules;
  const Roles* of_species;
  const Roles* of_state;
  RuleSet on_bonds;
  RuleSet making_bonds;
  Proposal* proposals;
  uint64_t* claims;
  uint64_t seed;
  uint64_t step;

  [[nodiscard]] BIOTOPE_HD Roles roles(Index i) const {
    const Roles a = of_species[atoms.state.species[i]];
    const Roles b = of_state[atoms.atom_state[i]];
    const Roles both{a.first & b.first, a.second & b.second, a.catalyst & b.catalyst};
    if (((both.first | both.second) & making_bonds) == 0 || atoms.state.has_free_valence(i))
      return both;
    return {both.first & ~making_bonds, both.second & ~making_bonds, both.catalyst};
  }

  [[nodiscard]] BIOTOPE_HD bool has_won(Index i) const {
    const Proposal own = proposals[i];
    return own.partner != kNoAtom && claims[i] == own.key && claims[own.partner] == own.key;
  }
};

/// Partners that are not bonded, and catalysts, are found through a hash of these.
struct LocateReactant {
  RuleRound round;

  BIOTOPE_HD Located operator()(Index i) const {
    const State& state = round.atoms.state;
    const Roles roles = round.roles(i);
    const Vec3 at = state.box.wrap(state.at(state.position, i));
    const bool sought = ((roles.second & ~round.on_bonds) | roles.catalyst) != 0;
    return {{at.x, at.y, at.z, 0}, sought ? 0 : Located::kAbsent};
  }
};

struct Propose {
  static constexpr Index kGrain = 512;

  RuleRound round;
  HashView hash;
  float reach;     ///< Of any rule for atoms that are apart.
  float coldness;  ///< 1 / kT

  BIOTOPE_HD void operator()(Index i) const {
    const State& state = round.atoms.state;
    const Roles own = round.roles(i);
    Proposal best;
    if ((own.first & round.on_bonds) != 0) {
      state.topology.for_each_within(Exclusion::kBonds, i,
                                     [&](Index j) { consider(i, own, j, round.on_bonds, best); });
    }
    if ((own.first & ~round.on_bonds) != 0) {
      for_each_near(i, reach, [&](Index j) { consider(i, own, j, ~round.on_bonds, best); });
    }
    round.proposals[i] = best;
    if (best.partner == kNoAtom) return;
    atomic_min(round.claims + i, best.key);
    atomic_min(round.claims + best.partner, best.key);
  }

 private:
  template <class Visit>
  BIOTOPE_HD void for_each_near(Index i, float distance, const Visit& visit) const {
    const State& state = round.atoms.state;
    const Vec3 at = state.box.wrap(state.at(state.position, i));
    const float most = 1.00001F * distance + state.box.wrapping_error();
    hash.for_each_near(0, at, most, [&](Index k, Point point) {
      const Vec3 apart = state.box.between(at, point.position());
      if (glm::dot(apart, apart) < most * most && hash.order[k] != i) visit(hash.order[k]);
    });
  }

  [[nodiscard]] BIOTOPE_HD float distance2(Index i, Index j) const {
    const Vec3 apart = round.atoms.state.between(i, j);
    return glm::dot(apart, apart);
  }

  BIOTOPE_HD void consider(Index i, const Roles& own, Index j, RuleSet among,
                           Proposal& best) const {
    const uint32_t* id = round.atoms.state.id;
    const Roles other = round.roles(j);
    RuleSet fitting = own.first & other.second & among;
    // A pair that fits a rule either way round gets one chance, not two.
    if (id[j] < id[i]) fitting &= ~(other.first & own.second);
    if (fitting == 0) return;
    const float r2 = distance2(i, j);
    const uint64_t key = uint64_t{bits_of(r2)} << 32 | id[i];
    if (key > best.key || (key == best.key && id[j] > id[best.partner])) return;
    for (uint32_t rule = 0; fitting != 0; ++rule, fitting >>= 1) {
      if ((fitting & 1) == 0 || !applies(rule, i, j, r2)) continue;
      best = Proposal{key, j, rule};
      return;
    }
  }

  [[nodiscard]] BIOTOPE_HD bool applies(uint32_t index, Index i, Index j, float r2) const {
    const State& state = round.atoms.state;
    const ReactionRule& rule = round.rules[index];
    if (!(r2 < rule.within * rule.within)) return false;
    if (rule.same_species && state.species[i] != state.species[j]) return false;
    if (!rule.bonded_before && !can_meet(rule, i, j)) return false;
    const float chance =
        rule.probability *
        (rule.activation_energy > 0 ? expf(-rule.activation_energy * coldness) : 1);
    if (chance < 1) {
      const Random random(round.seed ^ uint64_t{state.id[j]} << 32, round.step, state.id[i],
                          kRuleStream);
      if (Random::fraction(random.peek(index)) >= chance) return false;
    }
    return rule.catalyst_within == 0 || has_catalyst(index, i, j);
  }

  [[nodiscard]] BIOTOPE_HD bool can_meet(const ReactionRule& rule, Index i, Index j) const {
    return !are_within(rule.least_ring - 2, i, j) &&
           (rule.bonds_apart == 0 || are_within(rule.bonds_apart, i, j));
  }

  /// Whether a path of at most this many bonds, from 1 to 4, joins two atoms.
  [[nodiscard]] BIOTOPE_HD bool are_within(uint32_t bonds, Index i, Index j) const {
    const Topology& topology = round.atoms.state.topology;
    if (bonds == 1) return topology.is_within(Exclusion::kBonds, i, j);
    // Two bonds from one atom, and the rest from the other.
    bool joined = topology.is_within(Exclusion::kAngles, i, j);
    topology.for_each_within(static_cast<Exclusion>(bonds - 2), j, [&](Index k) {
      joined |= topology.is_within(Exclusion::kAngles, i, k);
    });
    return joined;
  }

  [[nodiscard]] BIOTOPE_HD bool has_catalyst(uint32_t index, Index i, Index j) const {
    const float most = round.rules[index].catalyst_within;
    bool found = false;
    for_each_near(i, most, [&](Index k) {
      found |=
          k != j && (round.roles(k).catalyst >> index & 1) != 0 && distance2(i, k) < most * most;
    });
    return found;
  }
};

/// What the winning proposals will do.
struct RuleOutcome {
  uint32_t reactions = 0;
  uint32_t formed = 0;
  uint32_t broken = 0;
  uint32_t conversions = 0;
  uint32_t births = 0;

  BIOTOPE_HD void merge(const RuleOutcome& other) {
    reactions += other.reactions;
    formed += other.formed;
    broken += other.broken;
    conversions += other.conversions;
    births += other.births;
  }
};

struct OutcomeAt {
  RuleRound round;

  BIOTOPE_HD RuleOutcome operator()(Index i) const {
    if (!round.has_won(i)) return {};
    const Proposal won = round.proposals[i];
    const ReactionRule& rule = round.rules[won.rule];
    const Strands& strands = round.atoms.strands;
    const bool bears = rule.is_birth && strands.starts_at(i) != strands.starts_at(won.partner);
    return {1, rule.bonded_after && !rule.bonded_before ? 1U : 0U,
            rule.bonded_before && !rule.bonded_after ? 1U : 0U, rule.converts() ? 1U : 0U,
            bears ? 1U : 0U};
  }
};

/// The proposer's thread changes both atoms, which are its alone.
struct ApplyRule {
  RuleRound round;

  BIOTOPE_HD void operator()(Index i) const {
    if (!round.has_won(i)) return;
    const Index j = round.proposals[i].partner;
    const ReactionRule& rule = round.rules[round.proposals[i].rule];
    const bool from_i = round.atoms.strands.starts_at(i);
    const bool from_j = round.atoms.strands.starts_at(j);
    change(i, j, rule, rule.first);
    change(j, i, rule, rule.second);
    if (rule.is_birth && !from_i) bear(i, from_j ? j : i);
    if (rule.is_birth && !from_j) bear(j, from_i ? i : j);
  }

 private:
  BIOTOPE_HD void change(Index i, Index other, const ReactionRule& rule, Product product) const {
    const State& state = round.atoms.state;
    if (product.species != Product::kUnchanged) round.atoms.convert(i, product.species);
    if (product.state != Product::kUnchanged) round.atoms.atom_state[i] = product.state;
    if (rule.bonded_before == rule.bonded_after) return;
    if (rule.bonded_after) {
      state.topology.attach(i, other, state.id[other], rule.bond_type, state.element(i).angle);
    } else {
      state.topology.detach(i, state.topology.slot_of(i, other));
    }
  }

  BIOTOPE_HD void bear(Index child, Index parent) const {
    round.atoms.strands.parent[child] = round.atoms.state.id[parent];
    round.atoms.strands.born_at[child] = static_cast<uint32_t>(round.step);
  }
};

/// After `ApplyRule`: whether a strand that was just born has its template's sequence.
struct TrueCopyAt {
  RuleRound round;

  BIOTOPE_HD Sums<uint32_t, 1> operator()(Index i) const {
    if (!round.has_won(i)) return {};
    const Index j = round.proposals[i].partner;
    const ReactingAtoms& atoms = round.atoms;
    const auto is_born_of = [&](Index child, Index parent) {
      return atoms.strands.parent[child] == atoms.state.id[parent] &&
             atoms.strands.born_at[child] == static_cast<uint32_t>(round.step);
    };
    const bool copied = (is_born_of(i, j) || is_born_of(j, i)) &&
                        have_one_sequence(atoms.state, atoms.strands.backbone, i, j);
    return {{copied ? 1U : 0U}};
  }
};

/// The tables and buffers of a scene with rules.
template <class Backend>
class RuleEngine {
 public:
  RuleEngine(Backend& backend, const RuleBook& book, const Box& box, Index capacity)
      : backend_(backend),
        on_bonds_(book.on_bonds),
        making_bonds_(book.making_bonds),
        rules_(backend, book.rules),
        of_species_(backend, book.of_species),
        of_state_(backend, book.of_state),
        proposals_(backend, capacity),
        claims_(backend, capacity),
        totals_(backend) {
    float longest = 0;
    for (const ReactionRule& rule : book.rules) {
      if (!rule.bonded_before) reach_ = max(reach_, rule.within);
      longest = max(max(longest, reach_), rule.catalyst_within);
    }
    if (longest == 0) return;
    const float cell = reach_ > 0 ? reach_ : longest;
    const auto grid = HashGrid::over(extents_of(box, cell, 2 * cell), capacity);
    hash_.emplace(backend, capacity, std::vector{grid});
  }

  /// After a probability or an activation energy has changed.
  void retune(const RuleBook& book) { rules_.upload(book.rules); }

  /// Settles who reacts, and changes nothing yet.
  RuleOutcome propose(const ReactingAtoms& atoms, uint64_t seed, uint64_t step, float coldness) {
    round_ = RuleRound{atoms,     rules_.data(), of_species_.data(), of_state_.data(),
                       on_bonds_, making_bonds_, proposals_.data(),  claims_.data(),
                       seed,      step};
    const Index count = atoms.state.count;
    if (hash_) hash_->build(backend_, count, LocateReactant{round_});
    backend_.fill(claims_.data(), 0xFF, count * sizeof(uint64_t));
    backend_.for_each("reactions", count,
                      Propose{round_, hash_ ? hash_->view() : HashView{}, reach_, coldness});
    return totals_(backend_, count, OutcomeAt{round_});
  }

  [[nodiscard]] const uint64_t* claims() const { return claims_.data(); }

  void apply() { backend_.for_each("reactions", round_.atoms.state.count, ApplyRule{round_}); }

  uint32_t count_true_copies() {
    return totals_(backend_, round_.atoms.state.count, TrueCopyAt{round_}).of[0];
  }

 private:
  Backend& backend_;
  RuleSet on_bonds_;
  RuleSet making_bonds_;
  Buffer<ReactionRule> rules_;
  Buffer<Roles> of_species_;
  Buffer<Roles> of_state_;
  Buffer<Proposal> proposals_;
  Buffer<uint64_t> claims_;
  Totals totals_;
  float reach_ = 0;
  std::optional<SpatialHash> hash_;
  RuleRound round_{};
};

}  // namespace biotope::particles
