#pragma once

#include <map>
#include <string>

#include "render/gl.hpp"
#include "render/ui/viewer_state.hpp"
#include "sim/engine/embedded.hpp"

namespace biotope {

/// The folder thumbnails/, which scripts/gallery makes.
std::span<const EmbeddedFile> embedded_thumbnails();

}  // namespace biotope

namespace biotope::ui {

/// The built-in scenes as a page of thumbnails, while `Dialog::kScenes` is open.
class SceneBrowser {
 public:
  void show(ViewerState& state, Vec2 window);

 private:
  void show_entry(ViewerState& state, const SceneEntry& scene, Vec2 size);

  /// Decoded when first seen. 0 for a scene that has none.
  GLuint thumbnail_of(const std::string& scene);

  std::map<std::string, gl::Object> thumbnails_;
};

}  // namespace biotope::ui
