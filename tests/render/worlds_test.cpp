// Real worlds, on each back end and by each route to OpenGL.
#include <set>
#include <thread>

#include "biotope/error.hpp"
#include "cuda/interop.hpp"
#include "host/app/viewer/controller.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "host/io/scene_file.hpp"
#include "render/history.hpp"
#include "render/ui/scene_browser.hpp"
#include "tests/render/test_renderer.hpp"
#include "tests/sim/particles/reference.hpp"
#include "tests/support/scratch.hpp"

namespace biotope::test {
namespace {

constexpr Vec2 kFrameSize(128, 96);

BridgeMaker bridges_for(const Backend& backend) {
  return backend == "cuda" ? interop_bridges(0, [](const std::string&) {}) : BridgeMaker{};
}

Camera scene_camera(World& world) {
  return Camera::of_scene(world.display(), read_settings<CameraSettings>(world.scene()),
                          kFrameSize);
}

/// Two particles, "minus" and then "plus", in a box of side 20.
Snapshot two_particles() {
  Snapshot start = set_up("plasma", {"count=2", "density=0.00025", "species.plus.diameter=3",
                                     "species.minus.diameter=3"});
  const bool swapped = start.table("particles").column("species").plane<uint32_t>()[0] == 1;
  const glm::dvec3 minus(5, 10, 14);
  const glm::dvec3 plus(15, 10, 8);
  set_vectors(start, "position", swapped ? Vectors{plus, minus} : Vectors{minus, plus});
  return start;
}

TEST_ON_BOTH("picture: a particle is where it projects, in its colour, and can be picked there") {
  const HeadlessContext context;
  const Trial trial(backend, two_particles());
  TestRenderer renderer{*trial, bridges_for(backend)};
  // From along y, at a span of 24, a unit at y = 10 is 4 pixels.
  const Camera camera{Display::Space::kVolume, {}, Vec3(20), kFrameSize, 35, {Vec3(10), 24}};
  const auto is_blue = [](Colour c) { return c.blue > 2 * c.red && c.blue > 60; };
  const auto is_orange = [](Colour c) { return c.red > 2 * c.blue; };
  const Picture picture = renderer.draw(camera);
  CHECK(glm::distance(picture.centre_of(is_blue), Vec2(44, 32)) < 1);
  CHECK(glm::distance(picture.centre_of(is_orange), Vec2(84, 56)) < 1);

  renderer.look.colour = "position.x";
  renderer.look.range = {5, 15};
  const Colour high = renderer.draw(camera).at({84, 56});
  CHECK((high.green > 2 * high.blue && high.red > high.green));
  CHECK(renderer.instance_buffer.drawing().legend.title == "position.x");

  renderer.painter.paint(renderer.instance_buffer.open(), renderer.look, {});
  const Subject picked = renderer.painter.pick(camera.probe({86, 55}, 2)).value();
  const Index row = renderer.painter.find(picked).value();
  CHECK(renderer.painter.shape_of("particles", row).value().centre == Vec3(15, 10, 8));
  CHECK_FALSE(renderer.painter.pick(camera.probe({64, 48}, 2)).has_value());
  renderer.instance_buffer.close({});
}

TEST_ON_CUDA("picture: interop, the pinned copy and the CPU give the same one") {
  const HeadlessContext context;
  for (const char* scene : {"plasma", "plasma-2d", "foragers"}) {
    INFO(scene);
    const Snapshot start = set_up(scene, {"count=300"});
    const auto draw = [&](const Backend& on, const BridgeMaker& bridges) {
      const Trial trial(on, start);
      TestRenderer renderer{*trial, bridges, read_settings<Look>(start.scene)};
      return renderer.draw(scene_camera(*trial)).bytes;
    };
    const auto shared = draw(backend, bridges_for(backend));
    CHECK(std::set(shared.begin(), shared.end()).size() > 100);
    CHECK(shared == draw(backend, copying_bridges(0)));
    // The back ends sort rows in their own ways, which rounds sums of light differently.
    const auto mapped = draw("cpu", {});
    size_t unlike = 0;
    for (size_t i = 0; i < shared.size(); ++i)
      unlike += std::abs(shared[i] - mapped[i]) > 2 ? 1 : 0;
    CHECK(unlike <= shared.size() / 1000);
  }
}

TEST_ON_BOTH("picture: one thread steps while another draws, as in the viewer") {
  const HeadlessContext context;
  const Trial trial(backend, set_up("plasma", {"count=300", "look.trails=0"}));
  TestRenderer renderer{*trial, bridges_for(backend), read_settings<Look>(trial->scene())};
  const Camera camera = scene_camera(*trial);
  const auto first = renderer.draw(camera).bytes;
  for (int frame = 0; frame < 3; ++frame) {
    std::jthread stepping([&] {
      trial->device().make_current();
      trial->advance(10);
    });
    renderer.renderer.draw(renderer.instance_buffer, camera, renderer.look, renderer.quality);
    stepping.join();
    GlBridge& bridge = renderer.instance_buffer.open();
    Drawing drawing;
    std::jthread([&] {
      trial->device().make_current();
      drawing = renderer.painter.paint(bridge, renderer.look, camera.visible_region());
    }).join();
    renderer.instance_buffer.close(drawing);
  }
  renderer.renderer.draw(renderer.instance_buffer, camera, renderer.look, renderer.quality);
  const auto last = read_image(renderer.renderer.picture(), camera.size).bytes;
  CHECK((last != first));
  CHECK((last == renderer.draw(camera).bytes));
}

TEST_ON_BOTH("picture: the tree's cells lie round the particles, and hide none of their light") {
  const HeadlessContext context;
  const Trial trial(backend, set_up("galaxies", {"count=2000"}));
  TestRenderer renderer{*trial, bridges_for(backend), read_settings<Look>(trial->scene())};
  renderer.look.bloom = 0;
  const Picture plain = renderer.draw(scene_camera(*trial));
  renderer.look.hash = true;
  const Picture outlined = renderer.draw(scene_camera(*trial));
  int stars = 0;
  int hidden = 0;
  int lines = 0;
  for (int y = 0; y < plain.height; ++y) {
    for (int x = 0; x < plain.width; ++x) {
      const bool is_star = brightness(plain.at({x, y})) > 400;
      const bool changed = gap(plain.at({x, y}), outlined.at({x, y})) > 12;
      stars += is_star;
      hidden += is_star && changed;
      lines += changed;
    }
  }
  CHECK(stars > 50);
  CHECK(hidden < stars / 20);
  CHECK(lines > 500);

  const Layer& layer = renderer.instance_buffer.drawing().layers.back();
  std::vector<Box> boxes(100);
  glGetNamedBufferSubData(renderer.instance_buffer.buffer(),
                          static_cast<GLintptr>(layer.offset + sizeof(DrawCommand)),
                          static_cast<GLsizeiptr>(boxes.size() * sizeof(Box)), boxes.data());
  const Vectors places = vectors_of(trial->snapshot(), "position");
  for (const Box& box : boxes) {
    CHECK((box.half_size.x == 0 || std::ranges::any_of(places, [&](Vec3 place) {
             return glm::all(glm::lessThanEqual(glm::abs(place - box.centre), box.half_size));
           })));
  }
}

TEST_ON_BOTH("picture: the hash's overlay has one outline for each occupied cell of each level") {
  const HeadlessContext context;
  const Trial trial(backend, set_up("storm", {"count=24", "density=0.00001", "layout=random",
                                              "species.anode.count=2", "species.cathode.count=1"}));
  TestRenderer renderer{*trial, bridges_for(backend)};
  renderer.look.hash = true;
  const Vectors places = vectors_of(trial->snapshot(), "position");
  const auto outlines_of_level = [&](int level) {
    renderer.look.hash_level = level;
    renderer.draw(scene_camera(*trial));
    const Layer& layer = renderer.instance_buffer.drawing().layers.back();
    std::vector<Box> boxes(layer.capacity);
    glGetNamedBufferSubData(renderer.instance_buffer.buffer(),
                            static_cast<GLintptr>(layer.offset + sizeof(DrawCommand)),
                            static_cast<GLsizeiptr>(boxes.size() * sizeof(Box)), boxes.data());
    std::erase_if(boxes, [](const Box& box) { return box.half_size.x == 0; });
    for (const Box& box : boxes) {
      CHECK(std::ranges::any_of(places, [&](Vec3 place) {
        return glm::all(glm::lessThanEqual(glm::abs(place - box.centre), box.half_size));
      }));
    }
    return boxes.size();
  };
  CHECK(outlines_of_level(0) == 21);
  CHECK(outlines_of_level(-1) == 24);
}

/// The window's side of a session, without the window or the second thread.
struct Rehearsal {
  explicit Rehearsal(const Backend& backend, const std::string& scene, const Changes& changes = {})
      : controller(options_for(backend, scene, changes),
                   [this](const ui::Message& message) { told = message.text; }),
        instance_buffer(bridges_for(backend)) {}

