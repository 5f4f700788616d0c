// A forager, its tail and its food appear where the state puts them.
#include "cuda/interop.hpp"
#include "tests/render/test_renderer.hpp"
#include "tests/sim/foragers/tiny.hpp"

namespace biotope::test {
namespace {

TEST_ON_BOTH("picture: a blue forager, its red tail and golden food on green ground") {
  Tiny tiny({"food=1", "width=20", "rocks=1", "rock_size=0.5", "body_size=1.5"});
  tiny.place({{8, 8}});
  tiny.at("position", 0, 2) = 0.75F;
  tiny.put("facing", 0, {1, 0});
  tiny.put("tail", 0, {-1, 0});
  tiny.place({{12, 8}}, "food");
  const HeadlessContext context;
  const Trial trial(backend, tiny.state);
  const Display display = trial->display();
  const Camera camera{
      display.space, display.low, display.high,
      {240, 160},    35,          {.target = {9, 8, 0}, .span = 6, .elevation = 80}};
  TestRenderer renderer{*trial, backend == "cuda" ? copying_bridges(0) : BridgeMaker{}};
  const Picture picture = renderer.draw(camera);
  const auto at = [&](Vec3 point) { return picture.at(camera.pixel_of(point).value()); };
  const Colour body = at({8, 8, 1.5F});
  const Colour food = at({12, 8, 0.6F});
  const Colour ground = at({10.5F, 8, 0});
  CHECK(body.blue > body.red + 40);
  CHECK(is_red(at({6.4F, 8, 0.9F})));
  CHECK((food.red > food.green && food.green > food.blue + 40));
  CHECK(ground.green > std::max(ground.red, ground.blue));
}

}  // namespace
}  // namespace biotope::test
