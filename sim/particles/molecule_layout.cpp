#include <algorithm>
#include <numbers>
#include <numeric>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include "biotope/error.hpp"
#include "sim/particles/layouts.hpp"
#include "sim/particles/packing.hpp"
#include "sim/particles/streams.hpp"

namespace biotope::particles {
namespace {

/// The scene's molecules, and its free atoms as molecules of one, each with its final count.
std::vector<Molecule> deal(const Settings& settings) {
  std::vector<Molecule> kinds = settings.molecules;
  for (uint32_t code = 0; code < settings.species.size(); ++code) {
    const Species& species = settings.species[code];
    kinds.push_back({species.name, {{code}, {Vec3(0)}, {}}, 0, species.count, species.share});
  }
  uint64_t rest = settings.count;
  for (Molecule& kind : kinds) {
    kind.count = std::min(kind.count, rest / kind.atoms.count());
    rest -= kind.count * kind.atoms.count();
  }
  // Each takes its share of what is left, so that what one cannot use goes to the next.
  for (auto kind = kinds.begin(); kind != kinds.end(); ++kind) {
    if (kind->share == 0) continue;
    const double shares = std::transform_reduce(kind, kinds.end(), 0.0, std::plus{},
                                                [](const Molecule& one) { return one.share; });
    const auto atoms =
        static_cast<uint64_t>(std::round(static_cast<double>(rest) * (kind->share / shares)));
    kind->count += atoms / kind->atoms.count();
    rest -= atoms - atoms % kind->atoms.count();
  }
  std::ranges::stable_sort(kinds, {}, [](const Molecule& kind) {
    return std::pair{kind.place, -int64_t{kind.atoms.count()}};
  });
  return kinds;
}

/// Four atoms to a cell, unless they are so wide that each would be listed in very many cells.
size_t packing_cells(const Settings& settings, std::span<const Molecule> kinds) {
  const int dimensions = settings.box.dimensions;
  double bulk = 0;  // Of the atoms' bounding boxes, in volumes of the box.
  for (const Molecule& kind : kinds) {
    for (const uint32_t code : kind.atoms.species) {
      double share = 1;
      for (int axis = 0; axis < dimensions; ++axis) {
        share *= std::min(1.0F, settings.species[code].diameter / settings.box.length[axis]);
      }
      bulk += share * static_cast<double>(kind.count);
    }
  }
  constexpr double kUsualBulk = 32;
  return static_cast<size_t>(static_cast<double>(settings.count) / 4 /
                             std::max(bulk / kUsualBulk, 1.0));
}

Vec3 middle_of(const Atoms& atoms) {
  return std::accumulate(atoms.positions.begin(), atoms.positions.end(), Vec3(0)) /
         static_cast<float>(atoms.count());
}

glm::quat random_turn(int dimensions, Random& random) {
  const Vec2 about_z = random.normal_pair();
  const Vec2 tilt = dimensions == 3 ? random.normal_pair() : Vec2(0);
  return glm::normalize(glm::quat(about_z.x, tilt.x, tilt.y, about_z.y));
}

class MoleculePlacer {
 public:
  MoleculePlacer(const Settings& settings, size_t cells, uint64_t seed)
      : settings_(settings),
        seed_(seed),
        middle_(settings.box, settings.fill, 1),
        packing_(settings.box, Region(settings.box, 1, cells)),
        centre_(middle_.corner + middle_.sides / 2.0) {}

  /// Two layers round the middle of the box, with each molecule's last atom between them.
  void add_shell(std::span<const Molecule> kinds) {
    std::vector<const Molecule*> members;
    double length = 0;
    for (const Molecule& kind : kinds) {
      members.insert(members.end(), kind.count, &kind);
      length = std::max<double>(length, glm::length(axis_of(kind.atoms)) + diameter(kind, 0));
    }
    if (members.empty()) return;
    for (auto k = static_cast<Index>(members.size()); k > 1; --k) {
      std::swap(members[k - 1], members[Random(seed_, 0, k, kSpeciesStream).below(k)]);
    }
    // Each layer has `shell_area` halfway up its molecules.
    const bool flat = settings_.box.dimensions == 2;
    const double area = static_cast<double>(members.size()) * settings_.shell_area;
    const double radius =
        flat ? area / (4 * std::numbers::pi)
             : std::sqrt(std::max(area / (8 * std::numbers::pi) - length * length / 4, 0.0));
    hollow_ = radius - length;
    if (hollow_ < length / 3) throw InputError("too few molecules to close a shell; raise count");
    const double ratio = std::pow((radius - length / 2) / (radius + length / 2), flat ? 1 : 2);
    const auto inner =
        static_cast<size_t>(static_cast<double>(members.size()) * ratio / (1 + ratio));
    add_layer(std::span(members).first(inner), radius, -1);
    add_layer(std::span(members).subspan(inner), radius, 1);
  }

