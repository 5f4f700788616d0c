#include <numbers>
#include <numeric>

#include <fmt/format.h>

#include "host/cpu/backend.hpp"
#include "host/cpu/isa.hpp"
#include "sim/particles/tree/octree.hpp"
#include "tests/sim/particles/reference.hpp"

namespace biotope::test {
namespace {

/// Unit point charges that attract each other.
Snapshot stars(const Changes& changes) {
  return set_up("explosion", Changes{"layout=plummer", "count=1500", "coulomb_constant=-1",
                                     "species.heavy.mass=1", "softening=0", "min_distance=1e-3",
                                     "accuracy=1e-3"} +
                                 changes);
}

template <class Place>
Snapshot placed(Snapshot start, const Place& place) {
  Vectors at = vectors_of(start, "position");
  for (size_t i = 0; i < at.size(); ++i) at[i] = place(i, at[i]);
  set_vectors(start, "position", at);
  return start;
}

Snapshot neutral_plasma(const Changes& changes = {}) {
  Snapshot start = set_up("plasma", Changes{"cutoff=tree", "boundary=walls", "layout=random",
                                            "count=1500", "min_distance=1e-3"} +
                                        changes);
  std::ranges::fill(start.table("particles").column("diameter").plane<float>(), 0.0F);
  return start;
}

/// Pair by pair, in float64.
struct DirectSum {
  Vectors forces;
  double energy = 0;
  double virial = 0;

