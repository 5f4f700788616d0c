#include "render/darkroom.hpp"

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

void Darkroom::develop(const gl::Target& scene, const Recipe& recipe, const gl::Target& picture) {
  glBindVertexArray(no_vertices_);
  GLuint light = scene.colour;
  if (recipe.occludes || recipe.trails > 0) {
    light = shade_and_trail(scene, recipe);
  } else {
    developed_ = {};
  }
  glBindTextureUnit(1, recipe.bloom > 0 ? bloom(light, scene.size) : 0);

  glUseProgram(present_);
  glUniform1f(0, recipe.exposure);
  glUniform1f(1, recipe.bloom);
  glUniform1i(2, recipe.smooths_edges ? 1 : 0);
  fill(picture, light);
}

GLuint Darkroom::shade_and_trail(const gl::Target& scene, const Recipe& recipe) {
  std::swap(developed_[0], developed_[1]);
  if (developed_[0].size != scene.size) developed_[0] = {scene.size, GL_RGBA16F};
  const bool has_earlier = recipe.lingers && developed_[1].size == scene.size;

  glUseProgram(develop_);
  glUniform1f(0, has_earlier ? recipe.trails : 0);
  glUniform1i(1, recipe.occludes ? kOcclusionTaps : 0);
  glBindTextureUnit(1, scene.depth);
  glBindTextureUnit(2, developed_[1].colour);
  fill(developed_[0], scene.colour);
  return developed_[0].colour;
}

GLuint Darkroom::bloom(GLuint light, glm::ivec2 size) {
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
