#include "tests/sim/particles/reference.hpp"

#include <algorithm>
#include <numbers>
#include <sstream>

#include <fmt/format.h>

#include "sim/engine/text.hpp"
#include "sim/particles/structure.hpp"

namespace biotope::test {

using particles::Cutoff;

Vectors vectors_of(const Snapshot& snapshot, const std::string& column) {
  const TableData& table = snapshot.table("particles");
  Vectors vectors(table.rows, glm::dvec3(0));
  for (uint32_t axis = 0; axis < table.column(column).width; ++axis) {
    const auto values = by_id<float>(table, column, axis);
    for (size_t i = 0; i < values.size(); ++i) vectors[i][static_cast<int>(axis)] = values[i];
  }
  return vectors;
}

void set_vectors(Snapshot& snapshot, const std::string& column, const Vectors& values) {
  ColumnData& data = snapshot.table("particles").column(column);
  for (uint32_t axis = 0; axis < data.width; ++axis) {
    std::ranges::transform(values, data.plane<float>(axis).begin(), [&](const glm::dvec3& value) {
      return static_cast<float>(value[static_cast<int>(axis)]);
    });
  }
}

double relative_error(const Vectors& actual, const Vectors& expected) {
  double error = 0;
  double size = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    error += glm::dot(actual.at(i) - expected[i], actual[i] - expected[i]);
    size += glm::dot(expected[i], expected[i]);
  }
  return error == 0 ? 0 : std::sqrt(error / size);
}

Vectors forces_in_lammps(const ScratchFolder& folder, const std::string& script, size_t count) {
  write_file(
      folder / "in.lmp",
      script + "\nrun 0\nwrite_dump all custom f.txt fx fy fz modify sort id format float %.15g\n");
  std::istringstream dump(folder.must(
      fmt::format("lmp -in in.lmp >log || {{ cat log; false; }} && tail -n {} f.txt", count)));
  CHECK(read_file(folder / "log").find("Inconsistent image") == std::string::npos);
  Vectors forces(count);
  for (glm::dvec3& force : forces) dump >> force.x >> force.y >> force.z;
  CHECK(dump.good());
  return forces;
}

Reference::Reference(const Snapshot& snapshot)
    : positions(vectors_of(snapshot, "position")),
      velocities(vectors_of(snapshot, "velocity")),
      scene_(snapshot.scene),
      settings_(read_settings<particles::Settings>(snapshot.scene)),
      species_(by_id<uint32_t>(snapshot.table("particles"), "species")),
      charges_(by_id<float>(snapshot.table("particles"), "charge")),
      masses_(by_id<float>(snapshot.table("particles"), "mass")),
      diameters_(by_id<float>(snapshot.table("particles"), "diameter")) {
  for (const particles::Species& a : settings_.species) {
    for (const particles::Species& b : settings_.species) {
      std::string& contact = contacts_.emplace_back();
      for (const std::string& name : scene_.entries("contact")) {
        const std::string list = to_text(scene_.settings.at("contact." + name + ".between").value);
        for (const std::string_view word : words_of(list)) {
          const bool named = word == a.name + ':' + b.name || word == b.name + ':' + a.name;
          const bool starred = word == a.name + ":*" || word == b.name + ":*";
          if (named || (starred && contact.empty())) contact = "contact." + name + '.';
        }
      }
    }
  }
  if (settings_.bond_slots() > 0) structure_ = structure_of(snapshot.table("particles"), settings_);
  if (settings_.exclusion == particles::Exclusion::kNone) return;
  std::vector<std::vector<size_t>> partners(positions.size());
  for (const particles::Bond& bond : structure_.bonds) {
    excluded_.insert({bond.from, bond.to});
    partners[bond.from].push_back(bond.to);
    partners[bond.to].push_back(bond.from);
  }
  if (settings_.exclusion == particles::Exclusion::kBonds) return;
  for (const auto& around : partners) {
    for (const size_t a : around) {
      for (const size_t b : around) excluded_.insert({a, b});
    }
  }
}

