// The shapes that the world paints, read back without OpenGL.
#include <algorithm>
#include <cstring>

#include "bench/machines/hand_built.hpp"
#include "sim/machines/settings.hpp"
#include "sim/machines/tables.hpp"
#include "sim/view/canvas.hpp"
#include "tests/support/trial.hpp"

namespace biotope::machines {
namespace {

using test::set_up;
using test::Trial;

struct Frame {
  Drawing drawing;
  std::vector<std::byte> bytes;

  explicit Frame(const Trial& trial) {
    const Buffer<std::byte> memory(trial->device(), 1 << 20);
    const auto queries = trial->device().make_queries();
    const Look look;
    Canvas canvas(trial->device(), *queries, {memory.data(), memory.size()}, look, {}, {});
    trial->draw(canvas);
    drawing = canvas.drawing();
    REQUIRE(drawing.bytes <= memory.size());
    bytes = memory.download();
  }

  /// Those that are to be seen, in the layers of that material which stand for `table`.
  template <class Instance>
  [[nodiscard]] std::vector<Instance> shapes(Material material,
                                             const std::string& table = "") const {
    std::vector<Instance> found;
    for (const Layer& layer : drawing.layers) {
      if (layer.shape != Instance::kShape || layer.material != material || layer.table != table) {
        continue;
      }
      for (Index i = 0; i < layer.capacity; ++i) {
        Instance one;
        std::memcpy(&one, &bytes[layer.offset + sizeof(DrawCommand) + i * sizeof one], sizeof one);
        if (one.centre != Vec3(0)) found.push_back(one);
      }
    }
    return found;
  }
};

TEST_ON_BOTH("machines: every trial is a ghost, and the best are solid") {
  const Trial trial(backend, set_up("machines", {"count=40"}));
  trial->advance(20);
  const std::string before = trial.digest();
  const auto chassis = [&](const char* show, Material material) {
    trial.retune({show});
    return Frame(trial).shapes<Box>(material, "trials").size();
  };
  CHECK(chassis("show=ghosts", Material::kTranslucent) == 40);
  CHECK(chassis("show=ghosts", Material::kSolid) == 1);
  CHECK(chassis("show=overview", Material::kSolid) == 7);
  CHECK(chassis("show=grid", Material::kSolid) == 12);
  CHECK(chassis("show=grid", Material::kTranslucent) == 0);
  CHECK(trial.digest() == before);
}

TEST_ON_BOTH("machines: a cone is lit, and the wheels told to go right, while food is in it") {
  for (const char* course : {"course=1", "course=2", "course=3", "course=4"}) {
    Snapshot start = set_up("machines", {"count=1", "show=ghosts", course});
    install(start, {sensible_car()});
    const bool ahead =
        read_settings<Settings>(start.scene).lay_out(course_number_in(start)).food[0].x > 0;
    const Trial trial(backend, start);
    const auto cones = Frame(trial).shapes<Wedge>(Material::kTranslucent);
    REQUIRE(cones.size() == 1);
    CHECK((cones[0].colour.opacity > 100) == ahead);
    const Inspection inspection = trial->inspect(*trial->shown_tables()[0].table, 0);
    REQUIRE(inspection.network.size() == 2);
    CHECK(inspection.network[1].values == std::vector<float>(2, ahead ? 1 : -1));
  }
}

TEST_CASE("machines: a close-up holds all of a machine that has fallen") {
  Snapshot start = set_up("machines", {"count=1", "show=grid"});
  install(start, {Design{}});
  const Trials trials = trials_in(start.table("trials"));
  trials.position[0][0] = 11;
  trials.position[1][0] = -kFallDepth;
  const Trial trial("cpu", start);
  const Display page = trial->display();
  const float middle = Frame(trial).shapes<Box>(Material::kSolid, "trials").at(0).centre.y;
  CHECK(middle - page.low.y > kHalfLength + kMostRadius);
  CHECK(page.high.y - middle > kHalfLength + kMostRadius);
}

TEST_ON_BOTH("machines: a replay retraces the trial that a champion won") {
  const Trial trial(backend, set_up("machines-hills", {"count=32", "trial_steps=60"}));
  trial->advance(59);
  const TableData first = trial->snapshot().table("trials");
  trial.retune({"show=champion", "champion=1"});
  for (const uint64_t steps : {30, 60, 30}) {
    trial->advance(steps);
    CHECK(Frame(trial).shapes<Box>(Material::kSolid, "replay").size() == 2);
  }
  const TableData replay = trial->shown_tables()[0].table->download();
  const uint32_t founder = replay.column("lineage").plane<uint32_t>()[0];
  for (const uint32_t axis : {0, 1}) {
    CHECK(replay.column("position").plane<float>(axis)[0] ==
          first.column("position").plane<float>(axis)[founder]);
  }
}

}  // namespace
}  // namespace biotope::machines
