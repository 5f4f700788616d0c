#include "sim/particles/ewald/parameters.hpp"

#include <algorithm>
#include <numbers>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/table_checks.hpp"
#include "sim/particles/ewald/error_estimate.hpp"

namespace biotope::particles {
namespace {

/// The share of `accuracy` that the estimate may take. The rest allows for the estimate's own
/// error, and for the particles changing between two reviews.
constexpr double kMargin = 0.7;

/// Sides with no prime factor above 5, and a few of 2, are the quickest to transform.
int quick_side(double least) {
  for (int side = std::max(static_cast<int>(std::ceil(least)), kLeastMeshSide);; ++side) {
    int rest = side;
    for (const int prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1 && side % (side < 32 ? 2 : 4) == 0) return side;
  }
}

double shortest_side(const Box& box) { return std::ranges::min(box.length); }

/// From the coarsest to one of 4,096 points a particle, each about as fine along every axis.
std::vector<std::array<int, 3>> meshes_for(const EwaldSystem& system) {
  const double longest = std::ranges::max(system.box.length);
  std::vector<std::array<int, 3>> meshes;
  for (int side = kLeastMeshSide; side <= kMostMeshSide; side = quick_side(1.02 * side)) {
    EwaldParameters one;
    for (int axis = 0; axis < 3; ++axis) {
      one.mesh[axis] = quick_side(0.98 * side * system.box.length[axis] / longest);
    }
    if (one.points() > std::min(kMostMeshPoints, 4096 * system.count + 0x1p18)) break;
    meshes.push_back(one.mesh);
  }
  return meshes;
}

/// Nanoseconds for a particle in an evaluation, as fitted on one core. Both back ends use it, so
/// that a scene means the same on each.
double cost_of(const EwaldParameters& parameters, const EwaldSystem& system) {
  constexpr double kPerPair = 1.15;
  constexpr double kPerPairOfImages = 40;  // Without vectors, and both ways round.
  constexpr double kPerSplineRow = 2.6;
  constexpr double kPerPoint = 13;
  const double reach = std::max<double>(parameters.cutoff, system.short_reach);
  const double density = system.crowding * system.count / system.box.volume();
  // Lists hold clusters, which reach about a spacing further.
  const double pairs = 2 * std::numbers::pi / 3 * std::pow(reach * std::cbrt(density) + 0.9, 3);
  const bool has_images = 2 * reach > shortest_side(system.box);
  return pairs * (has_images ? kPerPairOfImages : kPerPair) +
         kPerSplineRow * parameters.order * parameters.order +
         kPerPoint * parameters.points() / system.count;
}

/// Like `truncation_error2`, it is absolute and squared.
double aliasing_error2(const EwaldParameters& parameters, const EwaldSystem& system) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = double{system.box.length[axis]} / parameters.mesh[axis];
    const MeshError2 error = mesh_error2(parameters.splitting, spacing, parameters.order);
    sum += system.charge_density * error.of_pairs + error.of_self;
  }
  return sum;
}

/// The shortest cutoff whose squared error is `allowed`, but no shorter than is free of charge.
float cutoff_for(double splitting, double allowed, const EwaldSystem& system) {
  double x = kWidestScreening;
  for (int round = 0; round < 3; ++round) {
    const double exponent = std::log(4 * system.charge_density * splitting / (x * allowed)) / 2;
    x = std::clamp(std::sqrt(std::max(exponent, 0.0)) * 1.001, 1.5, double{kWidestScreening});
  }
  const double free = std::min(system.short_reach, kWidestScreening / splitting);
  return static_cast<float>(std::max({x / splitting, free, system.least_cutoff}));
}

/// Calls `visit(parameters)` for each that the request allows, with a cutoff that makes the squared
/// error `allowed`, if any does.
template <class Visit>
void for_each_candidate(const EwaldRequest& request, const EwaldSystem& system, double allowed,
                        const Visit& visit) {
  constexpr int kSplittings = 112;
  const auto meshes = request.mesh[0] > 0 ? std::vector{request.mesh} : meshes_for(system);
  for (int order = kLeastSplineOrder; order <= kMostSplineOrder; ++order) {
    if (request.order > 0 && order != request.order) continue;
    for (const std::array<int, 3>& mesh : meshes) {
      double spacing = 0;
      for (int axis = 0; axis < 3; ++axis) {
        spacing = std::max(spacing, double{system.box.length[axis]} / mesh[axis]);
      }
      for (int k = 0; k < (request.splitting > 0 ? 1 : kSplittings); ++k) {
        const auto tried = static_cast<float>(std::pow(0.975, k) / spacing);
        EwaldParameters one{request.splitting > 0 ? request.splitting : tried, request.cutoff, mesh,
                            order};
        if (request.cutoff == 0) {
          const double aliasing = aliasing_error2(one, system);
          one.cutoff =
              cutoff_for(one.splitting, std::max(allowed - aliasing, aliasing / 64), system);
        }
        visit(one);
      }
    }
  }
}

}  // namespace

