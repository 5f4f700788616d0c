// The first pass: every agent picks an action from what it sees at the start of the step.
#pragma once

#include "sim/ecosystem/memory.hpp"
#include "sim/ecosystem/spill.hpp"
#include "sim/ecosystem/streams.hpp"

namespace biotope::ecosystem {

/// One of the directions that have a bit in `options`, evenly by a 16-bit draw.
template <class Word>
BIOTOPE_HD Word pick_direction(const Word& options, const Word& draw) {
  Word up_to[kDirections];
  up_to[0] = options & 1U;
  BIOTOPE_UNROLL
  for (int d = 1; d < int{kDirections}; ++d) up_to[d] = up_to[d - 1] + (options >> d & 1U);
  const Word rank = up_to[kDirections - 1] * draw >> 16;
  Word direction = 0U;
  BIOTOPE_UNROLL
  for (uint32_t d = 1; d < kDirections; ++d) direction = select(up_to[d - 1] > rank, direction, d);
  return direction;
}

/// Goes down an agent's priorities. Each takes only the lanes that are still undecided.
template <class Place>
class Decision {
  using Word = Place::Word;
  using Mask = Place::Mask;

 public:
  BIOTOPE_HD Decision(const Jar& jar, const Place& site, const Word& species,
                      const Draws<Word>& dice)
      : jar_(jar),
        site_(site),
        dice_(dice),
        species_(species),
        mass_(site.here(jar.mass)),
        habits_(jar.rules.habits[species]),
        undecided_(species != 0U) {}

  BIOTOPE_HD Intent<Word> make(const Wide<Word>& fertilizer) {
    take(mass_ < jar_.rules.minimum_mass[species_], kDie);
    const Mask roams = has(kRoams);
    const Word early_above = tactic(kEarlyCopyAbove);
    const Word surely_above = tactic(kCopyAbove);
    if (any(roams || mass_ > min(early_above, surely_above))) {
      look_for_room();
      copy(mass_ > surely_above || (mass_ > early_above && lucky(kCopyDie, kEarlyCopyChance)));
      if (any(roams)) {
        roam(roams, fertilizer);
      } else {
        bite(fertilizer);
      }
      aim_ = select(options_ != 0U, pick_direction(options_, dice_.half(kDirectionDie)) + 1U, 0U);
    } else {
      bite(fertilizer);
    }
    if (jar_.choice != nullptr) follow_brain({site_.here(jar_.choice)});
    return Intent<Word>::of(dice_.half(kPriorityDie), draw_landings(dice_.half(kLandingsDie)),
                            action_, aim_);
  }

 private:
  /// Which of the eight draws settles what.
  enum Die : uint8_t {
    kPriorityDie,
    kLandingsDie,
    kDirectionDie,
    kCopyDie,
    kSnackDie,
    kTurnDie,
    kRestDie,
    kWanderDie,
  };

  [[nodiscard]] BIOTOPE_HD Word tactic(Tactic which) const {
    return jar_.tactic(site_, species_, which);
  }

  [[nodiscard]] BIOTOPE_HD Mask lucky(Die die, Tactic chance) const {
    return dice_.half(die) < tactic(chance);
  }

  [[nodiscard]] BIOTOPE_HD Mask has(Habit habit) const { return (habits_ & habit) != 0U; }

  BIOTOPE_HD Mask take(const Mask& wanted, Action action) {
    const Mask taken = undecided_ && wanted;
    action_ = select(taken, action, action_);
    undecided_ = undecided_ && !taken;
    return taken;
  }

  /// Takes an action on a random one of `options`, if there is any.
  BIOTOPE_HD void claim(const Word& options, Action action) {
    options_ = select(take(options != 0U, action), options, options_);
  }

  /// Death is still forced, and one that chooses to idle may still bite.
  BIOTOPE_HD void follow_brain(const Intent<Word>& choice) {
    const Mask thinks = choice.bits != 0U && action_ != kDie;
    action_ =
        select(thinks && (choice.action() != kIdle || action_ != kBite), choice.action(), action_);
    aim_ = select(thinks, choice.aim(), aim_);
  }

  BIOTOPE_HD void look_for_room() {
    BIOTOPE_UNROLL
    for (uint32_t d = 0; d < kDirections; ++d) {
      if (site_.wall(d)) continue;
      free_ = select(site_.beside(jar_.species, d) == 0U, free_ | 1U << d, free_);
    }
  }