  void scatter(const Molecule& kind) {
    if (kind.place == Place::kInside && kind.count > 0 && hollow_ <= 0) {
      throw InputError(fmt::format("molecule.{}.place is inside, but none is shell", kind.name));
    }
    const Vec3 middle = middle_of(kind.atoms);
    for (uint64_t placed = 0; placed < kind.count; ++placed) {
      Random random(seed_, 0, atoms_.count(), kPlaceStream);
      for (int tries = 0; !try_to_fit(kind, middle, random);) {
        if (++tries < kMostTries) continue;
        throw InputError(fmt::format("only {} of {} of {} fit without overlap; lower density",
                                     placed, kind.count, kind.name));
      }
      add(kind);
    }
  }

  Atoms take() { return std::move(atoms_); }

 private:
  static Vec3 axis_of(const Atoms& atoms) {
    return atoms.positions.front() - atoms.positions.back();
  }

  [[nodiscard]] float diameter(const Molecule& kind, Index atom) const {
    return settings_.species[kind.atoms.species[atom]].diameter;
  }

  /// On a Fibonacci spiral, which covers a sphere evenly.
  void add_layer(std::span<const Molecule*> members, double radius, float outward) {
    const auto count = static_cast<double>(members.size());
    const bool flat = settings_.box.dimensions == 2;
    for (size_t k = 0; k < members.size(); ++k) {
      const Molecule& kind = *members[k];
      const double z = flat ? 0 : 1 - (2 * static_cast<double>(k) + 1) / count;
      const double turn =
          2 * std::numbers::pi * static_cast<double>(k) / (flat ? count : std::numbers::phi);
      const Vec3 normal(std::sqrt(1 - z * z) * glm::dvec2(std::cos(turn), std::sin(turn)), z);
      const Vec3 foot =
          centre_ + normal * static_cast<float>(
                                 radius + outward * diameter(kind, kind.atoms.count() - 1) / 2);
      const Vec3 axis = axis_of(kind.atoms);
      const glm::quat upright(axis == Vec3(0) ? normal : glm::normalize(axis), outward * normal);
      trial_ = kind.atoms.positions;
      for (Vec3& at : trial_) at = foot + upright * (at - kind.atoms.positions.back());
      if (!std::ranges::all_of(trial_, [&](Vec3 at) { return in_box(at, true); })) {
        throw InputError("the shell does not fit in the box; lower density");
      }
      add(kind);
    }
  }

  [[nodiscard]] Vec3 place_for(const Molecule& kind, Random& random) const {
    if (kind.place != Place::kInside) return middle_.draw_place(random);
    return centre_ + static_cast<float>(hollow_) * point_in_ball(settings_.box.dimensions, random);
  }

  [[nodiscard]] bool in_box(Vec3 at, bool even_if_periodic) const {
    const Box& box = settings_.box;
    for (int axis = 0; axis < box.dimensions; ++axis) {
      if (box.periodic(axis) && !even_if_periodic) continue;
      if (at[axis] < 0 || at[axis] > box.length[axis]) return false;
    }
    return true;
  }

  /// Leaves the positions in `trial_`. A try ends at the first overlap, however large the molecule.
  bool try_to_fit(const Molecule& kind, Vec3 middle, Random& random) {
    const Vec3 centre = place_for(kind, random);
    const glm::quat turn = random_turn(settings_.box.dimensions, random);
    trial_.clear();
    for (Index atom = 0; atom < kind.atoms.count(); ++atom) {
      const Vec3 at = settings_.box.wrap(centre + turn * (kind.atoms.positions[atom] - middle));
      if (!in_box(at, false) || !packing_.is_clear(at, diameter(kind, atom))) return false;
      trial_.push_back(at);
    }
    return true;
  }

  void add(const Molecule& kind) {
    for (Index atom = 0; atom < trial_.size(); ++atom)
      packing_.add(trial_[atom], diameter(kind, atom));
    atoms_.append(kind.atoms, trial_);
  }

  const Settings& settings_;
  uint64_t seed_;
  Region middle_;
  Packing packing_;
  Vec3 centre_;
  double hollow_ = 0;  ///< The radius of the space inside the shell.
  std::vector<Vec3> trial_;
  Atoms atoms_;
};

}  // namespace

Vec3 point_in_ball(int dimensions, Random& random) {
  Vec3 point(0);
  do {
    for (int axis = 0; axis < dimensions; ++axis) point[axis] = random.uniform(-1, 1);
  } while (glm::length(point) > 1);
  return point;
}

std::vector<Vec3> turned_at_random(const Atoms& atoms, Vec3 centre, int dimensions,
                                   Random& random) {
  const glm::quat turn = random_turn(dimensions, random);
  const Vec3 middle = middle_of(atoms);
  std::vector<Vec3> positions = atoms.positions;
  for (Vec3& at : positions) at = centre + turn * (at - middle);
  return positions;
}

Atoms lay_out_molecules(const Settings& settings, uint64_t seed) {
  const std::vector<Molecule> kinds = deal(settings);
  const auto loose = std::ranges::upper_bound(kinds, Place::kShell, {}, &Molecule::place);
  MoleculePlacer filling(settings, packing_cells(settings, kinds), seed);
  filling.add_shell({kinds.begin(), loose});
  std::for_each(loose, kinds.end(), [&](const Molecule& kind) { filling.scatter(kind); });
  return filling.take();
}

}  // namespace biotope::particles
