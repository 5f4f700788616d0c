#include <set>

#include "tests/sim/particles/reference.hpp"

namespace biotope::test {
namespace {

/// Forces must be those of the edited particles at once, and a checkpoint must resume exactly.
void check_sound(const Backend& backend, const Trial& trial) {
  const Snapshot now = trial->snapshot();
  const Reference reference(now);
  CHECK(relative_error(vectors_of(now, "force"), reference.sum(reference.positions).forces) < 1e-5);
  const Trial resumed(backend, saved_and_read(now));
  resumed->advance(5);
  trial->advance(5);
  CHECK(resumed.digest() == trial.digest());
}

TEST_ON_BOTH("particles: a brush adds its species where there is room, and erasing takes it away") {
  for (const std::string dimensions : {"2", "3"}) {
    const Trial trial(backend,
                      set_up("plasma", {"count=200", "density=0.1", "dimensions=" + dimensions}));
    trial->advance(3);
    const Vec3 at(6, 5, dimensions == "2" ? 0 : 7);
    trial->edit({.at = at, .radius = 4, .brush = 1, .amount = 60, .serial = 1}, 0);

    const Snapshot brushed = trial->snapshot();
    const Vectors places = vectors_of(brushed, "position");
    const auto ids = by_id<uint32_t>(brushed.table("particles"), "id");
    const auto charges = by_id<float>(brushed.table("particles"), "charge");
    REQUIRE(places.size() > 210);
    CHECK(places.size() < 260);
    CHECK(std::set(ids.begin(), ids.end()).size() == ids.size());
    double closest = HUGE_VAL;
    for (size_t i = 200; i < places.size(); ++i) {
      CHECK(charges[i] == 1);
      CHECK(glm::distance(places[i], glm::dvec3(at)) <= 4);
      for (size_t j = 0; j < i; ++j)
        closest = std::min(closest, glm::distance(places[i], places[j]));
    }
    CHECK(closest > 0.9999);
    check_sound(backend, trial);

    Vectors outside = vectors_of(trial->snapshot(), "position");
    std::erase_if(outside, [&](auto place) { return glm::distance(place, glm::dvec3(at)) < 3; });
    trial->edit({.kind = Edit::Kind::kErase, .at = at, .radius = 3}, 0);
    CHECK(outside.size() < places.size());
    CHECK(trial.metric("particles") == static_cast<double>(outside.size()));
    check_sound(backend, trial);
  }
}

TEST_ON_BOTH("particles: what a removal leaves behind the last row changes nothing") {
  const Trial trial(backend, set_up("plasma", {"count=400", "integrator=verlet"}));
  for (int removal = 0; removal < 8; ++removal) {
    trial->edit({.kind = Edit::Kind::kRemove}, 5);
    check_sound(backend, trial);
  }
}

TEST_ON_BOTH("particles: a move stops at the walls, and a world can be emptied and filled") {
  const Trial trial(
      backend, set_up("plasma-2d", {"count=20", "capacity=24", "density=0.05", "boundary=walls"}));
  const auto id_in_row = [&](Index row) {
    return trial->snapshot().table("particles").column("id").plane<uint32_t>()[row];
  };
  const uint32_t moved = id_in_row(7);
  trial->edit({.kind = Edit::Kind::kMove, .at = {-5, 9, 0}}, 7);
  CHECK(vectors_of(trial->snapshot(), "position").at(moved) == glm::dvec3(0, 9, 0));
  CHECK(vectors_of(trial->snapshot(), "velocity").at(moved) == glm::dvec3(0));

  const uint32_t removed = id_in_row(3);
  trial->edit({.kind = Edit::Kind::kRemove}, 3);
  const auto ids = by_id<uint32_t>(trial->snapshot().table("particles"), "id");
  CHECK(ids.size() == 19);
  CHECK(std::ranges::count(ids, removed) == 0);

  trial->edit({.kind = Edit::Kind::kErase, .radius = 100}, 0);
  trial->edit({.at = {-50, 0, 0}, .radius = 5, .amount = 9}, 0);
  trial->advance(2);
  CHECK(trial.metric("particles") == 0);

  const Edit flood{.at = {10, 10, 0}, .radius = 9, .amount = 100};
  trial->edit(flood, 0);
  CHECK(trial.metric("particles") == 24);
  CHECK_CONTAINS(input_error([&] { trial->edit(flood, 0); }), "larger capacity");
  check_sound(backend, trial);
}

}  // namespace
}  // namespace biotope::test