Reference::Pair Reference::pair(double charges, double mean_diameter, double r,
                                const std::string& contact) const {
  const particles::PairLaw& law = settings_.law;
  const auto key = [&](const char* name) {
    return contact.empty() ? 0 : std::get<double>(scene_.settings.at(contact + name).value);
  };
  const double s = contact.empty() ? mean_diameter : key("diameter");
  const double core_end = std::pow(2, 1.0 / 6) * s;
  const double width = key("well_depth") > 0 ? key("well_width") : 0;
  const double reach = law.cutoff == Cutoff::kNone
                           ? INFINITY
                           : std::max(law.range * std::sqrt(std::abs(charges)),
                                      contact.empty() ? 2 * s : core_end + width);
  if (r >= reach) return {0, 0, reach};

  const double held = std::max({r, 0.7 * s, double{law.min_distance}});
  const double coulomb = law.coulomb_constant * charges;
  const double taper = law.cutoff == Cutoff::kSmooth ? 1 : 0;
  double force = coulomb * (1 / (held * held) - taper * held / std::pow(reach, 3));
  double energy = coulomb * (1 / held + taper * held * held / (2 * std::pow(reach, 3)) -
                             (1 + taper / 2) / reach);
  const double s6 = std::pow(s / held, 6);
  if (contact.empty()) {
    const double strength = std::pow(law.core_root, 2) / 12;
    force += 12 * strength * s6 * s6 / held;
    energy += strength * (s6 * s6 - std::pow(s / reach, 12));
  } else if (held < core_end) {
    force += 24 * key("strength") * (2 * s6 * s6 - s6) / held;
    energy += key("strength") * (4 * (s6 * s6 - s6) + 1) - key("well_depth");
  } else if (held < core_end + width) {
    const double phase = std::numbers::pi * (held - core_end) / (2 * width);
    force -= key("well_depth") * std::numbers::pi / (2 * width) * std::sin(2 * phase);
    energy -= key("well_depth") * std::pow(std::cos(phase), 2);
  }
  return {force * r / held, energy + force / held * (held * held - r * r) / 2, reach};
}

std::string Reference::table(double charges, double mean_diameter) const {
  constexpr int kRows = 5000;
  const double first = 0.701 * mean_diameter;
  const double last = pair(charges, mean_diameter, 0).reach - 1e-6;
  std::string text = fmt::format("LAW\nN {} R {} {}\n\n", kRows, first, last);
  for (int row = 0; row < kRows; ++row) {
    const double r = first + (last - first) * row / (kRows - 1);
    const Pair one = pair(charges, mean_diameter, r);
    text += fmt::format("{} {} {} {}\n", row + 1, r, one.energy, one.force);
  }
  return text;
}

glm::dvec3 Reference::between(const glm::dvec3& from, const glm::dvec3& to) const {
  glm::dvec3 apart = to - from;
  for (int axis = 0; axis < 3; ++axis) {
    const double side = settings_.box.length[axis];
    if (settings_.box.periodic(axis)) apart[axis] -= side * std::rint(apart[axis] / side);
  }
  return apart;
}

Reference::Pair Reference::pair_of(size_t i, size_t j, double r) const {
  if (excluded_.contains(std::minmax(i, j))) return {0, 0, 0};
  return pair(double{charges_[i]} * charges_[j], (double{diameters_[i]} + diameters_[j]) / 2, r,
              contacts_[species_[i] * settings_.species.size() + species_[j]]);
}

