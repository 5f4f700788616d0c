#include "render/post_processor.hpp"

#include <glm/common.hpp>

namespace biotope {
namespace {

constexpr int kOcclusionTaps = 12;
constexpr float kBloomThreshold = 0.7F;

/// The pyramid ends at this height whatever the picture's, so that the glow has one width.
constexpr int kCoarsestRows = 12;

void fill(const gl::Target& target, GLuint source) {
  target.bind();
  glBindTextureUnit(0, source);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace

void PostProcessor::composite(const gl::Target& scene, const Options& options,
                              const gl::Target& picture) {
  glBindVertexArray(no_vertices_);
  GLuint light = scene.colour;
  if (options.occludes || options.trails > 0) {
    light = shade_and_trail(scene, options);
  } else {
    composited_ = {};
  }
  if (options.aperture > 0) light = defocus(light, scene, options.aperture);
  glBindTextureUnit(1, options.bloom > 0 ? bloom(light, scene.size) : 0);

  glUseProgram(present_);
  glUniform1f(0, options.exposure);
  glUniform1f(1, options.bloom);
  glUniform1i(2, options.smooths_edges ? 1 : 0);
  fill(picture, light);
}

GLuint PostProcessor::shade_and_trail(const gl::Target& scene, const Options& options) {
  std::swap(composited_[0], composited_[1]);
  if (composited_[0].size != scene.size) composited_[0] = {scene.size, GL_RGBA16F};
  const bool has_earlier = options.lingers && composited_[1].size == scene.size;

  glUseProgram(composite_);
  glUniform1f(0, has_earlier ? options.trails : 0);
  glUniform1i(1, options.occludes ? kOcclusionTaps : 0);
  glBindTextureUnit(1, scene.depth);
  glBindTextureUnit(2, composited_[1].colour);
  fill(composited_[0], scene.colour);
  return composited_[0].colour;
}

GLuint PostProcessor::defocus(GLuint light, const gl::Target& scene, float aperture) {
  if (depth_of_field_ == 0)
    depth_of_field_ = gl::make_program("screen.vert", "depth_of_field.frag");
  if (defocused_.size != scene.size) defocused_ = {scene.size, GL_RGBA16F};
  glUseProgram(depth_of_field_);
  glUniform1f(0, aperture);
  glBindTextureUnit(1, scene.depth);
  fill(defocused_, light);
  return defocused_.colour;
}

GLuint PostProcessor::bloom(GLuint light, glm::ivec2 size) {
  const auto halved = [](glm::ivec2 whole) { return glm::max(whole / 2, 1); };
  if (pyramid_.empty() || pyramid_.front().size != halved(size)) {
    pyramid_.clear();
    do {
      size = halved(size);
      pyramid_.emplace_back(size, GL_RGBA16F);
    } while (size.y >= 2 * kCoarsestRows);
  }

  glUseProgram(blur_);
  glUniform1f(0, kBloomThreshold);
  for (const gl::Target& level : pyramid_) {
    fill(level, light);
    light = level.colour;
    glUniform1f(0, 0);
  }
  glEnable(GL_BLEND);
  glBlendColor(0, 0, 0, 0.7F);
  glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
  for (size_t level = pyramid_.size() - 1; level > 0; --level) {
    fill(pyramid_[level - 1], pyramid_[level].colour);
  }
  glDisable(GL_BLEND);
  return pyramid_.front().colour;
}

}  // namespace biotope
