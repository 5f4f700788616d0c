// A dump, to be looked at frame by frame.
#pragma once

#include <memory>

#include "host/io/particles/gsd_file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

class Trajectory {
 public:
  /// Null unless `path` is a .gsd file, or an .xyz file of several frames.
  static std::unique_ptr<Trajectory> open(const Path& path);

  /// Takes its look and colours from a scene.toml beside it, if there is one.
  explicit Trajectory(const Path& path);

  [[nodiscard]] uint64_t frames() const { return gsd_ ? gsd_->frames() : xyz_frames_.size(); }

  /// As a world of particles that feel no forces, at that frame's step.
  Snapshot frame(uint64_t index, const SettingMap& changes);

 private:
  Snapshot read(uint64_t index);

  std::string name_;
  Scene scene_{.world = "particles"};
  std::optional<GsdFile> gsd_;
  std::string xyz_;
  std::vector<std::string_view> xyz_frames_;
};

}  // namespace biotope
