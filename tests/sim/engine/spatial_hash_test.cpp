#include "sim/engine/spatial_hash.hpp"

#include <doctest/doctest.h>
#include <glm/glm.hpp>

#include "host/cpu/backend.hpp"
#include "sim/particles/streams.hpp"

namespace biotope::test {
namespace {

using Kind = Extent::Kind;

struct LocateInList {
  const Vec3* positions;

  Located operator()(Index i) const {
    return {{positions[i].x, positions[i].y, positions[i].z, 0}};
  }
};

/// How many points in reach were not visited, or were visited twice.
int faults_of_queries(const std::array<Extent, 3>& extents, size_t buckets, float reach) {
  constexpr Index kCount = 600;
  std::vector<Vec3> positions(kCount, Vec3(0));
  for (Index i = 0; i < kCount; ++i) {
    Random random(1, 0, i, particles::kVelocityStream);
    for (int axis = 0; axis < 3; ++axis) {
      // Some lie exactly on the edges of cells, and some below zero.
      const float x = i % 4 == 0 ? static_cast<float>(random.below(20)) : 20 * random.uniform();
      if (extents[axis].kind == Kind::kFlat) continue;
      positions[i][axis] = extents[axis].kind == Kind::kUnbounded ? x - 10 : x;
    }
  }
  CpuBackend backend(2);
  SpatialHash hash(backend, kCount, {HashGrid::over(extents, buckets)});
  hash.build(backend, kCount, LocateInList{positions.data()});
  int faults = 0;
  for (const Vec3 centre : positions) {
    std::vector<int> visits(kCount);
    hash.view().for_each_near(0, centre, reach,
                              [&](Index k, Point) { ++visits[hash.view().order[k]]; });
    for (Index i = 0; i < kCount; ++i) {
      glm::dvec3 apart = glm::dvec3(positions[i]) - glm::dvec3(centre);
      for (int axis = 0; axis < 3; ++axis) {
        if (extents[axis].kind == Kind::kPeriodic) apart[axis] = std::remainder(apart[axis], 20);
      }
      faults += visits[i] > 1 || (visits[i] == 0 && glm::length(apart) <= reach) ? 1 : 0;
    }
  }
  return faults;
}

TEST_CASE("the spatial hash visits every point in reach, once") {
  for (const Kind kind : {Kind::kBounded, Kind::kPeriodic, Kind::kUnbounded}) {
    for (const Kind depth : {Kind::kFlat, kind}) {
      for (const size_t buckets : {64, 20000}) {
        for (const float reach : {0.0F, 2.0F, 11.0F}) {
          INFO(static_cast<int>(kind), " ", static_cast<int>(depth), " ", buckets, " ", reach);
          CHECK(faults_of_queries({{{kind, 20, 0.5F}, {kind, 20, 2}, {depth, 20, 3}}}, buckets,
                                  reach) == 0);
        }
      }
    }
  }
}

}  // namespace
}  // namespace biotope::test
