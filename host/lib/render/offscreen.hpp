#pragma once

#include "host/lib/render/drawing_options.hpp"
#include "host/lib/simulation.hpp"
#include "render/headless.hpp"
#include "render/overlay.hpp"
#include "render/painter.hpp"
#include "render/renderer.hpp"

namespace biotope {

/// Draws a simulation without a window, from any thread.
class OffscreenRenderer {
 public:
  /// The one that the simulation keeps from frame to frame, made again if the size or options
  /// differ.
  static OffscreenRenderer& of(Simulation::State& state, glm::ivec2 size,
                               const RenderOptions& options);

  OffscreenRenderer(Simulation::State& state, glm::ivec2 size, RenderOptions options);
  OffscreenRenderer(const OffscreenRenderer&) = delete;
  OffscreenRenderer& operator=(const OffscreenRenderer&) = delete;
  ~OffscreenRenderer();

  Image draw(double seconds);

  /// Adds the present step to `look.plot`, if there is one. Drawing does so too.
  void sample_metrics();

  /// "drawn by llvmpipe from host memory", once something has been drawn.
  [[nodiscard]] const std::string& description() const { return description_; }

 private:
  struct GlObjects {
    Quality quality;
    InstanceBuffer instance_buffer;
    Overlay overlay;
    Renderer renderer{};
  };

  void paint(const Look& look, bool follows, Camera& camera);
  void follow(const Camera& camera);

  World& world_;
  glm::ivec2 size_;
  RenderOptions options_;
  Painter painter_;
  std::optional<HeadlessContext> context_;
  std::unique_ptr<GlObjects> gl_;
  std::string description_;
  History history_;
  std::optional<Subject> followed_;
  std::optional<Vec3> followed_target_;
};

}  // namespace biotope