  BIOTOPE_HD void copy(const Mask& ripe) {
    claim(select(ripe, free_, 0U), kCopy);
    take(ripe, kIdle);
  }

  BIOTOPE_HD void roam(const Mask& roams, const Wide<Word>& fertilizer) {
    heading_ = site_.here(jar_.heading);
    hunt();
    bite(fertilizer);
    undecided_ = undecided_ && roams;
    wander();
  }

  BIOTOPE_HD void hunt() {
    const Word heaviest = min(mass_ >> 1, kMostMass - mass_);
    const Mask peckish = mass_ < tactic(kSnackBelow) && lucky(kSnackDie, kSnackChance);
    const Word prey_codes = jar_.rules.prey[species_];
    const Word snack_codes = select(peckish, jar_.rules.snacks[species_], 0U);
    Word prey = 0U;
    Word snacks = 0U;
    BIOTOPE_UNROLL
    for (uint32_t d = 0; d < kDirections; ++d) {
      const Word code = site_.beside(jar_.species, d);
      const Word bit = select(site_.beside(jar_.mass, d) > heaviest, 0U, 1U << d);
      prey = select(has_bit(prey_codes, code), prey | bit, prey);
      snacks = select(has_bit(snack_codes, code), snacks | bit, snacks);
    }
    const Word seen = select(has(kLooksAround), 0b111111U, 1U << heading_);
    claim(select((prey & seen) != 0U, prey, snacks) & seen, kHunt);
  }

  BIOTOPE_HD void bite(const Wide<Word>& fertilizer) {
    const Word size = jar_.rules.bite[species_];
    const Mask enough = !(fertilizer.low < size) || fertilizer.high != 0U;
    take(size != 0U && enough && !(mass_ + size > kMostMass), kBite);
  }

  BIOTOPE_HD void wander() {
    // The low bits of the draw, whose high ones may yet pick a way round.
    const Word anywhere = (dice_.half(kDirectionDie) * 216U & 0xFFFFU) * kDirections >> 16;
    heading_ = select(undecided_ && lucky(kTurnDie, kTurnChance), anywhere, heading_);
    if (jar_.traits[kMemory] != nullptr) head_back();
    take(mass_ < tactic(kRestBelow) && lucky(kRestDie, kRestChance), kIdle);

    const Mask restless = mass_ > tactic(kWanderAbove) && lucky(kWanderDie, kWanderChance);
    const Word ahead = free_ & 1U << heading_;
    claim(select(restless, select(ahead == 0U && has(kTurnsWhenBlocked), free_, ahead), 0U), kMove);
    site_.store(jar_.heading, heading_);
  }

  BIOTOPE_HD void head_back() {
    const WayBack<Word> way(site_.here(jar_.traits[kMemory]));
    const Mask strayed = undecided_ && way.steps > jar_.rules.return_beyond[species_];
    if (!any(strayed)) return;
    const Draws<Word> more(jar_.seed, *jar_.step, site_.cell(), kReturnStream);
    heading_ = select(strayed && more.half(0) < tactic(kReturnChance), way.direction, heading_);
  }

  const Jar& jar_;
  const Place& site_;
  Draws<Word> dice_;
  Word species_;
  Word mass_;
  Word habits_;
  Word heading_ = 0U;
  Word free_ = 0U;  ///< A bit for each direction, as are the options.
  Word options_ = 0U;
  Word action_ = kIdle;
  Word aim_ = 0U;
  Mask undecided_;
};

template <class Word>
BIOTOPE_HD Draws<Word> draws_of_step(const Jar& jar, const Word& cell) {
  return Draws<Word>(jar.seed, *jar.step, cell, kStepStream);
}

struct Decide {
  template <class Place>
  BIOTOPE_HD static void at(const Jar& jar, const Place& site) {
    choose(jar, site, gather_spills(jar, site), [&] { return draws_of_step(jar, site.cell()); });
  }

  /// What follows the spills. `draw` gives `draws_of_step`, at least for the cells with an agent.
  template <class Place, class Word, class Draw>
  BIOTOPE_HD static void choose(const Jar& jar, const Place& site, const Wide<Word>& fertilizer,
                                const Draw& draw) {
    const Word species = site.here(jar.species);
    Word intent = 0U;
    if (any(species != 0U))
      intent = Decision<Place>(jar, site, species, draw()).make(fertilizer).bits;
    site.store(jar.intent, intent);
  }
};

}  // namespace biotope::ecosystem
