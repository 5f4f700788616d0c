#include "render/gl.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/embedded.hpp"
#include "sim/engine/text.hpp"

namespace biotope {

std::span<const EmbeddedFile> embedded_shaders();

namespace gl {
namespace {

Object compile(GLenum stage, std::string_view name, std::string_view defines) {
  Object shader(glCreateShader(stage), glDeleteShader);
  std::string source = shader_source(name);
  source.insert(source.find('\n') + 1, defines);  // After #version.
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled != 0) return shader;
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  throw RunError(fmt::format("{} cannot compile {}: {}", renderer_name(), name, log.data()));
}

Object new_texture(GLenum kind) {
  GLuint name = 0;
  glCreateTextures(kind, 1, &name);
  return {name, [](GLuint old) { glDeleteTextures(1, &old); }};
}

Object make_attachment(GLenum format, glm::ivec2 size, int samples) {
  if (samples == 1) return make_texture(format, size);
  Object texture = new_texture(GL_TEXTURE_2D_MULTISAMPLE);
  glTextureStorage2DMultisample(texture, samples, format, size.x, size.y, GL_TRUE);
  return texture;
}

}  // namespace

void load(GLADloadfunc find_function) {
  if (gladLoadGL(find_function) == 0 || GLAD_GL_VERSION_4_5 == 0) {
    throw RunError("the graphics driver lacks OpenGL 4.5; update it, or install Mesa");
  }
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
}

void check(std::string_view doing) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  // A driver may hold one error of each kind.
  for (int kind = 0; kind < 8; ++kind) glGetError();
  if (error == GL_OUT_OF_MEMORY) {
    throw RunError(
        fmt::format("OpenGL ran out of memory while {}; make the picture or scene smaller", doing));
  }
  throw RunError(fmt::format("OpenGL failed while {} (error {:#x})", doing, error));
}

std::string renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

bool is_software() {
  const std::string name = lower_case(renderer_name());
  return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "swiftshader", "software"},
                             [&](const char* part) { return name.find(part) != name.npos; });
}

bool is_compute_card(const std::string& renderer) {
  std::string words = ' ' + lower_case(renderer) + ' ';
  std::ranges::replace_if(words, [](char c) { return c == '/' || c == '-'; }, ' ');
  return std::ranges::any_of(std::array{" h100 ", " h200 ", " h800 ", " h20 ", " gh200 ", " b100 ",
                                        " b200 ", " b300 ", " gb200 ", " gb300 "},
                             [&](const char* model) { return words.find(model) != words.npos; });
}

int limit(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

Object make_buffer() {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  return {name, [](GLuint old) { glDeleteBuffers(1, &old); }};
}

Object make_vertex_array() {
  GLuint name = 0;
  glCreateVertexArrays(1, &name);
  return {name, [](GLuint old) { glDeleteVertexArrays(1, &old); }};
}

Object make_texture(GLenum format, glm::ivec2 size, int levels) {
  Object texture = new_texture(GL_TEXTURE_2D);
  glTextureStorage2D(texture, levels, format, size.x, size.y);
  glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER,
                      levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

std::string shader_source(std::string_view name) {
  const auto file = std::ranges::find(embedded_shaders(), name, &EmbeddedFile::name);
  if (file == embedded_shaders().end()) throw std::logic_error(fmt::format("no shader {}", name));
  std::string source;
  for (const std::string_view line : split(file->text, '\n')) {
    if (line.starts_with("#include")) {
      source += shader_source(split(line, '"').at(1));
    } else if (!line.starts_with("#extension GL_GOOGLE_include_directive")) {
      (source += line) += '\n';
    }
  }
  return source;
}

Object make_program(std::string_view vertex, std::string_view fragment, std::string_view defines) {
  Object program(glCreateProgram(), glDeleteProgram);
  glAttachShader(program, compile(GL_VERTEX_SHADER, vertex, defines));
  glAttachShader(program, compile(GL_FRAGMENT_SHADER, fragment, defines));
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked != 0) return program;
  std::array<char, 2048> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  throw RunError(fmt::format("{} cannot link {}: {}", renderer_name(), fragment, log.data()));
}

Target::Target(glm::ivec2 pixels, GLenum colour_format, GLenum depth_format, int samples)
    : size(pixels) {
  GLuint name = 0;
  glCreateFramebuffers(1, &name);
  framebuffer = {name, [](GLuint old) { glDeleteFramebuffers(1, &old); }};
  if (colour_format != GL_NONE) {
    colour = make_attachment(colour_format, size, samples);
    glNamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, colour, 0);
  }
  if (depth_format != GL_NONE) {
    depth = make_attachment(depth_format, size, samples);
    glNamedFramebufferTexture(name, GL_DEPTH_ATTACHMENT, depth, 0);
  }
  const std::string doing = fmt::format("making a picture of {}x{}", size.x, size.y);
  check(doing);
  if (glCheckNamedFramebufferStatus(name, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw RunError(fmt::format("OpenGL failed while {}; try a smaller one", doing));
  }
}

void Target::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, size.x, size.y);
}

}  // namespace gl
}  // namespace biotope
