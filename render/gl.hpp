// OpenGL objects that delete themselves. All need the context that made them to be current.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <glad/gl.h>
#include <glm/vec2.hpp>

namespace biotope::gl {

/// Finds the functions of the current context, which must be 4.5 or later.
void load(GLADloadfunc find_function);

/// Throws a RunError if any call has failed since the last check.
void check(std::string_view doing);

/// "NVIDIA GeForce RTX 4090/PCIe/SSE2"
std::string renderer_name();
bool is_software();

/// Whether a renderer's name is that of a data-centre GPU, which has almost no graphics units.
bool is_compute_card(const std::string& renderer);

/// One of the context's limits, such as GL_MAX_TEXTURE_SIZE.
int limit(GLenum name);

/// OpenGL takes a place in a bound buffer as a pointer.
inline const void* as_pointer(size_t offset) {
  return reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

class Object {
 public:
  Object() = default;
  Object(GLuint name, void (*destroy)(GLuint)) : name_(name), destroy_(destroy) {}
  Object(Object&& other) noexcept { *this = std::move(other); }

  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }

  ~Object() {
    if (name_ != 0) destroy_(name_);
  }

  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
  void (*destroy_)(GLuint) = nullptr;
};

/// Without storage.
Object make_buffer();
Object make_vertex_array();

/// Filtered linearly, and clamped at its edges.
Object make_texture(GLenum format, glm::ivec2 size, int levels = 1);

/// A file of shaders/ as a driver gets it, since drivers have no #include.
std::string shader_source(std::string_view name);

/// From two files of shaders/, each of which starts with the lines in `defines`.
Object make_program(std::string_view vertex, std::string_view fragment,
                    std::string_view defines = {});

/// Something to draw into. Either format may be GL_NONE.
struct Target {
  glm::ivec2 size{};
  Object colour;
  Object depth;
  Object framebuffer;

  Target() = default;
  Target(glm::ivec2 pixels, GLenum colour_format, GLenum depth_format = GL_NONE, int samples = 1);

  /// Later draws fill it.
  void bind() const;
};

}  // namespace biotope::gl
