// `render` and `view` as a user runs them.
#include <fmt/format.h>
#include <stb_image.h>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include "host/app/viewer/tour.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/scene_file.hpp"
#include "render/gl.hpp"
#include "sim/engine/text.hpp"
#include "sim/view/look.hpp"
#include "sim/view/shapes.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

const std::string kRender = "biotope render plasma-2d --set count=100 --backend cpu --size 65x48 ";

glm::ivec2 size_of_png(const Path& path) {
  glm::ivec2 size{};
  stbi_info(path.c_str(), &size.x, &size.y, nullptr);
  return size;
}

TEST_CASE("render: a film's frames are the pictures of their steps") {
  const ScratchFolder folder;
  folder.must(kRender + "--set look.trails=0 --quality light --steps 7 --to still.png");
  folder.must(kRender + "--set look.trails=0 --quality light --steps 1 --steps-per-frame 3 " +
              "--frames 3 --to a.png");
  CHECK(size_of_png(folder / "still.png") == glm::ivec2(65, 48));
  CHECK(folder.must("ls a*") == "a-00000.png\na-00001.png\na-00002.png\n");
  CHECK(read_file(folder / "a-00002.png") == read_file(folder / "still.png"));
  CHECK(read_file(folder / "a-00001.png") != read_file(folder / "still.png"));
}

TEST_CASE("render: ffmpeg makes films, whatever they are called") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("ffprobe"), "ffmpeg is not installed")) return;
  const std::string probe =
      "ffprobe -v error -count_frames -of csv=p=0 -show_entries "
      "stream=codec_name,width,r_frame_rate,nb_read_frames ";
  folder.must(kRender + "--frames 4 --fps 25 --to='-a: $(b).mp4'");
  CHECK(folder.must(probe + "'file:-a: $(b).mp4'") == "h264,66,25/1,4\n");
  folder.must(kRender + "--frames 3 --fps 10 --to a.gif");
  CHECK(folder.must(probe + "a.gif") == "gif,65,10/1,3\n");
}

TEST_CASE("render: what is wrong or missing is named, with its remedy") {
  const ScratchFolder folder;
  const auto refusal = [&](const std::string& command, int code) {
    const Outcome outcome = folder.run(command);
    CHECK_MESSAGE(outcome.code == code, command);
    return outcome.err;
  };
  CHECK_CONTAINS(refusal(kRender + "--to a.avi", 2), ".png, .jpg, .mp4 or .gif");
  CHECK_CONTAINS(refusal(kRender + "--to no/a.png", 2), "no/a.png");
  CHECK_CONTAINS(refusal(kRender + "--to a.png --colour sped", 2), "did you mean 'speed'");
  CHECK_CONTAINS(refusal("biotope render plasma --to a.png --size 9by9", 2), "1920x1080");
  CHECK_CONTAINS(refusal("PATH=${PATH%%:*} " + kRender + "--to a.mp4", 2), "apt install ffmpeg");
  CHECK_CONTAINS(refusal("__EGL_VENDOR_LIBRARY_FILENAMES=none " + kRender + "--to a.png", 1),
                 "libegl-mesa0");
  CHECK_CONTAINS(refusal("env -u DISPLAY -u WAYLAND_DISPLAY biotope view burst --backend cpu", 1),
                 "biotope render");

  folder.must(
      "mkdir bin; printf '#!/bin/sh\\necho no encoder >&2; exit 1' >bin/ffmpeg; "
      "chmod +x bin/ffmpeg; echo earlier >a.mp4");
  CHECK_CONTAINS(refusal("PATH=bin:$PATH " + kRender + "--to a.mp4", 1), "no encoder");
  CHECK(folder.must("ls; cat a.mp4") == "a.mp4\nbin\nearlier\n");
}

TEST_CASE("run: no graphics driver is linked") {
  const ScratchFolder folder;
  const std::string libraries = folder.must("ldd \"$(command -v biotope)\"");
  CHECK_CONTAINS(libraries, "libc.so");
  for (const char* driver : {"libGL", "libEGL", "libOpenGL"}) {
    CHECK(libraries.find(driver) == std::string::npos);
  }
}

TEST_CASE("shaders: all are strict core GLSL") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("glslangValidator"), "glslang-tools is not installed")) return;
  for (const auto& entry : std::filesystem::directory_iterator(BIOTOPE_SOURCE_DIR "/shaders")) {
    const std::string name = entry.path().filename();
    write_file(folder / name, gl::shader_source(name));
  }
  folder.must("glslangValidator *.vert *.frag");
}

