// The C++ interface.
#include <cmath>
#include <thread>

#include "biotope/biotope.hpp"
#include "host/io/digest.hpp"
#include "host/io/file.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

using Keys = std::map<std::string, std::string>;

const std::map<std::string, Keys> kOneOfEach{{"plasma", {{"count", "216"}}},
                                             {"soup", {{"count", "200"}}},
                                             {"predators", {{"count", "70"}}},
                                             {"pond", {{"count", "40"}}},
                                             {"jar", {{"width", "23"}, {"height", "20"}}},
                                             {"machines", {{"count", "8"}, {"trial_steps", "4"}}}};

Simulation small(const std::string& scene, const Backend& backend, uint64_t seed = 1) {
  return Simulation(
      scene, {.settings = kOneOfEach.at(scene), .seed = seed, .backend = backend, .threads = 2});
}

TEST_ON_BOTH("the library's run and its folder are the command line's") {
  const ScratchFolder folder;
  const std::string report = folder.must(
      "biotope run plasma --set count=216 --steps 25 --log-every 10 --dump-every 5 --out a "
      "--backend " +
      backend);
  Simulation plasma("plasma",
                    {.settings = {{"count", "216"}, {"log_every", "10"}, {"dump_every", "5"}},
                     .backend = backend});
  plasma.record(folder / "b");
  for (const uint64_t steps : {7, 0, 18}) plasma.advance(steps);
  plasma.finish_recording();
  CHECK_CONTAINS(report, plasma.digest());
  folder.must("diff -r a b");
}

TEST_CASE("a recorded change is repeated by scene.toml, and the destructor finishes the folder") {
  const ScratchFolder folder;
  std::string digest;
  {
    Simulation plasma = small("plasma", "cpu");
    plasma.record(folder / "a");
    plasma.advance(5);
    plasma.set("dt", "0.002");
    CHECK(plasma.get("dt") == "0.002");
    plasma.advance(6);
    digest = plasma.digest();
  }
  CHECK_CONTAINS(folder.must("biotope run a/scene.toml --backend cpu"), digest);
  CHECK(Simulation(folder / "a", {.backend = "cpu"}).digest() == digest);
}

TEST_ON_BOTH(
    "simulations that take turns, or run on threads of their own, keep their solo digests") {
  for (const auto& entry : kOneOfEach) {
    const std::string& scene = entry.first;
    INFO(scene);
    const auto solo = [&](uint64_t seed) {
      Simulation alone = small(scene, backend, seed);
      alone.advance(6);
      return alone.digest();
    };
    Simulation first = small(scene, backend, 1);
    Simulation second = small(scene, backend, 2);
    for (int turn = 0; turn < 3; ++turn) {
      first.advance(1);
      second.advance(1);
    }
    for (int turn = 0; turn < 3; ++turn) {
      const std::jthread other([&] { first.advance(1); });
      second.advance(1);
    }
    CHECK(first.digest() == solo(1));
    CHECK(second.digest() == solo(2));
  }
}

TEST_ON_BOTH(
    "every table's views hold what a checkpoint does, and an edit of nothing keeps the state") {
  for (const auto& entry : kOneOfEach) {
    Simulation simulation = small(entry.first, backend);
    simulation.advance(5);
    const ScratchFolder folder;
    simulation.save(folder / "a.ckpt");
    const Snapshot saved = open_origin(folder / "a.ckpt").start;
    for (const std::string& name : simulation.table_names()) {
      const TableView table = simulation.table(name);
      CHECK(table.columns.size() == saved.table(name).columns.size());
      for (const ColumnData& stored : saved.table(name).columns) {
        INFO(entry.first, " ", name, " ", stored.name);
        with_type(stored.type, [&]<class T>(T) {
          const std::vector<T> values = table.column(stored.name).template to_host<T>();
          REQUIRE(values.size() * sizeof(T) == stored.bytes.size());
          size_t wrong = 0;
          for (size_t i = 0; i < values.size(); ++i) {
            wrong += values[i] !=
                     stored.plane<T>(static_cast<uint32_t>(i % stored.width))[i / stored.width];
          }
          CHECK(wrong == 0);
        });
      }
    }
    const std::string before = simulation.digest();
    simulation.edit(simulation.table_names().front(), [](const TableView&) {});
    // Particles have their forces summed again, in another order.
    if (simulation.world() != "particles") CHECK(simulation.digest() == before);
    simulation.advance(2);
  }
}

