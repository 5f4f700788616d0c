#include "render/surface.hpp"

namespace biotope {

void SurfaceRenderer::draw(LayerDrawer& layers, const InstanceBuffer& instance_buffer, float reach,
                           const gl::Target& scene) {
  if (spheres_.size != scene.size) {
    spheres_ = {scene.size, GL_RGBA32F, GL_DEPTH_COMPONENT32F};
    half_blurred_ = {scene.size, GL_RGBA32F};
  }
  spheres_.bind();
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (const Layer& layer : instance_buffer.drawing().layers) {
    if (takes(layer)) layers.draw_unlit(instance_buffer, layer);
  }

  const auto fill = [](const gl::Target& target, const gl::Target& source) {
    target.bind();
    glBindTextureUnit(1, source.colour);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  };
  glBindVertexArray(no_vertices_);
  glDisable(GL_DEPTH_TEST);
  glUseProgram(blur_);
  // The second round, along the diagonals, hides the axes of the first.
  for (const Vec2 way : {Vec2(1, 0), Vec2(0.5F, 0.5F)}) {
    glUniform1f(1, reach);
    glUniform2f(0, way.x, way.y);
    fill(half_blurred_, spheres_);
    glUniform2f(0, -way.y, way.x);
    fill(spheres_, half_blurred_);
  }
  glEnable(GL_DEPTH_TEST);
  glUseProgram(light_);
  glUniform1f(1, reach);
  fill(scene, spheres_);
}

}  // namespace biotope
