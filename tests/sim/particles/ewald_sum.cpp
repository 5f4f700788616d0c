#include "tests/sim/particles/ewald_sum.hpp"

#include <complex>
#include <numbers>

#include "sim/particles/structure.hpp"

namespace biotope::test {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;

constexpr double kWidths = 4.8;  // exp(-4.8^2) is 1e-10.

/// Calls `visit(n)` for each whole vector with no part beyond that of `most`.
template <class Visit>
void for_each_lattice_point(glm::ivec3 most, const Visit& visit) {
  for (int z = -most.z; z <= most.z; ++z) {
    for (int y = -most.y; y <= most.y; ++y) {
      for (int x = -most.x; x <= most.x; ++x) visit(glm::dvec3(x, y, z));
    }
  }
}

std::set<std::pair<size_t, size_t>> excluded_pairs(const Snapshot& snapshot,
                                                   const particles::Settings& settings) {
  std::set<std::pair<size_t, size_t>> pairs;
  if (settings.exclusion == particles::Exclusion::kNone) return pairs;
  std::vector<std::vector<size_t>> partners(snapshot.table("particles").rows);
  for (const auto& bond : structure_of(snapshot.table("particles"), settings).bonds) {
    pairs.insert(std::minmax<size_t>(bond.from, bond.to));
    partners[bond.from].push_back(bond.to);
    partners[bond.to].push_back(bond.from);
  }
  for (const auto& around : partners) {
    for (size_t a = 0; settings.exclusion == particles::Exclusion::kAngles && a < around.size();
         ++a) {
      for (size_t b = 0; b < a; ++b) pairs.insert(std::minmax(around[a], around[b]));
    }
  }
  return pairs;
}

}  // namespace

EwaldSum::EwaldSum(const Snapshot& snapshot) {
  const auto settings = read_settings<particles::Settings>(snapshot.scene);
  const glm::dvec3 side(settings.box.length[0], settings.box.length[1], settings.box.length[2]);
  const Vectors at = vectors_of(snapshot, "position");
  const auto q = by_id<float>(snapshot.table("particles"), "charge");
  const auto excluded = excluded_pairs(snapshot, settings);
  const double volume = side.x * side.y * side.z;
  const double a = 2.6 * std::pow(static_cast<double>(at.size()) / volume / volume, 1.0 / 6);
  forces.resize(at.size(), glm::dvec3(0));

  double net = 0;
  for (size_t i = 0; i < at.size(); ++i) {
    net += q[i];
    energy -= a * inv_sqrtpi * q[i] * q[i];
    for (size_t j = i; j < at.size(); ++j) {
      const glm::dvec3 nearest = at[i] - at[j] - side * glm::round((at[i] - at[j]) / side);
      for_each_lattice_point(kWidths / a / side + 0.5, [&](glm::dvec3 image) {
        const glm::dvec3 apart = nearest + image * side;
        const double r = glm::length(apart);
        const bool left_out = image == glm::dvec3(0) && excluded.contains({i, j});
        if (r == 0 || (a * r > kWidths && !left_out)) return;
        const double screened = (std::erfc(a * r) - (left_out ? 1 : 0)) / r;
        const double both = double{q[i]} * q[j];
        energy += both * screened * (i == j ? 0.5 : 1);
        const glm::dvec3 push =
            apart * both * (screened + 2 * a * inv_sqrtpi * std::exp(-a * a * r * r)) / (r * r);
        forces[i] += push;
        forces[j] -= push;
      });
    }
  }
  energy -= pi * net * net / (2 * volume * a * a);

  std::vector<std::complex<double>> waves(at.size());
  for_each_lattice_point(kWidths * a / pi * side, [&](glm::dvec3 n) {
    const glm::dvec3 k = 2 * pi * n / side;
    const double k2 = glm::dot(k, k);
    if (k2 == 0 || n.z < 0 || k2 > 4 * a * a * kWidths * kWidths) return;
    const double weight = (n.z == 0 ? 4 : 8) * pi / volume * std::exp(-k2 / (4 * a * a)) / k2;
    std::complex<double> total;
    for (size_t i = 0; i < at.size(); ++i)
      total += waves[i] = double{q[i]} * std::polar(1.0, glm::dot(k, at[i]));
    energy += weight / 2 * std::norm(total);
    for (size_t i = 0; i < at.size(); ++i)
      forces[i] += k * weight * (waves[i] * std::conj(total)).imag();
  });

  energy *= settings.law.coulomb_constant;
  for (glm::dvec3& force : forces) force *= settings.law.coulomb_constant;
}

}  // namespace biotope::test
