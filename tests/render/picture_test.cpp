// Shapes are drawn on Mesa, and the pixels compared with what geometry says.
#include <functional>

#include <doctest/doctest.h>
#include <glm/gtc/matrix_transform.hpp>

#include "host/cpu/backend.hpp"
#include "sim/view/paint.hpp"
#include "tests/render/test_renderer.hpp"

namespace biotope::test {
namespace {

using Space = Display::Space;

constexpr Colour kRed = rgb(0xD01010);
constexpr Colour kGreen = rgb(0x10C010);
constexpr Vec2 kSize(160, 120);

/// A world that is only a picture.
class Sketch final : public World {
 public:
  explicit Sketch(CpuBackend& backend) : World(backend, {}) {}

  std::function<void(Canvas&)> strokes;

  Metrics measure() override { return {}; }
  void draw(Canvas& canvas) override { strokes(canvas); }

 private:
  void take_steps(uint64_t /*steps*/) override {}
  std::deque<TableData> save() override { return {}; }
  void reread_scene() override {}
};

struct Studio {
  HeadlessContext context;
  CpuBackend backend{1};
  Sketch sketch{backend};
  TestRenderer renderer{sketch};

  /// The world is a cube of side 40 round the origin.
  Picture draw(Space space, const Pose& pose, std::function<void(Canvas&)> strokes) {
    sketch.strokes = std::move(strokes);
    return renderer.draw(camera = {space, Vec3(-20), Vec3(20), kSize, 35, pose});
  }