double Reference::bond_energy(const particles::Bond& bond, const Vectors& at) const {
  const particles::BondLaw& law = settings_.bonds[bond.type].law;
  const auto stretched = [&](double r) {
    const double length = law.length;
    if (law.style == particles::BondStyle::kHarmonic) return std::pow(r - length, 2);
    return -length * length * std::log(1 - std::pow(r / length, 2));
  };
  const double depth = law.breaks_at > 0 ? stretched(law.breaks_at) : 0;
  return law.stiffness / 2 * (stretched(glm::length(between(at[bond.from], at[bond.to]))) - depth);
}

double Reference::angle_energy(const particles::Angle& angle, const Vectors& at) const {
  const particles::AngleLaw& law = settings_.angles[angle.type].law;
  const auto arm = [&](Index end) { return glm::normalize(between(at[angle.corner], at[end])); };
  return law.stiffness / 2 *
         std::pow(std::acos(glm::dot(arm(angle.from), arm(angle.to))) - law.radians, 2);
}

double Reference::bonded_energy(const Vectors& at) const {
  double energy = 0;
  for (const particles::Bond& bond : structure_.bonds) energy += bond_energy(bond, at);
  for (const particles::Angle& angle : structure_.angles) energy += angle_energy(angle, at);
  return energy;
}

Vectors Reference::differentiated_forces() const {
  Vectors at = positions;
  Vectors forces(at.size(), glm::dvec3(0));
  const auto add_term = [&](std::initializer_list<size_t> atoms, const auto& energy) {
    constexpr double kNudge = 1e-7;
    for (const size_t atom : atoms) {
      for (int axis = 0; axis < 3; ++axis) {
        for (const double sign : {1, -1}) {
          at[atom][axis] = positions[atom][axis] + sign * kNudge;
          forces[atom][axis] -= sign * energy() / (2 * kNudge);
        }
        at[atom] = positions[atom];
      }
    }
  };
  for (size_t i = 0; i < at.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const auto now = [&] { return pair_of(i, j, glm::length(between(at[i], at[j]))); };
      if (now().energy != 0) add_term({i, j}, [&] { return now().energy; });
    }
  }
  for (const particles::Bond& bond : structure_.bonds) {
    add_term({bond.from, bond.to}, [&] { return bond_energy(bond, at); });
  }
  for (const particles::Angle& angle : structure_.angles) {
    add_term({angle.from, angle.corner, angle.to}, [&] { return angle_energy(angle, at); });
  }
  return forces;
}

Reference::Sum Reference::sum(const Vectors& at) const {
  Sum sum{Vectors(at.size(), glm::dvec3(0))};
  for (size_t i = 0; i < at.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const glm::dvec3 apart = between(at[j], at[i]);
      const double r = glm::length(apart);
      const Pair one = pair_of(i, j, r);
      sum.borderline_pairs += std::abs(r / one.reach - 1) < 1e-6 ? 1 : 0;
      if (r >= one.reach) continue;
      const glm::dvec3 force = r > 0 ? apart * (one.force / r) : apart;
      sum.forces[i] += force;
      sum.forces[j] -= force;
      sum.energy += one.energy;
      sum.energy_scale += std::abs(one.energy) + std::abs(charges_[i] * charges_[j]) / one.reach;
      ++sum.pairs;
    }
  }
  return sum;
}

void Reference::step() {
  const Vectors start_x = positions;
  const Vectors start_v = velocities;
  Vectors x = positions;
  Vectors v = velocities;
  const double dt = settings_.dt;
  for (const auto& [weight, ahead] : {std::pair{1, 0.5}, {2, 0.5}, {2, 1.0}, {1, 0.0}}) {
    const Vectors forces = sum(x).forces;
    for (size_t i = 0; i < x.size(); ++i) {
      const glm::dvec3 acceleration = forces[i] / double{masses_[i]};
      positions[i] += v[i] * (dt * weight / 6);
      velocities[i] += acceleration * (dt * weight / 6);
      x[i] = start_x[i] + v[i] * (dt * ahead);
      v[i] = start_v[i] + acceleration * (dt * ahead);
    }
  }
}

}  // namespace biotope::test
