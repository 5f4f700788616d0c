#include "sim/particles/metrics.hpp"

#include <algorithm>

#include <glm/matrix.hpp>

namespace biotope::particles {
namespace {

/// 0 if the axes point every way alike and 1 if they are parallel, from the largest eigenvalue of
/// the mean of u u^T. That of a symmetric 3 x 3 matrix has a closed form.
double nematic_order(const Sums<double, 7>& axes, int dimensions) {
  const double* sum = axes.of;
  if (sum[0] == 0) return 0;
  const glm::dmat3 mean(sum[1], sum[4], sum[5], sum[4], sum[2], sum[6], sum[5], sum[6], sum[3]);
  const glm::dmat3 traceless = mean / sum[0] - glm::dmat3(1.0 / 3);
  double squares = 0;
  for (int k = 0; k < 3; ++k) squares += glm::dot(traceless[k], traceless[k]);
  const double size = std::max(std::sqrt(squares / 6), 1e-12);
  const double cosine = std::clamp(glm::determinant(traceless / size) / 2, -1.0, 1.0);
  const double largest = 1.0 / 3 + 2 * size * std::cos(std::acos(cosine) / 3);
  return (dimensions * largest - 1) / (dimensions - 1);
}

void add_chemistry_metrics(const Settings& settings, const MoleculeTotals& totals,
                           const ReactionTotals& reaction_totals, Metrics& metrics) {
  metrics.insert(metrics.end(), {{"bonds", static_cast<int64_t>(totals.bond_ends / 2)},
                                 {"molecules", int64_t{totals.molecules}},
                                 {"largest_molecule", int64_t{totals.largest}},
                                 {"bonds_formed", static_cast<int64_t>(reaction_totals.formed)},
                                 {"bonds_broken", static_cast<int64_t>(reaction_totals.broken)},
                                 {"reaction_energy", reaction_totals.released}});
  if (settings.has_axes()) {
    metrics.push_back({"nematic_order", nematic_order(totals.axes, settings.box.dimensions)});
  }
}

void add_life_metrics(const Settings& settings, const ChemistryTotals& totals,
                      const ReactionTotals& reactions, Metrics& metrics) {
  const auto add = [&](bool wanted, const char* name, uint64_t count) {
    if (wanted) metrics.push_back({name, static_cast<int64_t>(count)});
  };
  const bool strands = settings.backbone.has_value();
  const bool membranes = settings.membrane.has_value();
  add(settings.has_rules(), "rules_applied", reactions.by_rules);
  add(strands, "strands", totals.strands);
  add(strands, "births", reactions.births);
  add(strands, "true_copies", reactions.true_copies);
  add(membranes, "vesicles", totals.vesicles.vesicles);
  add(membranes && strands, "protocells", totals.vesicles.protocells);
  add(membranes && strands, "strands_outside", totals.vesicles.strands_outside);
}

/// By the virial theorem. Space with an open side has no bounds to press on.
double pressure_of(const Settings& settings, double kinetic, double virial) {
  const Box& box = settings.box;
  double volume = 1;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.boundary[axis] == Boundary::kOpen) return 0;
    volume *= box.length[axis];
  }
  return settings.units.pressure * (2 * kinetic + virial) / (box.dimensions * volume);
}

/// Of the displacements, less that of the centre of mass.
double mean_square(const Measurements& measured) {
  if (measured.count == 0) return 0;
  const Displacements& moved = measured.displacements;
  double mean = moved.squares / measured.count;
  for (int axis = 0; axis < 3; ++axis) {
    const double drift = moved.weighted[axis] / measured.kinetics.mass;
    mean += drift * (drift - 2 * moved.sum[axis] / measured.count);
  }
  return std::max(mean, 0.0);
}

}  // namespace

Metrics list_metrics(const Settings& settings, const Measurements& measured) {
  const ForceTotals& forces = measured.forces;
  const double kinetic = measured.kinetics.energy * settings.units.kinetic;
  const double freedom = double{1} * measured.count * settings.box.dimensions;
  Metrics metrics{
      {"particles", int64_t{measured.count}},
      {"kinetic_energy", kinetic},
      {"potential_energy", forces.energy},
      {"total_energy", kinetic + forces.energy + measured.reaction_totals.released},
      {"temperature", measured.count > 0 ? 2 * kinetic / freedom / settings.units.boltzmann : 0.0}};
  for (int axis = 0; axis < settings.box.dimensions; ++axis) {
    metrics.push_back({std::string("momentum_") + "xyz"[axis], measured.kinetics.momentum[axis]});
  }
  metrics.push_back({"pairs", forces.pairs});
  if (measured.chemistry)
    add_chemistry_metrics(settings, measured.chemistry->molecules, measured.reaction_totals,
                          metrics);
  // New columns come last, for programs that read stats.csv by position.
  metrics.insert(metrics.end(), {{"coulomb_energy", forces.coulomb},
                                 {"pressure", pressure_of(settings, kinetic, forces.virial)},
                                 {"msd", mean_square(measured)}});
  if (measured.chemistry)
    add_life_metrics(settings, *measured.chemistry, measured.reaction_totals, metrics);
  return metrics;
}

}  // namespace biotope::particles
