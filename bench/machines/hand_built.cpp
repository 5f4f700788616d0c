#include "bench/machines/hand_built.hpp"

#include "sim/machines/settings.hpp"
#include "sim/machines/tables.hpp"

namespace biotope::machines {
namespace {

struct Wheel {
  int node;
  float radius;
  float command;
};

/// The sensors are only ballast.
Design body(const std::vector<Wheel>& wheels, const std::vector<int>& sensors = {}) {
  Design design;
  for (const Wheel& wheel : wheels) {
    design.radius[wheel.node] = wheel.radius;
    design.bias[wheel.node] = wheel.command;
  }
  for (const int node : sensors) design.cone[node] = 30;
  return design;
}

}  // namespace

Design sensible_car() {
  constexpr int kEye = 7;
  Design car = body({{0, 0.35F, -1}, {2, 0.35F, -1}}, {kEye});
  car.cone[kEye] = 60;
  car.weights[0 * kNodes + kEye] = 2;
  car.weights[2 * kNodes + kEye] = 2;
  return car;
}

std::vector<Design> steady_bodies() {
  return {
      body({{0, 0.35F, 1}, {2, 0.35F, 1}}),
      body({{0, 0.15F, 1}, {2, 0.15F, 1}}),
      body({{0, 0.5F, -1}, {2, 0.5F, -1}}),
      body({{0, 0.25F, 0.3F}, {2, 0.25F, 0.3F}}, {6, 7, 8}),
      body({{0, 0.45F, 0.5F}, {2, 0.25F, 0.9F}}, {4}),
      body({{0, 0.2F, -1}, {2, 0.4F, -0.5F}}, {8}),
      body({{0, 0.3F, 0.8F}, {1, 0.3F, 0.8F}, {2, 0.3F, 0.8F}}),
      body({{0, 0.4F, -0.7F}, {1, 0.2F, 1}, {2, 0.4F, -0.7F}}, {3, 5}),
      body({{3, 0.45F, 0.8F}, {5, 0.45F, 0.8F}}),
      body({{3, 0.5F, -0.6F}, {2, 0.2F, -1}}, {7}),
      body({{0, 0.3F, 1}, {2, 0.3F, 1}, {6, 0.4F, -1}, {8, 0.4F, 1}}),
      body({{0, 0.35F, 0.6F}, {2, 0.35F, 0.6F}, {4, 0.5F, 1}, {7, 0.3F, 0.2F}}),
      body({{0, 0.4F, 1}, {2, 0.2F, 1}}),
      body({{0, 0.2F, 1}, {2, 0.4F, 0.2F}}, {1, 4}),
      body({{1, 0.2F, 0.7F}}, {2, 5, 8}),
      body({{1, 0.25F, -0.8F}}, {0, 3}),
      body({{0, 0.2F, 0.8F}, {1, 0.22F, 0.8F}}, {3, 6}),
      body({{0, 0.2F, 1}, {3, 0.35F, 1}, {6, 0.5F, 1}}),
      body({{0, 0.3F, -1}, {1, 0.15F, 0}, {2, 0.3F, -1}, {3, 0.2F, 1}, {5, 0.2F, 1}}, {4, 6, 7, 8}),
      body({{0, 0.4F, 0.5F},
            {1, 0.3F, 0.5F},
            {2, 0.4F, 0.5F},
            {3, 0.3F, 0.5F},
            {4, 0.3F, 0.5F},
            {5, 0.3F, 0.5F},
            {6, 0.2F, 0.5F},
            {7, 0.2F, 0.5F},
            {8, 0.2F, 0.5F}}),
  };
}

void install(Snapshot& snapshot, std::vector<Design> designs) {
  const Course course = read_settings<Settings>(snapshot.scene).lay_out(course_number_in(snapshot));
  const Trials trials = trials_in(snapshot.table("trials"));
  for (Index row = 0; row < snapshot.table("trials").rows && row < designs.size(); ++row) {
    trials.genomes.copy(row, designs[row].view(), 0);
    trials.start(row, course);
  }
}

std::vector<Design> designs_in(const TableData& table) {
  std::vector<Design> designs(table.rows);
  for (Index row = 0; row < table.rows; ++row) designs[row] = design_in(table, row);
  return designs;
}

}  // namespace biotope::machines