TEST_ON_CUDA("render: under 4 KB a frame crosses to the host, whatever the count") {
  if (skipped(!emulated(backend), "only the PTX emulator counts copies")) return;
  const ScratchFolder folder;
  const auto bytes_a_frame = [&](int count, const char* flags) {
    std::array<double, 2> totals{};
    for (const int run : {0, 1}) {
      folder.must(fmt::format(
          "SOFTGPU_REPORT=counts.json biotope render plasma-2d --backend cuda --set count={} "
          "--colour speed --steps-per-frame 1 --size 32x32 --frames {} --to a.png {}",
          count, 2 + 3 * run, flags));
      const auto counts = nlohmann::json::parse(read_file(folder / "counts.json"));
      totals.at(run) = counts["device_to_host_bytes"].get<double>() +
                       counts["host_to_device_bytes"].get<double>();
    }
    return (totals[1] - totals[0]) / 3;
  };
  CHECK(bytes_a_frame(400, "") < 4096);
  CHECK(bytes_a_frame(4000, "") < 4096);
  CHECK(bytes_a_frame(400, "--no-interop") > 400 * sizeof(Ball));
}

/// Returns false if the test has to be skipped.
bool drive(const ScratchFolder& folder, const char* script_name, const Backend& backend) {
  const Path script = Path(BIOTOPE_SOURCE_DIR "/tests/render") / script_name;
  if (skipped(!folder.has_program("xvfb-run") || !folder.has_program("xdotool"),
              "xvfb and xdotool are not installed") ||
      skipped(!std::filesystem::exists(script), "the sources are not on this machine")) {
    return false;
  }
  folder.must(fmt::format("xvfb-run -a -s '-noreset -screen 0 400x300x24' '{}' {}", script.string(),
                          backend));
  return true;
}

TEST_ON_BOTH("view: the window joins atoms, and saves, loads, stamps and deletes molecules") {
  const ScratchFolder folder;
  if (!drive(folder, "drive_chemistry", backend)) return;
  const auto metric = [&](const std::string& name, const char* of) {
    return Trial("cpu", read_checkpoint(folder / (name + ".ckpt"), HUGE_VAL).snapshot).metric(of);
  };
  CHECK(metric("joined", "bonds") == 1);
  CHECK(metric("deleted", "particles") == 0);
  CHECK(metric("stamped", "bonds") > 0);
  CHECK(metric("stamped", "particles") == 2 * metric("stamped", "bonds"));
  CHECK(metric("cut", "bonds") == 0);
}

TEST_CASE("view: the window orbits, flies, takes a dropped file and fits a narrow screen") {
  const ScratchFolder folder;
  if (!drive(folder, "drive_camera", "cpu")) return;
  const auto pose = [&](const std::string& name) {
    return read_settings<CameraSettings>(parse_scene(read_text(folder / name), name)).pose;
  };
  // The window's 300 pixels are 200 degrees, and the drag went 45 right and 30 down.
  const PoseSettings orbited = pose("orbited.toml");
  CHECK(orbited.azimuth == doctest::Approx(-30));
  CHECK(orbited.elevation == doctest::Approx(20));
  CHECK(orbited.target == Numbers{10, 10, 10});

  const Numbers to = pose("flown.toml").target;
  const Vec3 way = glm::normalize(Vec3(to.at(0), to.at(1), to.at(2)) - 10.0F);
  CHECK(glm::distance(way, Vec3(0.46985F, 0.81380F, -0.34202F)) < 1e-3F);

  CHECK(read_checkpoint(folder / "dropped.ckpt", HUGE_VAL).snapshot.table("particles").rows == 2);
  CHECK(read_settings<Look>(parse_scene(read_text(folder / "paced.toml"), "")).steps_per_frame >
        10);
  CHECK_CONTAINS(read_file(folder / "menu.replay"), "A replay that ends at step 1 ");
}

TEST_CASE("view: the tour hands over; the window browses, stirs, searches and scrubs") {
  const ScratchFolder folder;
  if (!drive(folder, "drive_demo", "cpu")) return;
  const auto saved = [&](const std::string& name) {
    return read_checkpoint(folder / name, HUGE_VAL).snapshot;
  };
  CHECK(Trial("cpu", saved("stirred.ckpt")).metric("kinetic_energy") > 0);
  CHECK_CONTAINS(read_text(folder / "stirred.replay"), "0 stir {");
  CHECK(saved("searched.ckpt").scene.settings.at("remove_drift").value == Value{true});
}