  Camera camera;
};

/// By GLM's matrices, not the camera's.
Vec2 projected(Vec3 point, Vec3 eye) {
  const Vec3 window =
      glm::project(point, glm::lookAt(eye, Vec3(0), Vec3(0, 0, 1)),
                   glm::perspective(glm::radians(35.0F), kSize.x / kSize.y, 1.0F, 1000.0F),
                   glm::vec4(0, 0, kSize));
  return {window.x, kSize.y - window.y};
}

Vec3 eye_of(const Pose& pose) {
  const float azimuth = glm::radians(pose.azimuth);
  const float elevation = glm::radians(pose.elevation);
  return pose.span / 2 / std::tan(glm::radians(17.5F)) *
         Vec3(std::sin(azimuth) * std::cos(elevation), -std::cos(azimuth) * std::cos(elevation),
              std::sin(elevation));
}

/// At this span a unit is 10 pixels.
constexpr Pose kFromAbove{.span = 12};
Vec2 in_plane(float x, float y) { return {80 + 10 * x, 60 - 10 * y}; }

TEST_CASE_FIXTURE(Studio, "picture: flat shapes land where they should, in their colours") {
  const Picture picture = draw(Space::kFlat, kFromAbove, [](Canvas& canvas) {
    canvas.add<Ball>({{{3, 2, 0}, 1, kRed}, {}});
    canvas.add<Box>({{{-5, 3, 0}, {2, 0.3F, 0}, kPi / 4, 0, kGreen}});
    canvas.add<Wedge>({{{-4, -3, 0}, 2, kPi / 2, 0.5F, rgb(0x2020E0)}}, Material::kTranslucent);
    canvas.add<Line>({{{1, -3, 0}, {6, -3, 0}, 0.4F, rgb(0xC0C020)}});
  });
  CHECK(glm::distance(picture.centre_of(is_red), in_plane(3, 2)) < 0.2F);
  CHECK(gap(picture.at(in_plane(3, 2)), kRed) <= 2);
  CHECK(is_red(picture.at(in_plane(3.85F, 2))));
  CHECK(is_dark(picture.at(in_plane(4.15F, 2))));
  CHECK(is_dark(picture.at(in_plane(0, 0))));

  CHECK(gap(picture.at(in_plane(-4, 4)), kGreen) <= 2);
  CHECK(is_dark(picture.at(in_plane(-4, 2))));
  CHECK(gap(picture.at(in_plane(-4, -1.5F)), rgb(0x2020E0)) <= 2);
  CHECK(is_dark(picture.at(in_plane(-2.5F, -3))));
  CHECK(gap(picture.at(in_plane(5, -3)), rgb(0xC0C020)) <= 2);
  CHECK(is_dark(picture.at(in_plane(5, -3.5F))));
}

TEST_CASE_FIXTURE(Studio, "picture: a sphere lands where it projects, at every quality") {
  const Pose pose{.span = 20, .azimuth = 40, .elevation = 25};
  const Vec3 centre(5, -2, 4);
  for (const Quality quality : {Quality{false, 1}, Quality{true, 1}, Quality{false, 2}}) {
    renderer.quality = quality;
    const Picture picture = draw(Space::kVolume, pose,
                                 [&](Canvas& canvas) { canvas.add<Ball>({{centre, 1.5F, kRed}}); });
    const Vec2 middle = picture.centre_of([](Colour c) { return c.red > c.blue; });
    CHECK(glm::distance(middle, projected(centre, eye_of(pose))) < 0.7F);
    CHECK(is_red(picture.at(middle)));
    const Vec3 surface = renderer.renderer.point_at(camera, middle).value();
    CHECK(glm::distance(surface, centre) == doctest::Approx(1.5).epsilon(0.02));
    CHECK_FALSE(renderer.renderer.point_at(camera, {5, 5}).has_value());
  }
}

TEST_CASE_FIXTURE(Studio, "picture: the nearer hides the farther, by its true surface") {
  const Ball near{{0, -5, 0}, 1, kRed};
  const Ball far{{0, 5, 0}, 4, kGreen};
  for (const auto& balls : {std::vector{near, far}, std::vector{far, near}}) {
    const auto strokes = [&](Canvas& canvas) { canvas.add(balls); };
    const Picture front = draw(Space::kVolume, {.span = 20}, strokes);
    CHECK(is_red(front.at({80, 60})));
    CHECK(is_green(front.at({80, 45})));
    CHECK(is_green(draw(Space::kVolume, {.span = 20, .azimuth = 180}, strokes).at({80, 60})));
  }

  // A plane at y = -2.4 cuts a sphere of radius 3 in a circle of radius 1.8.
  const Picture cut = draw(Space::kVolume, {.span = 12}, [](Canvas& canvas) {
    canvas.add<Ball>({{{}, 3, kRed}});
    canvas.add<Box>({{{}, {5, 2.4F, 5}, 0, 0, kGreen}});
  });
  const Vec3 eye = eye_of({.span = 12});
  CHECK(is_red(cut.at(projected({1.6F, -2.4F, 0}, eye))));
  CHECK(is_green(cut.at(projected({2.0F, -2.4F, 0}, eye))));
}

TEST_CASE_FIXTURE(Studio, "picture: outdoors, a shadow falls away from the sun") {
  renderer.look.sun_azimuth = 90;
  renderer.look.sun_elevation = 45;
  const Pose pose{.span = 30, .elevation = 70};
  const Picture picture = draw(Space::kOutdoors, pose, [&](Canvas& canvas) {
    paint(backend, canvas, HeightField{41, 41, Vec2(-20), Vec2(20)}, [](Index column, Index) {
      return Ground{column > 35 ? static_cast<float>(column - 35) : 0, rgb(0x70A050)};
    });
    canvas.add<Ball>({{{0, 5, 6}, 2, kRed}});
    canvas.add<Box>({{{0, -6, 6}, Vec3(2), 0, 0, kRed}});
  });
  const auto light_at = [&](float x, float y) {
    return brightness(picture.at(projected({x, y, 0}, eye_of(pose))));
  };
  CHECK(light_at(-6, 5) < 0.7 * light_at(6, 5));
  CHECK(light_at(-6, -6) < 0.7 * light_at(6, -6));
  CHECK(light_at(-13, 0) > 0.85 * light_at(6, 5));
  CHECK(renderer.instance_buffer.ground_at({17.5F, 3}).value() == doctest::Approx(2.5));
  CHECK_FALSE(renderer.instance_buffer.ground_at({21, 0}).has_value());
}

TEST_CASE_FIXTURE(Studio, "picture: coarse level ground does not shade itself in a close-up") {
  renderer.quality.full = true;
  const auto under_sun_at = [&](float elevation) {
    renderer.look.sun_elevation = elevation;
    return draw(Space::kOutdoors, {.span = 6, .elevation = 70}, [&](Canvas& canvas) {
      paint(backend, canvas, HeightField{20, 20, Vec2(-20), Vec2(20)},
            [](Index, Index) { return Ground{0, rgb(0x70A050)}; });
    });
  };
  // Dividing by the picture at noon takes out the ground's texture.
  const Picture noon = under_sun_at(89);
  const Picture evening = under_sun_at(25);
  std::vector<double> ratios;
  for (int y = 0; y < noon.height; ++y) {
    for (int x = 0; x < noon.width; ++x)
      ratios.push_back(1.0 * evening.at({x, y}).green / noon.at({x, y}).green);
  }
  CHECK(std::ranges::min(ratios) > 0.85 * std::ranges::max(ratios));
}

TEST_CASE_FIXTURE(Studio, "picture: at full quality one sphere shades another, and depth blurs") {
  renderer.quality.full = true;
  const Pose pose{.span = 20};
  // The light comes from over the left shoulder, and the camera looks along y.
  const Vec3 to_light = glm::normalize(Vec3(-0.45F, -0.62F, 0.65F));
  const auto strokes = [&](Canvas& canvas) {
    canvas.add<Ball>({{{}, 4, kGreen}, {9.0F * to_light, 1.5F, kRed}});
  };
  const Vec2 behind = projected(4.0F * to_light, eye_of(pose));
  const int shaded = draw(Space::kVolume, pose, strokes).at(behind).green;
  renderer.look.shadows = false;
  CHECK(shaded < 0.7 * draw(Space::kVolume, pose, strokes).at(behind).green);

  const auto spread = [&](float y, float depth_of_field) {
    renderer.look.depth_of_field = depth_of_field;
    const Picture picture = draw(Space::kVolume, pose,
                                 [&](Canvas& canvas) { canvas.add<Ball>({{{0, y, 0}, 1, kRed}}); });
    int reddish = 0;
    for (int x = 0; x < picture.width; ++x) {
      const Colour colour = picture.at({x, 60});
      reddish += colour.red > colour.blue ? 1 : 0;
    }
    return reddish;
  };
  CHECK(spread(0.9F, 2) <= spread(0.9F, 0) + 1);
  CHECK(spread(-12, 2) >= spread(-12, 0) + 3);
}

TEST_CASE_FIXTURE(Studio,
                  "picture: a surface fills the groove between spheres, on any background") {
  renderer.quality.full = true;
  renderer.look.background = rgb(0x204080);
  const auto groove = [&](float surface) {
    renderer.look.surface = surface;
    const Picture picture = draw(Space::kVolume, {.span = 10}, [](Canvas& canvas) {
      canvas.add<Ball>({{{-1.6F, 0, 0}, 2, kRed}, {{1.6F, 0, 0}, 2, kRed}});
    });
    CHECK(gap(picture.at({4, 60}), rgb(0x204080)) <= 4);
    return -renderer.renderer.point_at(camera, {80, 60}).value().y;
  };
  CHECK(groove(0) == doctest::Approx(1.2).epsilon(0.1));
  CHECK(groove(1.5F) > 1.15 * groove(0));
}

TEST_CASE_FIXTURE(Studio, "picture: a swimmer's tail is behind it, on the side that it sways to") {
  const Picture picture = draw(Space::kFlat, kFromAbove, [](Canvas& canvas) {
    canvas.add<Creature>({{.radius = 2, .heading = kPi / 2, .sway = 0.5F, .colour = kRed}});
  });
  CHECK(is_red(picture.at(in_plane(0, 0))));
  CHECK(is_red(picture.at(in_plane(1, -4.2F))));
  CHECK(is_dark(picture.at(in_plane(-1, -4.2F))));
  CHECK(is_dark(picture.at(in_plane(0, 3))));
}

TEST_CASE_FIXTURE(Studio, "picture: hexagons are true up close, and an even mean from afar") {
  const auto field = [&](Index side) {
    return [this, side](Canvas& canvas) {
      paint(backend, canvas, HexField{side, side},
            [](Index column, Index row) { return (column + row) % 2 == 0 ? kRed : kGreen; });
    };
  };
  const Picture close = draw(Space::kFlat, {{4, 3, 0}, 6}, field(7));
  for (int row = 0; row < 6; ++row) {
    for (int column = 0; column < 7; ++column) {
      // Near its top corner, which a square cell would not reach.
      const Vec2 point = Hexagon{column, row}.centre() + Vec2(0, 0.46F);
      const Colour seen = close.at({80 + 20 * (point.x - 4), 60 - 20 * (point.y - 3)});
      CHECK(((column + row) % 2 == 0 ? is_red(seen) : is_green(seen)));
    }
  }
  CHECK(is_dark(close.at({158, 60})));

  const Picture far = draw(Space::kFlat, {{500, 433, 0}, 700}, field(1000));
  CHECK(renderer.instance_buffer.drawing().layers.at(0).patch.block > 1);
  for (int x = 40; x < 120; ++x) CHECK(gap(far.at({x, 60}), rgb(0x988C10)) <= 5);
}

TEST_CASE_FIXTURE(Studio, "picture: bloom spreads light, and trails fade") {
  const auto at = [&](float x) {
    return draw(Space::kFlat, kFromAbove,
                [x](Canvas& canvas) { canvas.add<Ball>({{{x, 0, 0}, 1, rgb(0xFFFFFF)}}); });
  };
  const int dark = brightness(at(0).at(in_plane(1.3F, 0)));
  renderer.look.bloom = 1;
  CHECK(brightness(at(0).at(in_plane(1.3F, 0))) > dark + 60);

  renderer.look.bloom = 0;
  renderer.look.trails = 0.5F;
  at(-4);
  at(0);
  const Picture last = at(4);
  // A half and a quarter of white, in sRGB.
  CHECK(gap(last.at(in_plane(0, 0)), rgb(0xBCBCBC)) <= 2);
  CHECK(gap(last.at(in_plane(-4, 0)), rgb(0x898989)) <= 2);
}

TEST_CASE("camera: zooming keeps what is under the cursor, and framing shows every corner") {
  for (const Space space : {Space::kFlat, Space::kVolume}) {
    Camera camera{space, {-3, 0, 0}, {50, 20, 9}, kSize, 35, {{1, 2, 3}, 10, 70, 30}};
    const Vec2 cursor(30, 100);
    const Vec3 under = camera.point_at(cursor, camera.pose.target);
    camera.zoom(3, cursor);
    CHECK(camera.pose.span == doctest::Approx(10.0 / 3));
    CHECK(glm::distance(camera.pixel_of(under).value(), cursor) < 0.01F);
    camera.pan({7, -4});
    CHECK(glm::distance(camera.pixel_of(under).value(), cursor + Vec2(7, -4)) < 0.01F);

    camera.frame_all();
    float widest = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 side(corner & 1, corner >> 1 & 1, corner >> 2);
      const Vec2 pixel = camera.pixel_of(glm::mix(camera.low, camera.high, side)).value();
      const Vec2 share = glm::abs(2.0F * pixel / kSize - 1.0F);
      widest = std::max({widest, share.x, share.y});
    }
    CHECK(widest > 0.9F);
    CHECK(widest < 1);
  }
}

TEST_CASE("camera: it passes through its keyframes without a jump") {
  const CameraSettings settings{
      .motion = CameraSettings::Motion::kKeyframes,
      .pose = {},
      .field_of_view = 35,
      .keyframes = {{0, {{0, 0}, 10}}, {1, {{4, 0}, 20, 1, 90}}, {3, {{4, 8}, 5}}}};
  const auto pose_at = [&](double time) {
    return Camera::of_scene({Space::kVolume}, settings, kSize, time).pose;
  };
  CHECK(pose_at(1).azimuth == doctest::Approx(90));
  CHECK(pose_at(1).span == doctest::Approx(20));
  CHECK(pose_at(9).target.y == 8);
  const Vec3 before = pose_at(1).target - pose_at(0.99).target;
  const Vec3 after = pose_at(1.01).target - pose_at(1).target;
  CHECK(glm::length(before) > 0.02F);
  CHECK(glm::distance(before, after) < 0.1F * glm::length(before));
}

}  // namespace
}  // namespace biotope::test