TEST_ON_BOTH("agents that are given their brains' own actions take the ordinary step") {
  for (const char* scene : {"predators", "pond", "machines"}) {
    Simulation ordinary = small(scene, backend);
    Simulation driven = small(scene, backend);
    ordinary.advance(6);
    for (int step = 0; step < 6; ++step) {
      for (const AgentGroup& group : driven.agent_groups())
        driven.act(group.name, driven.brain_actions(group.name));
      driven.advance(1);
    }
    CHECK(driven.digest() == ordinary.digest());
  }
}

TEST_CASE("particles start from a program's arrays") {
  const std::vector<float> positions{0, 0, 0, 0, 2, 0};
  const std::vector<float> charges{3, -1};
  const ParticleArrays arrays{
      {{"position", ArrayView::of(positions, 3)}, {"charge", ArrayView::of(charges)}}};
  const Simulation pair("particles", {.settings = {{"cutoff", "none"}, {"boundary", "open"}},
                                      .backend = "cpu",
                                      .particles = arrays});
  CHECK(pair.metrics()["coulomb_energy"] == doctest::Approx(-1.5));
}

TEST_CASE("a view is no copy, says when it is stale, and outlives its simulation") {
  std::optional<Simulation> plasma = small("plasma", "cpu");
  const ColumnView position = plasma->table("particles").column("position");
  CHECK(position.shape == std::vector<int64_t>{216, 3});
  CHECK(position.pointer == plasma->table("particles").column("position").pointer);
  CHECK_CONTAINS(input_error([&] { static_cast<void>(position.data<double>()); }), "holds f32");
  CHECK_CONTAINS(input_error([&] { static_cast<void>(position.mutable_data<float>()); }),
                 "only in an edit");
  const auto* x = position.data<float>();
  plasma->advance(1);
  CHECK(position.stale());
  const float last = plasma->table("particles").column("position").to_host<float>()[0];
  plasma.reset();
  CHECK(x[0] == last);
  CHECK_CONTAINS(input_error([&] { static_cast<void>(position.to_host<float>()); }), "stale");
}

TEST_CASE("an edit refreshes the forces, and one that is refused or throws changes nothing") {
  Simulation pair("plasma", {.settings = {{"count", "2"}, {"boundary", "open"}, {"cutoff", "none"}},
                             .backend = "cpu"});
  const auto put = [&](const char* name, float first, float second) {
    pair.edit("particles", [&](const TableView& table) {
      const ColumnView& column = table.column(name);
      for (int64_t axis = 0; axis < column.width(); ++axis) {
        float* values = column.mutable_data<float>() + axis * column.strides.back();
        values[0] = axis == 0 ? first : 0;
        values[1] = axis == 0 ? second : 0;
      }
    });
  };
  put("position", 50, 60);
  put("charge", 2, 3);
  CHECK(pair.table("particles").column("force").to_host<float>()[0] == doctest::Approx(-0.06));
  CHECK(pair.metrics()["potential_energy"] == doctest::Approx(0.6));

  const std::string before = pair.digest();
  CHECK_CONTAINS(input_error([&] { put("velocity", 0, NAN); }), "'velocity' is nan in row 1");
  CHECK_CONTAINS(input_error([&] { put("mass", -1, 1); }), "mass");
  CHECK_THROWS_AS(pair.edit("particles",
                            [](const TableView& table) {
                              *table.column("charge").mutable_data<float>() = 9;
                              throw std::logic_error("the caller's own");
                            }),
                  std::logic_error);
  CHECK(pair.digest() == before);

  const TableView late = pair.begin_edit("particles");
  pair.advance(1);
  CHECK_CONTAINS(input_error([&] { pair.end_edit(late); }), "has changed");
}

