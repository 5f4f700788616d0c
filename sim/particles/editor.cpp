#include "sim/particles/editor.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/random.hpp"
#include "sim/particles/checks.hpp"
#include "sim/particles/layouts.hpp"
#include "sim/particles/rows.hpp"
#include "sim/particles/structure.hpp"

namespace biotope::particles {

BrushStroke::BrushStroke(const Settings& settings, uint32_t brush)
    : settings_(settings),
      stamp_(brush < settings.species.size()
                 ? Atoms{{brush}, {Vec3(0)}, {}}
                 : settings.molecules.at(brush - settings.species.size()).atoms) {}

void BrushStroke::check(const ReachSummary& reaches) const {
  if (reaches.all.count + stamp_.count() > settings_.capacity) {
    throw InputError(
        fmt::format("there is no room for more than {} particles; erase some, or restart with a "
                    "larger capacity",
                    settings_.capacity));
  }
  ReachSummary with_it = reaches;
  for (const uint32_t code : stamp_.species) {
    const Species& kind = settings_.species[code];
    const float charge = std::abs(kind.charge) + settings_.most_charge_moved().value_or(0);
    with_it.all.merge({.most = {std::sqrt(charge), std::max(kind.diameter, kind.element.extent)}});
  }
  check_box(settings_.box, with_it);
}

void BrushStroke::scatter(const Edit& edit, uint64_t seed, uint64_t step) {
  const Box& box = settings_.box;
  const auto is_clear = [&](const Point& place) {
    return is_in_box(box, place.position()) &&
           std::ranges::none_of(places_, [&](const Point& other) {
             const float contact = std::max((place.w + other.w) / 2, settings_.law.min_distance);
             return distance_in(box, place.position(), other.position()) < contact;
           });
  };
  for (uint32_t k = 0; k < edit.amount; ++k) {
    Random random(seed, step, edit.serial << 20 | k, kBrushStream);
    const Vec3 centre = edit.at + edit.radius * point_in_ball(box.dimensions, random);
    std::vector<Point> copy;
    for (const Vec3 at : turned_at_random(stamp_, centre, box.dimensions, random)) {
      copy.push_back({at.x, at.y, at.z, settings_.species[stamp_.species[copy.size()]].diameter});
    }
    if (std::ranges::all_of(copy, is_clear))
      places_.insert(places_.end(), copy.begin(), copy.end());
  }
}

TableData BrushStroke::rows(std::span<const uint32_t> taken, Index most, uint32_t first_id) const {
  const Index size = stamp_.count();
  Atoms atoms;
  std::vector<Vec3> positions(size);
  for (size_t first = 0; first < places_.size() && atoms.count() + size <= most; first += size) {
    if (std::ranges::count(taken.subspan(first, size), 0U) < size) continue;
    std::ranges::transform(std::span(places_).subspan(first, size), positions.begin(),
                           &Point::position);
    atoms.append(stamp_, positions);
  }
  TableData table = blank_particles(settings_, atoms.count(), first_id);
  put_atoms(settings_, atoms, table);
  if (settings_.bond_slots() > 0) add_structure(atoms.structure, settings_, table);
  return table;
}

void check_driving_speed(float speed, const Settings& settings) {
  const float most = 0.05F * shortest_length(settings) / settings.dt;
  if (speed <= most) return;
  throw InputError(fmt::format("a speed of {:g} is too high for dt = {:g}; the most is {:g}", speed,
                               settings.dt, most));
}

void explain(Bonding outcome) {
  if (outcome == Bonding::kNoValence) {
    throw InputError("both atoms need a free valence; cut one of their bonds first");
  }
  if (outcome == Bonding::kTooFar)
    throw InputError("these atoms are too far apart; move them closer");
}

}  // namespace biotope::particles
