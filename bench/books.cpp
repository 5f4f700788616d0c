#include "bench/books.hpp"

#include <algorithm>
#include <cmath>

#include "sim/particles/settings.hpp"

namespace biotope::bench {
namespace {

using Books = std::map<std::string, double>;

double sum_of(const Metrics& metrics, std::string_view start_of_name) {
  double sum = 0;
  for (const Metric& metric : metrics) {
    if (metric.name.starts_with(start_of_name)) sum += metric.number();
  }
  return sum;
}

/// Rows are sorted again and again, and each particle must keep what is its own.
Books particle_books(const Snapshot& state, const Metrics& metrics) {
  const TableData& table = state.table("particles");
  const bool bonded = table.find("formal_charge") != nullptr;
  const auto ids = table.column("id").plane<uint32_t>();
  Books books{{"particles", metrics.at("particles")}};
  const bool atoms_last = !read_settings<particles::Settings>(state.scene).changes_species();
  for (const Index row : atoms_last ? table.rows_by_id() : std::vector<Index>{}) {
    for (const char* name : {"mass", "diameter", bonded ? "formal_charge" : "charge"}) {
      books[name] += (ids[row] + 1.0) * table.column(name).plane<float>()[row];
    }
    books["species"] += (ids[row] + 1.0) * table.column("species").plane<uint32_t>()[row];
  }
  if (bonded) {
    books["bonds"] = metrics.at("bonds") - metrics.at("bonds_formed") + metrics.at("bonds_broken");
  }
  return books;
}

Books machine_books(const Snapshot& state, const Metrics& metrics) {
  const auto trial_steps =
      static_cast<uint64_t>(std::get<int64_t>(state.scene.settings.at("trial_steps").value));
  const uint64_t trials_ended = state.clock.step / trial_steps;
  Books books{{"generations", metrics.at("generation") - static_cast<double>(trials_ended)}};
  if (state.find("map") != nullptr) return books;
  const TableData& champions = state.table("champions");
  double& impossible = books["champions out of order, or worse than their generation's mean"];
  for (Index row = 0; row < champions.rows; ++row) {
    const bool in_order = champions.column("generation").plane<uint32_t>()[row] == row + 1;
    const bool best = champions.column("meals").plane<uint32_t>()[row] >=
                      champions.column("mean_meals").plane<double>()[row];
    impossible += in_order && best ? 0 : 1;
  }
  const TableData& trials = state.table("trials");
  const ColumnData& heading = trials.column("heading");
  double& bent = books["headings that are no unit vectors"];
  for (Index row = 0; row < trials.rows; ++row) {
    bent +=
        std::abs(std::hypot(heading.plane<float>(0)[row], heading.plane<float>(1)[row]) - 1) < 1e-3
            ? 0
            : 1;
  }
  return books;
}

}  // namespace

double population_books(const Metrics& metrics) {
  return metrics.at("population") + sum_of(metrics, "deaths_") - metrics.at("births") -
         sum_of(metrics, "newcomers");
}

double energy_books(const Metrics& metrics) {
  return metrics.at("energy") + sum_of(metrics, "energy_to_") - sum_of(metrics, "energy_from_");
}

Books books_of(const Snapshot& state, const Metrics& metrics) {
  const std::string& world = state.scene.world;
  if (world == "particles") return particle_books(state, metrics);
  if (world == "machines") return machine_books(state, metrics);
  if (world == "ecosystem") return {{"mass", metrics.at("total_mass")}};
  Books books{{"population", population_books(metrics)}};
  if (world == "organisms") books["energy"] = energy_books(metrics);
  return books;
}

}  // namespace biotope::bench