TEST_CASE("the library's errors are typed, and name their cause") {
  CHECK_CONTAINS(input_error([] { Simulation("plasm"); }), "plasma");
  CHECK_CONTAINS(input_error([] { Simulation("jar", {.backend = "gpu"}); }), "auto, cuda or cpu");
  Simulation plasma = small("plasma", "cpu");
  CHECK_CONTAINS(input_error([&] { plasma.set("count", "5"); }), "mid-run");
  CHECK_CONTAINS(input_error([&] { static_cast<void>(plasma.table("particle")); }), "particles");
  CHECK_CONTAINS(input_error([&] { static_cast<void>(plasma.get("temprature")); }), "temperature");
  plasma.set("dt", "0.2");
  CHECK_THROWS_AS(plasma.advance(1000), RunError);
  CHECK_THROWS_WITH(plasma.advance(1), doctest::Contains("has failed"));
}

TEST_CASE(
    "the shared library exports its interface alone, and cannot print, exit or take a signal") {
  const ScratchFolder folder;
  const std::string symbols = "nm -DC \"$(dirname \"$(command -v biotope)\")/libbiotope.so\"";
  CHECK_CONTAINS(folder.must(symbols + " --defined-only"), "biotope::Simulation::advance");
  CHECK(folder
            .run(symbols +
                 " --defined-only | grep -vE "
                 "'biotope::(Simulation|ColumnView|TableView|Metrics|scene_names|to_png|[A-Za-z]"
                 "*Error|DeviceLost)'")
            .out == "");
  // Of our own objects: Dear ImGui and CUDA's runtime hold code that we never call.
  const std::string wanted = folder.must(
      "cd \"$(dirname \"$(command -v biotope)\")\" && nm -Cu sim/*.a cuda/*.a host/cpu/*.a "
      "host/io/*.a host/lib/*.a");
  CHECK_CONTAINS(wanted, " U memcpy\n");
  for (const std::string name : {"exit", "signal", "sigaction", "puts", "printf", "stdout",
                                 "stderr", "std::cout", "std::cerr"})
    CHECK_MESSAGE(wanted.find(" U " + name + '\n') == std::string::npos, name);
}

TEST_ON_BOTH("a sixth world runs, resumes and diffuses as it should") {
  const ScratchFolder folder;
  write_file(folder / "walk.toml", "world = \"walkers\"\ncount = 4000\n");
  const std::string run = "biotope-walkers run --backend " + backend + ' ';
  folder.must(run + "walk.toml --steps 50 --out a && " + run + "walk.toml --steps 20 --out b && " +
              run + "b --until 50 --out b && cmp a/state.ckpt b/state.ckpt");
  const std::string msd = folder.must("tail -n 1 a/stats.csv | cut -d, -f4");
  CHECK(std::stod(msd) == doctest::Approx(50).epsilon(0.08));
}

TEST_ON_BOTH("two worlds on one device keep their own graphs") {
  const auto device = open(backend);
  const Snapshot start = set_up("jar", {"width=23", "height=20"});
  const auto first = build_world(*device, start);
  const auto second = build_world(*device, start);
  for (int turn = 0; turn < 4; ++turn) {
    first->advance(1);
    second->advance(1);
  }
  const Trial alone(backend, start);
  alone->advance(4);
  CHECK(digest(first->snapshot()) == alone.digest());
  CHECK(digest(second->snapshot()) == alone.digest());
}

TEST_ON_BOTH("the ecosystem and the machines have the same digests everywhere") {
  for (const auto& [scene, expected] :
       {std::pair{"jar", "44bba9a7c0a9ba5b"}, {"machines", "d268478878216520"}}) {
    Simulation simulation = small(scene, backend);
    simulation.advance(10);
    CHECK(simulation.digest() == expected);
  }
}

}  // namespace
}  // namespace biotope::test
