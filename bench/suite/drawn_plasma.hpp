#pragma once

#include "bench/bench.hpp"
#include "host/app/console.hpp"
#include "host/lib/render/drawing_options.hpp"
#include "render/headless.hpp"
#include "render/painter.hpp"
#include "render/renderer.hpp"

namespace biotope::bench {

/// The share of the pixels that are far brighter than the background.
inline double lit_share(const Image& image) {
  size_t lit = 0;
  for (size_t i = 0; i < image.bytes.size(); i += 3) {
    if (image.bytes[i] + image.bytes[i + 1] + image.bytes[i + 2] > 120) ++lit;
  }
  return 3 * static_cast<double>(lit) / static_cast<double>(image.bytes.size());
}

/// A plasma, and all that draws it.
class DrawnPlasma {
 public:
  DrawnPlasma(const Bench& bench, Index count, Vec2 size)
      : running_(bench.start("plasma", {"count=" + std::to_string(count), "look.shadows=false"})),
        camera_(Camera::of_scene(running_->display(),
                                 read_settings<CameraSettings>(running_->scene()), size)),
        instance_buffer_(choose_bridges(bench.backend(), 0, {}, print_notice)) {}

  [[nodiscard]] World& world() const { return *running_; }

  void fill() {
    instance_buffer_.paint(painter_, look_, camera_.visible_region());
    glFinish();
  }

  void draw() {
    renderer_.draw(instance_buffer_, camera_, look_, quality_);
    glFinish();
  }

  [[nodiscard]] bool shows_the_cube() const {
    const double lit = lit_share(read_image(renderer_.picture(), camera_.size));
    return lit > 0.1 && lit < 0.5;
  }

 private:
  Running running_;
  Look look_ = read_settings<Look>(running_->scene());
  Camera camera_;
  Quality quality_ = choose_quality({});
  Painter painter_{*running_};
  InstanceBuffer instance_buffer_;
  Renderer renderer_;
};

inline constexpr const char* kFrameCheck = "the cube of particles fills the middle of the picture";

}  // namespace biotope::bench