double estimated_error(const EwaldParameters& parameters, const EwaldSystem& system) {
  return std::sqrt(aliasing_error2(parameters, system) +
                   system.charge_density *
                       truncation_error2(parameters.splitting, parameters.cutoff)) /
         system.field;
}

EwaldParameters choose_parameters(const EwaldRequest& request, const EwaldSystem& system) {
  const double longest_cutoff = kMostImages * shortest_side(system.box);
  EwaldParameters cheapest;
  for (double target = kMargin * request.accuracy; cheapest.order == 0;) {
    double least_cost = INFINITY;
    double least_error = INFINITY;
    for_each_candidate(request, system, std::pow(target * system.field, 2),
                       [&](const EwaldParameters& one) {
                         const double cost = cost_of(one, system);
                         if (cost >= least_cost || one.cutoff > longest_cutoff) return;
                         const double error = estimated_error(one, system);
                         least_error = std::min(least_error, error);
                         if (error <= target) std::tie(cheapest, least_cost) = std::pair{one, cost};
                       });
    if (!std::isfinite(least_error)) {
      throw InputError(fmt::format(
          "Ewald's real-space cutoff would pass {:g} times the box's shortest side, which is {:g}; "
          "lower ewald_cutoff or min_distance, raise ewald_splitting or ewald_mesh, or enlarge the "
          "box",
          kMostImages, shortest_side(system.box)));
    }
    target = 1.2 * std::max(least_error, target);
  }
  return cheapest;
}

double EwaldChoice::strictness_of(const EwaldSystem& system) {
  return std::sqrt(system.charge_density) / system.field;
}

bool EwaldChoice::is_outdated(const EwaldSystem& system) const {
  const double growth = strictness_of(system) / strictness;
  return growth > 0.9 / kMargin || growth < 0.4;
}

std::string EwaldChoice::report(const EwaldRequest& request, const EwaldSystem& system) const {
  const double error = estimated_error(parameters, system);
  std::string text = fmt::format(
      "Ewald sum: splitting {:.4g}, real-space cutoff {:.4g}, mesh {}, order {}; estimated force "
      "error {:.1e}",
      parameters.splitting, parameters.cutoff, fmt::join(parameters.mesh, " x "), parameters.order,
      error);
  if (error <= request.accuracy) return text;
  return fmt::format("warning: {}, which is above accuracy; leave more of the ewald_ keys unset",
                     text);
}

EwaldChoice EwaldChoice::from(const TableData& table) {
  if (table.rows != 1) throw InputError("the stored table 'ewald' must have one row");
  check_columns(table, EwaldChoice{}.table());
  check_range(table, {"splitting", "cutoff"}, 1e-15, 1e15);
  check_range(table, {"mesh"}, kLeastMeshSide, kMostMeshSide);
  check_range(table, {"order"}, kLeastSplineOrder, kMostSplineOrder);
  check_range(table, {"strictness"}, 1e-100, 1e100);
  const auto side = [&](uint32_t axis) { return table.column("mesh").plane<int32_t>(axis)[0]; };
  const EwaldChoice choice{{table.column("splitting").plane<float>()[0],
                            table.column("cutoff").plane<float>()[0],
                            {side(0), side(1), side(2)},
                            table.column("order").plane<int32_t>()[0]},
                           table.column("strictness").plane<double>()[0]};
  if (choice.parameters.points() > kMostMeshPoints)
    throw InputError("the stored mesh is too large");
  return choice;
}

TableData EwaldChoice::table() const {
  TableData table{"ewald", 1};
  table.add<float>("splitting", 1, Role::kOrder).plane<float>()[0] = parameters.splitting;
  table.add<float>("cutoff", 1, Role::kOrder).plane<float>()[0] = parameters.cutoff;
  ColumnData& mesh = table.add<int32_t>("mesh", 3, Role::kOrder);
  for (uint32_t axis = 0; axis < 3; ++axis) mesh.plane<int32_t>(axis)[0] = parameters.mesh[axis];
  table.add<int32_t>("order", 1, Role::kOrder).plane<int32_t>()[0] = parameters.order;
  table.add<double>("strictness", 1, Role::kOrder).plane<double>()[0] = strictness;
  return table;
}

}  // namespace biotope::particles