  explicit DirectSum(const Snapshot& start) {
    const auto settings = read_settings<particles::Settings>(start.scene);
    const Vectors at = vectors_of(start, "position");
    const auto charge = start.table("particles").column("charge").plane<float>();
    forces.assign(at.size(), glm::dvec3(0));
    for (size_t i = 0; i < at.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        const glm::dvec3 apart = at[i] - at[j];
        const double s2 = glm::dot(apart, apart) + std::pow(settings.tree.softening, 2);
        const double held = std::max<double>(std::sqrt(s2), settings.law.min_distance);
        const double slope =
            double{settings.law.coulomb_constant} * charge[i] * charge[j] / (held * held * held);
        forces[i] += slope * apart;
        forces[j] -= slope * apart;
        energy += slope * (3 * held * held - s2) / 2;
        virial += slope * glm::dot(apart, apart);
      }
    }
  }
};

void check_tree(const Backend& backend, const std::string& what, Snapshot start) {
  const DirectSum exact(start);
  for (const double accuracy : {1e-2, 1e-3, 1e-4}) {
    INFO(what, " at ", accuracy);
    start.scene.settings["accuracy"] = {accuracy};
    const Trial trial(backend, start);
    CHECK(relative_error(vectors_of(trial->snapshot(), "force"), exact.forces) < accuracy);
    CHECK(std::abs(trial.metric("coulomb_energy") - exact.energy) <
          accuracy * (std::abs(exact.energy) + trial.metric("particles")));
  }
}

TEST_ON_BOTH("the tree's forces are within accuracy of the float64 sum") {
  check_tree(backend, "a Plummer sphere", stars({}));
  check_tree(backend, "a softened one", stars({"softening=1"}));
  check_tree(backend, "a neutral plasma", neutral_plasma());
  check_tree(backend, "the same in a plane", neutral_plasma({"dimensions=2"}));
  check_tree(backend, "a disc", stars({"layout=disc", "inclination=30", "softening=0.3"}));
  check_tree(backend, "two distant clouds", stars({"layout=clouds", "separation=20000"}));
  check_tree(backend, "a line", placed(stars({}), [](size_t i, glm::dvec3) {
               return glm::dvec3(0.5, 0.25, 0.125) * static_cast<double>(i);
             }));
}

TEST_ON_BOTH("the tree copes with coincident particles, an outlier and a collapse") {
  const auto shrunk = [](double factor) {
    return placed(stars({"min_distance=0.1"}),
                  [=](size_t, glm::dvec3 at) { return 3.0 + factor * at; });
  };
  check_tree(backend, "under the floor", shrunk(1e-3));
  check_tree(backend, "across the floor", shrunk(0.02));
  check_tree(backend, "about the floor", shrunk(0.2));
  check_tree(backend, "coincident",
             placed(stars({"min_distance=0.1"}), [](size_t i, glm::dvec3 at) {
               return i % 3 == 0 ? at : glm::dvec3(i % 3, 2, 3);
             }));
  check_tree(backend, "an outlier", placed(stars({}), [](size_t i, glm::dvec3 at) {
               return i == 7 ? glm::dvec3(1e15, -3e12, 0) : at;
             }));
  for (const int count : {0, 1, 2, 17, 33}) {
    const Snapshot few = stars({fmt::format("count={}", count)});
    const Trial trial(backend, few);
    CHECK(trial.metric("coulomb_energy") == doctest::Approx(DirectSum(few).energy).epsilon(1e-3));
  }
}

TEST_CASE("the tree is as accurate with each instruction set") {
  const Isa best = active_isa();
  for (const Isa isa : {Isa::kBaseline, Isa::kAvx2, best}) {
    limit_isa(isa);
    check_tree("cpu", isa_name(isa), neutral_plasma());
  }
}

TEST_CASE("the octree has room for its deepest shape, and its leaves hold every point once") {
  // Each clump is a full leaf and one more point, with a lone point at every level above it.
  std::vector<float> planes[3];
  const auto add = [&](Vec3 at) {
    for (int axis = 0; axis < 3; ++axis) planes[axis].push_back(at[axis]);
  };
  for (int clump = 0; clump < 20; ++clump) {
    const Vec3 corner(std::ldexp(1.0F, clump), 0, 0);
    for (Index k = 0; k < particles::kLeafSize; ++k) add(corner);
    for (int level = 0; level < 18; ++level)
      add(corner + Vec3(0, std::ldexp(1.0F, clump - level), 0));
  }
  const auto count = static_cast<Index>(planes[0].size());
  std::vector<float> probes;
  for (const auto& plane : planes) probes.insert(probes.end(), plane.begin(), plane.end());
  const particles::State state{
      .box = {}, .count = count, .probe = {probes.data(), count}, .charge = probes.data()};
  CpuBackend backend;
  particles::Octree octree(backend, state);
  octree.build(backend, state);
  const particles::OctreeView tree = octree.view();
  CHECK(*tree.cell_count > count);
  REQUIRE(*tree.cell_count <= particles::Octree::most_cells(count));
  Index covered = 0;
  for (Index k = 0; k < *tree.cell_count; ++k) {
    if (tree.links[k].next != k + 1) continue;
    CHECK(tree.links[k].first == covered);
    CHECK(tree.links[k + 1].first - covered <= particles::kLeafSize);
    covered = tree.links[k + 1].first;
  }
  CHECK(covered == count);
}

TEST_ON_BOTH("cores, contacts, bonds and exclusions act with the tree as with a long reach") {
  const Changes open{"boundary=walls", "accuracy=1e-5"};
  const std::pair<const char*, Changes> scenes[] = {
      {"water", {"count=192", "lj_cutoff=6"}},
      {"soup", {"count=300"}},
      {"membrane", {"count=300", "species.head.charge=0.5"}},
      {"plasma", {"count=300", "layout=random"}}};
  for (const auto& [scene, changes] : scenes) {
    const std::string name = scene;
    INFO(name);
    const Trial tree(backend, set_up(scene, open + changes + Changes{"cutoff=tree"}));
    tree->advance(45);
    Snapshot same = tree->snapshot();
    same.scene.settings["cutoff"] = {"sharp"};
    same.scene.settings["range"] = {1e6};
    const Trial direct("cpu", same);
    direct->refresh();
    // The core ends at two diameters under a tree, where its force is 1.5e-3.
    CHECK(relative_error(vectors_of(same, "force"), vectors_of(direct->snapshot(), "force")) <
          2e-3);
    CHECK(tree.metric("pressure") == doctest::Approx(direct.metric("pressure")).epsilon(2e-3));
  }
}

TEST_ON_BOTH("a run with a tree is reproducible") {
  check_reproducible(backend, set_up("galaxies", {"count=400"}), 12);
  check_reproducible(backend, set_up("plasma", {"count=300", "cutoff=tree", "boundary=walls"}), 12);
}

TEST_ON_BOTH("the tree follows edits and changes of its keys") {
  const Trial trial(backend, stars({"count=300"}));
  trial->edit({.kind = Edit::Kind::kBrush, .at = {5, 5, 5}, .radius = 4, .amount = 60}, kNoIndex);
  trial->edit({.kind = Edit::Kind::kRemove}, 3);
  trial.retune({"softening=2", "accuracy=1e-5"});
  const Snapshot now = trial->snapshot();
  CHECK(trial.metric("particles") > 330);
  CHECK(relative_error(vectors_of(now, "force"), DirectSum(now).forces) < 1e-5);
}

/// From the centre of mass of equal masses, rising.
std::vector<double> radii_of(const Snapshot& snapshot) {
  const Vectors at = vectors_of(snapshot, "position");
  const glm::dvec3 centre =
      std::accumulate(at.begin(), at.end(), glm::dvec3(0)) / static_cast<double>(at.size());
  std::vector<double> radii;
  for (const glm::dvec3& one : at) radii.push_back(glm::distance(one, centre));
  std::ranges::sort(radii);
  return radii;
}

TEST_CASE("a Plummer sphere and a disc start in virial equilibrium") {
  const Trial sphere("cpu", stars({"count=20000", "scale_radius=10"}));
  const double energy = -3 * std::numbers::pi / 32 * 20000 * 20000 / 10;
  CHECK(sphere.metric("potential_energy") == doctest::Approx(energy).epsilon(0.02));
  CHECK(sphere.metric("kinetic_energy") == doctest::Approx(-energy / 2).epsilon(0.02));
  CHECK(radii_of(sphere->snapshot())[10000] == doctest::Approx(13.05).epsilon(0.02));
  const Trial disc("cpu", set_up("galaxies", {"layout=disc", "count=20000"}));
  CHECK(2 * disc.metric("kinetic_energy") ==
        doctest::Approx(-disc.metric("potential_energy")).epsilon(0.05));
}

TEST_ON_BOTH("a uniform ball explodes as its closed form says") {
  const Trial ball(backend, stars({"layout=ball", "count=1419", "coulomb_constant=1",
                                   "temperature=0", "integrator=rk4", "dt=0.1"}));
  // The ball is laid out from the middle, and its surface is rough.
  const auto inner_radius = [&](size_t count) {
    const Vectors at = vectors_of(ball->snapshot(), "position");
    double sum = 0;
    for (size_t i = 0; i < count; ++i) sum += glm::distance(at[i], at[0]);
    return sum;
  };
  const std::map<size_t, double> before{{200, inner_radius(200)}, {800, inner_radius(800)}};
  ball->advance(12);
  // Every radius grows by the same factor x, where x'' = (4 pi n / 3) / x^2.
  for (const auto& [count, radius] : before) {
    const double x = inner_radius(count) / radius;
    const double time = (std::sqrt(x * (x - 1)) + std::acosh(std::sqrt(x))) /
                        std::sqrt(8 * std::numbers::pi * 0.5 / 3);
    CHECK(time == doctest::Approx(1.2).epsilon(0.01));
  }
}

TEST_ON_BOTH("twelve cold ions in a round trap make an icosahedron") {
  const Trial ions(backend, set_up("ion-trap", {"count=12", "temperature=0.01", "dt=0.25",
                                                "final_temperature=0", "cooling_steps=600"}));
  ions->advance(1000);
  const Vectors at = vectors_of(ions->snapshot(), "position");
  // Thomson's energy of 49.165 at a radius of 1 balances the trap's 6 r^2.
  const double radius = std::cbrt(49.165253 / 12);
  const double edge = radius / std::sin(2 * std::numbers::pi / 5);
  int edges = 0;
  for (size_t i = 0; i < at.size(); ++i) {
    for (size_t j = 0; j < i; ++j) edges += std::abs(glm::distance(at[i], at[j]) - edge) < 1e-3;
  }
  CHECK(edges == 30);
}

TEST_CASE("keys that do not fit the tree or its layouts are refused") {
  const auto refused = [](const char* scene, const Changes& changes, const char* words) {
    CHECK_THROWS_WITH_AS(set_up(scene, changes), doctest::Contains(words), InputError);
  };
  refused("plasma", {"cutoff=tree"}, "open or walls");
  refused("plasma", {"softening=1"}, "needs cutoff");
  refused("plasma", {"layout=plummer"}, "open");
  refused("galaxies", {"dimensions=2"}, "three dimensions");
  refused("galaxies", {"separation=1"}, "pericentre");
  refused("galaxies", {"species.gold.colour=gold"}, "hexadecimal");
}

}  // namespace
}  // namespace biotope::test