  static ViewArguments options_for(const Backend& backend, const std::string& scene,
                                   const Changes& changes) {
    ViewArguments options;
    options.source.name = scene;
    options.device = {backend, 0, 1};
    for (const std::string& change : changes) options.source.set(change);
    return options;
  }

  ui::Report frame(ui::FrameRequest order = {}) {
    while (controller.owes_steps()) controller.take_some_steps();
    order.bridge = &instance_buffer.open();
    ui::Report report = controller.paint(order);
    instance_buffer.close(report.drawing);
    return report;
  }

  HeadlessContext context;
  std::string told;
  Controller controller;
  InstanceBuffer instance_buffer;
};

TEST_ON_BOTH("viewer: looking in every way leaves the run of each world as it would be") {
  std::set<std::string> worlds;
  for (const std::string& name : built_in_scene_names()) {
    const Scene scene = built_in_scene(name).value();
    if (!worlds.insert(scene.world).second) continue;
    INFO(name);
    const Changes small =
        scene.settings.contains("count") ? Changes{"count=64"} : Changes{"width=24", "height=24"};
    Rehearsal watched(backend, name, small);
    World& world = watched.controller.world();
    ui::FrameRequest order{.wants_charts = true, .wants_stages = true};
    order.look.hash = true;
    order.look.steps_per_frame = 3;
    while (world.step() < 9) {
      order.click = scene_camera(world).probe(kFrameSize / 2.0F, 100);
      const ui::Report report = watched.frame(order);
      CHECK(report.selection.has_value() == report.answers_click);
      order.look.colour = report.facts->colourings.back();
    }
    CHECK(watched.told.empty());
    const Trial unwatched(backend, set_up(name, small));
    unwatched->advance(world.step());
    CHECK(digest(world.snapshot()) == unwatched.digest());
  }
}

TEST_CASE("viewer: a dump is played back in either format, and cannot be changed") {
  const ScratchFolder folder;
  for (const std::string format : {"xyz", "gsd"}) {
    folder.must(
        "biotope run plasma --backend cpu --set count=200 --steps 40 --dump-every 10 --force "
        "--out run --set dump_format=" +
        format);
    Rehearsal show("cpu", folder / ("run/dump." + format));
    CHECK(show.frame().frames == 5);
    show.controller.obey({ui::Pause{}, ui::Seek{4}});
    CHECK(show.frame().step == 40);
    const Snapshot shown = show.controller.world().snapshot();
    const Snapshot last = read_checkpoint(folder / "run/state.ckpt", HUGE_VAL).snapshot;
    CHECK(by_id<float>(shown.table("particles"), "velocity", 2) ==
          by_id<float>(last.table("particles"), "velocity", 2));
    const auto side = read_settings<particles::Settings>(last.scene).box.length[0];
    CHECK(std::ranges::equal(
        by_id<float>(shown.table("particles"), "position"),
        by_id<float>(last.table("particles"), "position"),
        [&](float a, float b) { return std::abs(std::remainder(a - b, side)) < 1e-5F; }));
    show.controller.obey({ui::Retune{{{"temperature", {2.0}}}}});
    CHECK_CONTAINS(show.told, "can only be watched");
  }
}

TEST_CASE("viewer: every built-in scene has a thumbnail") {
  for (const std::string& name : built_in_scene_names())
    CHECK_MESSAGE(
        std::ranges::count(embedded_thumbnails(), name + ".jpg", &EmbeddedFile::name) == 1, name);
}

TEST_CASE("viewer: a refused command is told, and the world runs on") {
  Rehearsal show("cpu", "plasma", {"count=200"});
  for (int frame = 0; frame < 4; ++frame) show.frame();
  const std::string before = digest(show.controller.world().snapshot());
  const auto refusal = [&](ui::Command command) {
    show.controller.obey({std::move(command)});
    return show.told;
  };
  CHECK_CONTAINS(refusal(ui::Open{"plasmo"}), "did you mean 'plasma'");
  CHECK_CONTAINS(refusal(ui::Retune{{{"range", {50.0}}}}), "longest reach");
  CHECK_CONTAINS(refusal(ui::Restart{1, {{"count", {1e14}}}, {}}), "particles");
  CHECK_CONTAINS(refusal(ui::Save{{}, "/no/such/folder/a.ckpt", {}}), "/no/such/folder");
  CHECK(show.controller.world().step() > 0);
  CHECK(digest(show.controller.world().snapshot()) == before);

  show.controller.obey({ui::Restart{7, {{"count", {1600.0}}}, {}}});
  const ui::Report report = show.frame();
  CHECK(report.step == 0);
  CHECK(report.facts->scene.seed == 7);
  CHECK(report.display.high.x == doctest::Approx(std::cbrt(1600 / 0.5)));
}

TEST_CASE(
    "viewer: a run that stops being finite pauses, and cannot be saved until it is restarted") {
  Rehearsal show(
      "cpu", "plasma",
      {"count=200", "boundary=open", "dt=1e6", "coulomb_constant=1e6", "species.plus.mass=1e-9"});
  for (int frame = 0; frame < 5; ++frame) show.frame();
  CHECK(show.frame().paused);
  CHECK_CONTAINS(show.told, "finite");
  show.controller.obey({ui::Save{{}, "/no/such/folder/a.ckpt", {}}});
  CHECK_CONTAINS(show.told, "restart it");
  show.controller.obey({ui::Restart{1, {{"dt", {1e-12}}}, {}}, ui::StepOnce{}});
  CHECK(show.frame().step == 1);
}

TEST_CASE("viewer: with no scene named, a file of particles is shown whole") {
  const ScratchFolder folder;
  write_file(folder / "two.xyz", "2\n\nA 0 0 0\nA 3 0 0\n");
  const Rehearsal show("cpu", "", {"from=" + (folder / "two.xyz").string()});
  CHECK(show.controller.world().snapshot().table("particles").rows == 2);
}

TEST_CASE("viewer: the controls follow a schedule") {
  Rehearsal show("cpu", "plasma",
                 {"count=200", "schedule.a.key=dt", "schedule.a.at=2", "schedule.a.to=0.001"});
  for (ui::Report report; report.step < 4;) {
    report = show.frame();
    CHECK(to_text(report.facts->scene.settings.at("dt").value) ==
          (report.step < 2 ? "0.005" : "0.001"));
  }
}

TEST_CASE("viewer: after a frame that finds no room, a small one still does") {
  const HeadlessContext context;
  constexpr size_t kRoom = 1 << 20;
  InstanceBuffer instance_buffer(
      [](unsigned /*buffer*/, size_t bytes) -> std::unique_ptr<GlBridge> {
        struct Unused final : GlBridge {
          [[nodiscard]] const char* name() const override { return "nowhere"; }
          void open() override {}
          std::span<std::byte> begin() override { return {}; }
          std::span<const std::byte> close() override { return {}; }
        };
        if (bytes > kRoom) throw RunError("no room");
        return std::make_unique<Unused>();
      });
  Drawing large;
  large.bytes = kRoom;
  instance_buffer.open();
  CHECK_FALSE(instance_buffer.close(large));
  CHECK_THROWS_WITH(instance_buffer.open(), "no room");
  instance_buffer.open();
  CHECK(instance_buffer.close({}));
}

TEST_CASE("viewer: the history spans a long run evenly, in bounded memory") {
  History history;
  for (int64_t step = 0; step <= 50000; ++step) history.add(step, {{"twice", 2 * step}});
  const std::vector<double>& steps = history.steps();
  CHECK(steps.size() <= 1024);
  CHECK(steps.front() == 0);
  CHECK(steps.back() == 50000);
  for (size_t i = 1; i < steps.size(); ++i) {
    REQUIRE(steps[i] - steps[i - 1] < 200);
    REQUIRE(history.find("twice")->values[i] == 2 * steps[i]);
  }
}

}  // namespace
}  // namespace biotope::test
