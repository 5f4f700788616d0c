#include "render/layers.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

#include <fmt/format.h>

namespace biotope {
namespace {

/// Some floats, or a colour if there are none.
struct Attribute {
  size_t offset;
  int floats = 0;
};

gl::Object instance_array(std::initializer_list<Attribute> attributes) {
  gl::Object array = gl::make_vertex_array();
  GLuint location = 0;
  for (const auto [offset, floats] : attributes) {
    const bool is_colour = floats == 0;
    glEnableVertexArrayAttrib(array, location);
    glVertexArrayAttribBinding(array, location, 0);
    glVertexArrayAttribFormat(array, location++, is_colour ? 4 : floats,
                              is_colour ? GL_UNSIGNED_BYTE : GL_FLOAT,
                              is_colour ? GL_TRUE : GL_FALSE, static_cast<GLuint>(offset));
  }
  glVertexArrayBindingDivisor(array, 0, 1);
  return array;
}

constexpr std::array<GLsizei, 5> kInstanceBytes{sizeof(Ball), sizeof(Box), sizeof(Line),
                                                sizeof(Wedge), sizeof(Creature)};

/// At most `most` of `count` lines of samples, closest together at `eye`, with each end twice.
/// Gaps are powers of two, so that the hills keep their shape as the eye moves.
std::vector<int> choose_lines(int count, float eye, size_t most) {
  for (auto reach = static_cast<float>(2 * most);; reach *= 0.8F) {
    std::vector<int> lines{0};
    for (int line = 0; line < count - 1;) {
      lines.push_back(line);
      const float apart = std::min(std::abs(static_cast<float>(line) - eye) / reach, 1e6F);
      const auto gap = static_cast<int>(std::bit_floor(static_cast<unsigned>(1 + apart)));
      line = (line / gap + 1) * gap;
    }
    lines.insert(lines.end(), 2, count - 1);
    if (lines.size() <= most) return lines;
  }
}

}  // namespace

LayerDrawer::LayerDrawer()
    : instance_arrays_{
          instance_array({{offsetof(Ball, centre), 4}, {offsetof(Ball, colour)}}),
          instance_array({{offsetof(Box, centre), 3},
                          {offsetof(Box, colour)},
                          {offsetof(Box, half_size), 3},
                          {offsetof(Box, heading), 2}}),
          instance_array(
              {{offsetof(Line, from), 3}, {offsetof(Line, colour)}, {offsetof(Line, to), 4}}),
          instance_array({{offsetof(Wedge, centre), 4},
                          {offsetof(Wedge, colour)},
                          {offsetof(Wedge, heading), 2}}),
          instance_array({{offsetof(Creature, centre), 4},
                          {offsetof(Creature, colour)},
                          {offsetof(Creature, heading), 4},
                          {offsetof(Creature, tail_length), 1}})} {}

void LayerDrawer::specialise(const View& view) {
  defines_ = fmt::format(
      "#define SPACE {}\n#define CASTING {}\n#define FULL_QUALITY {}\n#define HAS_SHADOWS {}\n",
      view.space, view.casting != 0, view.full_quality != 0, view.has_shadows != 0);
}

void LayerDrawer::use(const char* vertex, const char* fragment, const char* more_defines) {
  const std::string defines = defines_ + more_defines;
  gl::Object& program = programs_[{vertex, fragment, defines}];
  if (program == 0) program = gl::make_program(vertex, fragment, defines);
  glUseProgram(program);
}

void LayerDrawer::draw(const InstanceBuffer& instance_buffer, const Layer& layer, const View& view,
                       float base) {
  if (layer.shape == Shape::kTerrain) {
    draw_terrain(instance_buffer, layer, view, base);
  } else if (layer.shape == Shape::kHexagons) {
    draw_hexagons(instance_buffer, layer, view);
  } else {
    draw_instances(instance_buffer, layer, view);
  }
  for (const GLenum option : {GL_BLEND, GL_CULL_FACE, GL_SAMPLE_ALPHA_TO_COVERAGE}) {
    glDisable(option);
  }
  glBlendEquation(GL_FUNC_ADD);
}

void LayerDrawer::draw_background() {
  use("screen.vert", "background.frag");
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void LayerDrawer::draw_instances(const InstanceBuffer& instance_buffer, const Layer& layer,
                                 const View& view) {
  const bool flat = view.space == static_cast<int>(Display::Space::kFlat);
  const bool opaque = !flat && layer.material < Material::kTranslucent;
  const bool cells = layer.material == Material::kCells;
  const bool outline =
      layer.shape == Shape::kBox && (layer.material == Material::kOutline || cells);
  const bool light = layer.material == Material::kLight;
  const bool casting = view.casting != 0;
  if (light) {
    use("light.vert", "light.frag");
    glEnable(GL_BLEND);
  } else if (layer.shape == Shape::kCreature) {
    use("creature.vert", flat ? "swimmer.frag" : "walker.frag");
    if (flat) glEnable(GL_BLEND);
    return submit(instance_buffer, layer, GL_TRIANGLE_STRIP);
  } else if (layer.shape == Shape::kBall && !flat) {
    use("sphere.vert", casting ? "sphere_shadow.frag" : "sphere.frag");
    if (!casting) glUniform1i(1, 0);
    if (opaque && !casting) glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    if (!opaque) glEnable(GL_BLEND);
  } else if (layer.shape == Shape::kBox) {
    use("box.vert", casting ? "shadow.frag" : "box.frag");
    glUniform1i(1, outline ? 1 : 0);
    glUniform1i(2, cells ? 1 : 0);
    if (cells && view.space != static_cast<int>(Display::Space::kOutdoors)) glBlendEquation(GL_MAX);
    glEnable(GL_CULL_FACE);
    if (!opaque) glEnable(GL_BLEND);
  } else if (casting) {
    return;
  } else if (layer.shape == Shape::kLine) {
    use("line.vert", "line.frag");
    glEnable(GL_BLEND);
  } else {
    use("disc.vert", "disc.frag");
    glUniform1i(1, layer.shape == Shape::kWedge ? 1 : 0);
    glEnable(GL_BLEND);
  }
  if (!casting && !light) glUniform1i(0, static_cast<int>(layer.material));
  submit(instance_buffer, layer, outline ? GL_LINE_STRIP : GL_TRIANGLE_STRIP);
}

void LayerDrawer::draw_unlit(const InstanceBuffer& instance_buffer, const Layer& layer) {
  use("sphere.vert", "sphere.frag");
  glUniform1i(1, 1);
  submit(instance_buffer, layer, GL_TRIANGLE_STRIP);
}

void LayerDrawer::submit(const InstanceBuffer& instance_buffer, const Layer& layer,
                         GLenum primitive) {
  const auto shape = static_cast<size_t>(layer.shape);
  glBindVertexArray(instance_arrays_.at(shape));
  glBindVertexBuffer(0, instance_buffer.buffer(),
                     static_cast<GLintptr>(layer.offset + sizeof(DrawCommand)),
                     kInstanceBytes.at(shape));
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, instance_buffer.buffer());
  glDrawArraysIndirect(primitive, gl::as_pointer(layer.offset));
}

void LayerDrawer::draw_terrain(const InstanceBuffer& instance_buffer, const Layer& layer,
                               const View& view, float base) {
  const glm::ivec2 field(layer.patch.samples);
  const Vec2 spacing = (layer.high - layer.low) / Vec2(field - 1);
  const Vec2 eye = (Vec2(view.eye) - layer.low) / spacing;
  const size_t most = view.full_quality != 0 ? 768 : 160;
  std::vector<int> lines = choose_lines(field.x, eye.x, most);
  const std::vector<int> rows = choose_lines(field.y, eye.y, most);
  const glm::ivec2 chosen(lines.size(), rows.size());
  lines.insert(lines.end(), rows.begin(), rows.end());
  glNamedBufferData(chosen_lines_, static_cast<GLsizeiptr>(lines.size() * sizeof(int)),
                    lines.data(), GL_STREAM_DRAW);

  use("terrain.vert", view.casting != 0 ? "shadow.frag" : "terrain.frag");
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, instance_buffer.buffer(),
                    static_cast<GLintptr>(layer.offset),
                    static_cast<GLsizeiptr>(layer.capacity * sizeof(Ground)));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, chosen_lines_);
  glUniform2i(0, field.x, field.y);
  glUniform2i(1, chosen.x, chosen.y);
  glUniform2f(2, layer.low.x, layer.low.y);
  glUniform2f(3, spacing.x, spacing.y);
  glUniform1f(4, base);
  glBindVertexArray(no_vertices_);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * chosen.x, chosen.y - 1);
}

