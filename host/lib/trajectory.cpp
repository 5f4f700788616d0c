#include "host/lib/trajectory.hpp"

#include "host/io/particles/gsd.hpp"
#include "host/io/particles/xyz.hpp"
#include "host/io/scene_file.hpp"
#include "host/lib/scene_inputs.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

bool shapes_the_picture(const std::string& key) {
  return key.starts_with("look.") || key.starts_with("camera.") || key == "dt" ||
         (key.starts_with("species.") && key.ends_with(".colour"));
}

/// As Biotope's own comment lines give it.
std::optional<uint64_t> step_of(std::string_view frame) {
  const size_t second = frame.find('\n') + 1;
  for (const auto word : words_of(frame.substr(second, frame.find('\n', second) - second))) {
    if (word.starts_with("step=")) return parse_number<uint64_t>(word.substr(5));
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Trajectory> Trajectory::open(const Path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".gsd" && extension != ".xyz") return nullptr;
  auto trajectory = std::make_unique<Trajectory>(path);
  return extension == ".gsd" || trajectory->frames() > 1 ? std::move(trajectory) : nullptr;
}

Trajectory::Trajectory(const Path& path) : name_(path.string()) {
  if (extension_of(path) == ".gsd") {
    gsd_.emplace(path, GsdFile::Access::kRead);
  } else {
    xyz_ = read_text(path);
    xyz_frames_ = xyz_frames(xyz_, name_);
  }
  std::error_code ignored;
  const Path beside = path.parent_path() / "scene.toml";
  if (path.stem() != "dump" || !std::filesystem::exists(beside, ignored)) return;
  scene_.settings = read_scene_file(beside).settings;
  std::erase_if(scene_.settings,
                [](const auto& entry) { return !shapes_the_picture(entry.first); });
}

Snapshot Trajectory::read(uint64_t index) {
  if (gsd_) return import_gsd_frame(gsd_->read(index), name_);
  std::vector<std::string> notices;
  const std::string_view text = xyz_frames_.at(index);
  Snapshot imported =
      parse_xyz(text, "frame " + std::to_string(index + 1) + " of " + name_, scene_, notices);
  imported.clock.step = step_of(text).value_or(index);
  return imported;
}

Snapshot Trajectory::frame(uint64_t index, const SettingMap& changes) {
  const Snapshot imported = read(index);
  Scene scene = scene_;
  overlay(imported.scene.settings, scene.settings);
  // In open space without forces, any box and any overlap will do, and nothing is summed.
  overlay({{"cutoff", {"tree"}}, {"coulomb_constant", {0.0}}, {"core_strength", {0.0}}},
          scene.settings);
  for (const char* key : {"boundary", "boundary_x", "boundary_y", "boundary_z"})
    scene.settings[key] = {"open"};
  overlay(changes, scene.settings);
  SetUp context{.imported = &imported};
  Snapshot world = world_type(scene.world).set_up(resolve(scene).scene(), context);
  world.clock.step = imported.clock.step;
  return world;
}

}  // namespace biotope
