#include <algorithm>
#include <numeric>

#include "host/cpu/particles/hilbert_order.hpp"
#include "tests/sim/particles/reference.hpp"

namespace biotope::test {
namespace {

double closest_distance(const Vectors& positions, double period) {
  double closest = INFINITY;
  for (size_t i = 0; i < positions.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const glm::dvec3 apart = positions[i] - positions[j];
      closest = std::min(closest, glm::length(apart - period * glm::round(apart / period)));
    }
  }
  return closest;
}

TEST_CASE("plasma starts as a neutral cubic lattice at its temperature") {
  const Snapshot start = set_up("plasma", {"count=1000"});
  const auto charges = by_id<float>(start.table("particles"), "charge");
  CHECK(std::ranges::count(charges, 1.0F) == 500);
  CHECK(std::ranges::count(charges, -1.0F) == 500);
  CHECK(std::abs(std::accumulate(charges.begin(), charges.begin() + 500, 0.0F)) < 60);
  CHECK(closest_distance(vectors_of(start, "position"), std::cbrt(2000)) ==
        doctest::Approx(std::cbrt(2)));
  CHECK(Trial("cpu", start).metric("temperature") == doctest::Approx(1));
}

TEST_CASE("random layouts have no overlap, across periodic edges too") {
  CHECK(closest_distance(vectors_of(set_up("plasma", {"count=1000", "layout=random"}), "position"),
                         std::cbrt(2000)) > 0.9999);
  for (const char* layout : {"layout=ball", "layout=clouds"}) {
    CHECK(closest_distance(vectors_of(set_up("plasma", {"count=700", layout}), "position"), 1e9) >
          0.9999);
  }
}

TEST_CASE("burst starts at rest in the middle of its box") {
  const Snapshot start = set_up("burst");
  CHECK(read_settings<particles::Settings>(start.scene).box.length[0] == 1024);
  const auto xs = by_id<float>(start.table("particles"), "position");
  CHECK(std::ranges::min(xs) == doctest::Approx(256).epsilon(0.01));
  CHECK(std::ranges::max(xs) == doctest::Approx(768).epsilon(0.01));
  CHECK(Trial("cpu", start).metric("kinetic_energy") == 0);
}

TEST_CASE("impossible particle scenes are refused with the cause") {
  const auto error = [](const Changes& changes) {
    return input_error([&] { const Trial trial("cpu", set_up("plasma", changes)); });
  };
  CHECK_CONTAINS(error({"count=64"}), "twice the longest reach");
  CHECK_CONTAINS(error({"count=1000", "cutoff=none"}), "set boundary to open or walls");
  CHECK_CONTAINS(error({"count=1000", "layout=random", "density=3"}), "density");
  CHECK_CONTAINS(error({"count=1000", "species.plus.mass=0"}), "species.plus.mass");
}

TEST_CASE("the Hilbert order steps from each cell to one beside it") {
  for (const int dimensions : {2, 3}) {
    constexpr Index kSide = 32;
    const Index count = kSide * kSide * (dimensions == 3 ? kSide : 1);
    std::vector<float> anchors(3 * size_t{count});
    std::vector<float> ones(count, 1);
    particles::State state{.box = {dimensions}, .count = count};
    state.reference = {anchors.data(), count};
    state.root = state.extent = ones.data();
    for (Index i = 0; i < count; ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        state.reference[axis][i] = static_cast<float>(i >> 5 * axis & (kSide - 1));
      }
    }
    CpuBackend backend(1);
    particles::ReachSummary census{{{}, 3}};
    census.all = census.of_level[0] = {count, {1, 1}, {1, 1}, 3};
    particles::HilbertOrder sort(backend, count);
    const Index* order = sort(state, census);
    Index jumps = 0;
    for (Index k = 1; k < count; ++k) {
      const Vec3 step =
          state.at(state.reference, order[k]) - state.at(state.reference, order[k - 1]);
      jumps += glm::dot(step, step) == 1 ? 0 : 1;
    }
    CHECK(jumps == 0);
  }
}

}  // namespace
}  // namespace biotope::test