void LayerDrawer::draw_hexagons(const InstanceBuffer& instance_buffer, const Layer& layer,
                                const View& view) {
  const Patch& patch = layer.patch;
  const glm::ivec2 size(patch.samples);
  if (size != cells_size_) {
    const auto levels = std::bit_width(std::max(patch.samples.x, patch.samples.y));
    cells_ = gl::make_texture(GL_SRGB8_ALPHA8, size, static_cast<int>(levels));
    cells_size_ = size;
  }
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, instance_buffer.buffer());
  glTextureSubImage2D(cells_, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE,
                      gl::as_pointer(layer.offset));
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  if (view.pixel > static_cast<float>(patch.block)) glGenerateTextureMipmap(cells_);

  constexpr float kPixelsForFigures = 9;
  const bool figures = patch.block == 1 && view.pixel * view.supersampling * kPixelsForFigures < 1;
  use("screen.vert", "hexagons.frag", figures ? "#define FIGURES\n" : "");
  glBindTextureUnit(1, cells_);
  glUniform2i(0, static_cast<int>(patch.field.x), static_cast<int>(patch.field.y));
  glUniform2i(1, static_cast<int>(patch.first.x), static_cast<int>(patch.first.y));
  if (!figures) glUniform1i(2, static_cast<int>(patch.block));
  glEnable(GL_BLEND);
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace biotope