TEST_CASE("demo: the film has every stop of the tour") {
  const ScratchFolder folder;
  folder.must("biotope demo --backend cpu --size 64x48 --seconds 1 --fps 1 --to a.png");
  CHECK(std::filesystem::exists(folder / fmt::format("a-{:05}.png", tour_stops() - 1)));
  CHECK(read_file(folder / "a-00000.png") != read_file(folder / "a-00001.png"));
  CHECK_CONTAINS(folder.run("env -u DISPLAY -u WAYLAND_DISPLAY biotope demo").err, "--to tour.mp4");
}

TEST_CASE("view: leaving a world that is not saved is asked about, and its record is kept") {
  const ScratchFolder folder;
  if (!drive(folder, "drive_leaving", "cpu")) return;
  CHECK_CONTAINS(read_file(folder / "session-1.replay"), "A replay that ends at step 2 ");
  CHECK_CONTAINS(read_file(folder / "session-1.replay"), "1 erase {");
  CHECK_CONTAINS(read_file(folder / "session.replay"), "organisms");
}

TEST_CASE("render: a GIF has at most 50 frames a second, and keeps its length") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("ffprobe"), "there is no ffprobe")) return;
  folder.must("biotope render jar --backend cpu --size 64x64 --frames 20 --fps 100 --to a.gif");
  const std::string delays =
      folder.must("ffprobe -v error -show_entries packet=duration -of csv=p=0 a.gif | uniq -c");
  CHECK(words_of(trim(delays)) == words_of("10 2"));
}

TEST_CASE("view: a failure ends with exit code 1, and keeps what can be kept") {
  const ScratchFolder folder;
  if (!drive(folder, "drive_failures", "cpu")) return;
  CHECK_CONTAINS(read_file(folder / "broken.log"), "finite");
  CHECK_CONTAINS(read_file(folder / "log"), "no room");
  const std::string run = "biotope run --backend cpu ";
  CHECK(folder.must(run + "particles-*-2.ckpt --steps 0 | grep ^digest") ==
        folder.must(run + "plasma-2d --set count=100 --steps 2 | grep ^digest"));
  CHECK(folder.must(run + "particles-*-1.ckpt --steps 0 | grep ^digest") ==
        folder.must(run + "session.replay | grep ^digest"));
}

TEST_ON_BOTH("view: the window pauses, steps, brushes, deletes, saves and reopens") {
  const ScratchFolder folder;
  if (!drive(folder, "drive_window", backend)) return;
  const auto saved = [&](const std::string& name) {
    return read_checkpoint(folder / (name + ".ckpt"), HUGE_VAL).snapshot;
  };
  const auto count = [&](const std::string& name) { return saved(name).table("particles").rows; };
  const auto digest_of = [&](const std::string& source) {
    return folder.must("biotope run --backend " + backend + ' ' + source + " | grep ^digest");
  };

  const uint64_t paused_at = saved("paused").clock.step;
  CHECK(paused_at > 0);
  CHECK(digest_of("paused.ckpt --steps 0") ==
        digest_of("start.toml --steps " + std::to_string(paused_at)));
  CHECK(saved("stepped").clock.step == paused_at + 2);
  CHECK(count("brushed") > count("stepped"));
  CHECK(count("deleted") == count("brushed") - 1);
  CHECK(count("erased") < count("deleted"));
  CHECK(digest_of("reopened.ckpt --steps 0") == digest_of("brushed.ckpt --steps 0"));
  CHECK(digest_of("session.replay") == digest_of("moved.ckpt --steps 0"));
  CHECK_CONTAINS(read_file(folder / "log"), "error: cannot");

  // The window shows 60 units in its 300 pixels, and the drag went 100 right and 50 up from the
  // middle.
  const TableData moved = saved("moved").table("particles");
  bool arrived = false;
  for (Index row = 0; row < moved.rows; ++row) {
    arrived |= std::abs(moved.column("position").plane<float>(0)[row] - 50) < 0.3F &&
               std::abs(moved.column("position").plane<float>(1)[row] - 40) < 0.3F;
  }
  CHECK(arrived);

  const Scene scene = parse_scene(read_text(folder / "zoomed.toml"), "zoomed.toml");
  CHECK(std::get<double>(scene.settings.at("camera.span").value) == doctest::Approx(60 / 1.2));
  CHECK(size_of_png(folder / ("brushed-" + std::to_string(paused_at + 2) + ".png")) ==
        glm::ivec2(400, 300));
}

}  // namespace
}  // namespace biotope::test
