#include "tests/sim/particles/reference.hpp"

#include <algorithm>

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

Reference::Reference(const Snapshot& snapshot)
    : positions(vectors_of(snapshot, "position")),
      velocities(vectors_of(snapshot, "velocity")),
      settings_(read_settings<particles::Settings>(snapshot.scene)),
      charges_(by_id<float>(snapshot.table("particles"), "charge")),
      masses_(by_id<float>(snapshot.table("particles"), "mass")),
      diameters_(by_id<float>(snapshot.table("particles"), "diameter")) {}

Reference::Pair Reference::pair(double charges, double mean_diameter, double r) const {
  const particles::PairLaw& law = settings_.law;
  const double reach = law.cutoff == Cutoff::kNone
                           ? INFINITY
                           : std::max(law.range * std::sqrt(std::abs(charges)), 2 * mean_diameter);
  if (r >= reach) return {0, 0, reach};
  const double coulomb = law.coulomb_constant * charges;
  const double core = std::pow(law.core_root, 2) / 12 * std::pow(mean_diameter, 12);
  const double taper = law.cutoff == Cutoff::kSmooth ? 1 : 0;
  const double held = std::max({r, 0.7 * mean_diameter, double{law.min_distance}});
  const double force = coulomb * (1 / (held * held) - taper * held / std::pow(reach, 3)) +
                       12 * core / std::pow(held, 13);
  const double energy = coulomb * (1 / held + taper * held * held / (2 * std::pow(reach, 3)) -
                                   (1 + taper / 2) / reach) +
                        core * (std::pow(held, -12) - std::pow(reach, -12));
  return {force * r / held, energy + force / held * (held * held - r * r) / 2, reach};
}

Reference::Sum Reference::sum(const Vectors& at) const {
  const particles::Box& box = settings_.box;
  Sum sum{Vectors(at.size(), glm::dvec3(0))};
  for (size_t i = 0; i < at.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      glm::dvec3 apart = at[i] - at[j];
      for (int axis = 0; axis < 3; ++axis) {
        const double side = box.length[axis];
        if (box.periodic(axis)) apart[axis] -= side * std::rint(apart[axis] / side);
      }
      const double r = glm::length(apart);
      const Pair one =
          pair(double{charges_[i]} * charges_[j], (double{diameters_[i]} + diameters_[j]) / 2, r);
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
