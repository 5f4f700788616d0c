// What the particles world paints, and how its force tool moves them, against closed forms.
#include <algorithm>
#include <cmath>

#include "sim/view/canvas.hpp"
#include "tests/sim/particles/reference.hpp"

namespace biotope::test {
namespace {

/// The instances of the last layer of this shape.
template <class Instance>
std::vector<Instance> painted(const Trial& trial, const Look& look, const std::string& colouring) {
  Device& device = trial->device();
  const Buffer<std::byte> memory(device, 1 << 22);
  const auto queries = device.make_queries();
  Canvas canvas(device, *queries, {memory.data(), memory.size()}, look, {colouring, ""}, {});
  trial->draw(canvas);
  std::vector<Instance> instances;
  for (const Layer& layer : canvas.drawing().layers) {
    if (layer.shape != Instance::kShape) continue;
    instances.resize(layer.capacity);
    device.download(instances.data(), memory.data() + layer.offset + sizeof(DrawCommand),
                    layer.capacity * sizeof(Instance));
  }
  return instances;
}

TEST_ON_BOTH("one charge has circles for contours, and radii for field lines") {
  Snapshot start = set_up("plasma-2d", {"count=1", "boundary=open", "width=100", "height=100"});
  set_vectors(start, "position", {{40, 55, 0}});
  const Trial trial(backend, start);
  for (const auto field : {Look::Field::kContours, Look::Field::kLines}) {
    Look look;
    look.field = field;
    int pieces = 0;
    for (const Line& line : painted<Line>(trial, look, "species")) {
      const Vec3 out = (line.from + line.to) / 2.0F - Vec3(40, 55, 0);
      if (glm::distance(line.from, line.to) < 0.05F || glm::length(out) < 8 ||
          glm::length(out) > 30)
        continue;
      const float cosine = glm::dot(glm::normalize(out), glm::normalize(line.to - line.from));
      pieces += 1;
      REQUIRE((field == Look::Field::kLines ? std::abs(cosine) > 0.99F : std::abs(cosine) < 0.1F));
    }
    CHECK(pieces > 100);
  }
}

TEST_ON_BOTH("a lattice is ordered and has one grain, which changes colour as it turns") {
  for (const int dimensions : {2, 3}) {
    const auto middle = [&](double angle, const std::string& colouring) {
      const int count = dimensions == 2 ? 25 : 125;
      Snapshot start =
          set_up("plasma", {"boundary=open", "density=0.6", "count=" + std::to_string(count),
                            "dimensions=" + std::to_string(dimensions)});
      Vectors sites;
      for (int k = 0; k < count; ++k) {
        const glm::dvec3 site(k % 5 - 2, k / 5 % 5 - 2, dimensions == 3 ? k / 25 - 2 : 0);
        sites.emplace_back(std::cos(angle) * site.x - std::sin(angle) * site.y,
                           std::sin(angle) * site.x + std::cos(angle) * site.y, site.z);
      }
      set_vectors(start, "position", sites);
      const auto balls = painted<Ball>(Trial(backend, start), {}, colouring);
      const Colour colour = std::ranges::min(balls, {}, [](const Ball& ball) {
                              return glm::length(ball.centre);
                            }).colour;
      return Vec3(colour.red, colour.green, colour.blue);
    };
    const Colour full = along(Ramp::kViridis, 1);
    CHECK(glm::distance(middle(0.3, "order"), Vec3(full.red, full.green, full.blue)) < 6);
    CHECK(glm::distance(middle(0.3, "grain"), middle(0.3 + kPi / 2, "grain")) < 3);
    CHECK(glm::distance(middle(0.3, "grain"), middle(0.9, "grain")) > 40);
  }
}

TEST_ON_BOTH("the force tool stirs, pulls and pushes what is under it, up to its speed") {
  const auto driven = [&](Edit::Kind kind, int dabs, float speed = 2) {
    Snapshot start = set_up("plasma-2d", {"count=2", "boundary=open", "temperature=0"});
    set_vectors(start, "position", {{2, 0, 0}, {9, 0, 0}});
    const Trial trial(backend, start);
    for (int dab = 0; dab < dabs; ++dab)
      trial->edit({.kind = kind, .radius = 4, .speed = speed}, 0);
    const Snapshot now = trial->snapshot();
    const auto x = by_id<float>(now.table("particles"), "velocity", 0);
    const auto y = by_id<float>(now.table("particles"), "velocity", 1);
    CHECK(Vec2(x[1], y[1]) == Vec2(0));
    return Vec2(x[0], y[0]);
  };
  CHECK(driven(Edit::Kind::kStir, 1) == Vec2(0, 1));
  CHECK(driven(Edit::Kind::kPull, 1) == Vec2(-1, 0));
  CHECK(driven(Edit::Kind::kPush, 3) == Vec2(1.75F, 0));
  CHECK_CONTAINS(input_error([&] { driven(Edit::Kind::kPush, 1, 1e6F); }), "too high for dt");
}

}  // namespace
}  // namespace biotope::test
