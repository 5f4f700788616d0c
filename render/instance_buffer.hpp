#pragma once

#include <memory>
#include <optional>

#include "render/gl.hpp"
#include "sim/view/canvas.hpp"
#include "sim/view/gl_bridge.hpp"

namespace biotope {

class Painter;

/// The OpenGL buffer that holds one frame's instances, and what is where in it.
class InstanceBuffer {
 public:
  /// With no `bridges`, the world is on the CPU and paints into a mapping of the buffer.
  explicit InstanceBuffer(BridgeMaker bridges = {}) : bridges_(std::move(bridges)) {}

  /// It cannot be drawn until it is closed. If this throws, it may be called again.
  GlBridge& open();

  /// False if the drawing did not fit. There is room for it the next time.
  bool close(const Drawing& drawing);

  /// All three turns at once, for a world on this thread.
  void paint(Painter& painter, const Look& look, const VisibleRegion& visible_region);

  [[nodiscard]] GLuint buffer() const { return buffer_; }
  [[nodiscard]] const Drawing& drawing() const { return drawing_; }

  /// How frames get here: see `GlBridge::name`.
  [[nodiscard]] const char* route() const { return bridge_ ? bridge_->name() : ""; }

  /// The height of the terrain, if there is any at this point. Reads back four samples.
  [[nodiscard]] std::optional<float> ground_at(Vec2 point) const;

 private:
  static constexpr size_t kLeastBytes = 4096;

  BridgeMaker bridges_;
  gl::Object buffer_;
  std::unique_ptr<GlBridge> bridge_;  ///< Ends before the buffer does.
  size_t capacity_ = 0;
  size_t needed_ = kLeastBytes;
  Drawing drawing_;
};

}  // namespace biotope
