#include "render/window.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <fmt/format.h>
#include <glm/common.hpp>

#include "biotope/error.hpp"
#include "render/gl.hpp"

namespace biotope {
namespace {

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

std::string last_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description == nullptr ? "no reason given" : description;
}

const GLFWvidmode* screen_mode() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  return monitor == nullptr ? nullptr : glfwGetVideoMode(monitor);
}

/// The one under the middle of the window.
GLFWmonitor* monitor_at(glm::ivec2 middle) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (int i = 0; i < count; ++i) {
    glm::ivec2 low{};
    glm::ivec2 size{};
    glfwGetMonitorWorkarea(monitors[i], &low.x, &low.y, &size.x, &size.y);
    if (glm::clamp(middle, low, low + size) == middle) return monitors[i];
  }
  return glfwGetPrimaryMonitor();
}

/// GLFW names a key by its place on a US keyboard, and the help names it by its label.
int as_labelled(int key, int scancode) {
  const char* name = key < GLFW_KEY_WORLD_1 ? glfwGetKeyName(key, scancode) : nullptr;
  const std::string_view label = name == nullptr ? "" : name;
  if (label.size() != 1) return key;
  if (label[0] >= 'a' && label[0] <= 'z') return GLFW_KEY_A + (label[0] - 'a');
  // These have their ASCII codes.
  return std::string_view(",.;[]").find(label[0]) != std::string_view::npos ? label[0] : key;
}

}  // namespace

bool has_display() { return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"); }

Window::Window(glm::ivec2 size, bool visible) {
  if (glfwInit() == GLFW_FALSE) {
    throw RunError(fmt::format(
        "cannot open a window ({}); use a desktop or `ssh -X`, or make a picture without one: "
        "biotope render SOURCE --to picture.png",
        last_error()));
  }
  if (const GLFWvidmode* mode = screen_mode(); size.x == 0) {
    size = mode == nullptr ? glm::ivec2(1280, 800) : glm::ivec2(mode->width, mode->height) * 4 / 5;
  }
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  handle_ = glfwCreateWindow(size.x, size.y, "Biotope", nullptr, nullptr);
  if (handle_ == nullptr) {
    const std::string reason = last_error();
    glfwTerminate();
    throw RunError(fmt::format(
        "this display has no OpenGL 4.5 ({}); install your GPU's driver, or Mesa (Debian: "
        "libglx-mesa0 libgl1-mesa-dri) and set LIBGL_ALWAYS_SOFTWARE=1",
        reason));
  }
  glfwSetWindowUserPointer(handle_, this);
  glfwMakeContextCurrent(handle_);
  // On Wayland, and through XWayland, a hidden window's swap would wait until it is shown again.
  // Compositors never tear, and the frame loop keeps its own pace.
  glfwSwapInterval(is_set("WAYLAND_DISPLAY") ? 0 : 1);
  gl::load(glfwGetProcAddress);
}

Window::~Window() { glfwTerminate(); }

Window& Window::of(GLFWwindow* handle) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

Window::Input::Input(Window& window) : window_(window) {
  using Kind = Event::Kind;
  GLFWwindow* handle = window.handle_;
  ImGui_ImplGlfw_InitForOpenGL(handle, true);
  glfwSetKeyCallback(handle, [](GLFWwindow* from, int key, int code, int action, int mods) {
    if (key != GLFW_KEY_UNKNOWN) of(from).events_.push_back({Kind::kKey, key, code, action, mods});
  });
  glfwSetCharCallback(handle, [](GLFWwindow* from, unsigned character) {
    of(from).events_.push_back({Kind::kCharacter, static_cast<int>(character)});
  });
  glfwSetMouseButtonCallback(handle, [](GLFWwindow* from, int button, int action, int mods) {
    if (button < 3) of(from).events_.push_back({Kind::kButton, button, 0, action, mods});
  });
  glfwSetCursorPosCallback(handle, [](GLFWwindow* from, double x, double y) {
    of(from).events_.push_back({.kind = Kind::kMotion, .position = {x, y}});
  });
  glfwSetDropCallback(handle, [](GLFWwindow* from, int count, const char** paths) {
    if (count > 0) of(from).dropped_ = paths[0];
  });
  glm::dvec2 cursor{};
  glfwGetCursorPos(handle, &cursor.x, &cursor.y);
  cursor_ = cursor;
}

Window::Input::~Input() { ImGui_ImplGlfw_Shutdown(); }

std::vector<KeyPress> Window::Input::gather(double seconds) {
  const double start = glfwGetTime();
  if (seconds > 0 && window_.events_.empty()) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  lively_ = !window_.events_.empty() || glfwGetTime() - start < seconds;
  std::vector<KeyPress> presses = pass_on_events();
  ImGui_ImplGlfw_NewFrame();

  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18700
  io.MousePos = {cursor_.x, cursor_.y};
  std::ranges::copy(buttons_, io.MouseDown);
#else
  io.AddMousePosEvent(cursor_.x, cursor_.y);
  for (int button = 0; button < 3; ++button) io.AddMouseButtonEvent(button, buttons_[button]);
#endif
  return presses;
}

// Dear ImGui sees only how things stand at each frame. So that a slow frame loses no click or key,
// and puts none in the wrong place or order, events that would hide each other wait their turn.
std::vector<KeyPress> Window::Input::pass_on_events() {
  using Kind = Event::Kind;
  std::vector<KeyPress> presses;
  bool moved = false;
  for (bool stop = false; !stop && !window_.events_.empty(); window_.events_.pop_front()) {
    const auto& [kind, code, scancode, action, modifiers, position] = window_.events_.front();
    if (kind == Kind::kMotion) {
      cursor_ = position;
      moved = true;
    } else if (kind == Kind::kButton) {
      if (moved) break;
      buttons_.at(code) = action == GLFW_PRESS;
      stop = true;
    } else if (kind == Kind::kCharacter) {
      ImGui_ImplGlfw_CharCallback(window_.handle_, code);
    } else {
      // Tab hides the panels, and must not also start the editing of a control.
      if (code != GLFW_KEY_TAB) {
        ImGui_ImplGlfw_KeyCallback(window_.handle_, code, scancode, action, modifiers);
      }
      const int key = as_labelled(code, scancode);
      if (action != GLFW_RELEASE) presses.push_back({key, modifiers, action == GLFW_REPEAT});
      const bool is_shortcut = (modifiers & GLFW_MOD_CONTROL) != 0;
      if (action == GLFW_PRESS && !is_shortcut) held_.insert(key);
      if (action == GLFW_RELEASE) held_.erase(key);
      stop = (is_shortcut || code >= GLFW_KEY_ESCAPE) && action != GLFW_REPEAT;
    }
  }
  return presses;
}

glm::ivec2 Window::pixels() const {
  glm::ivec2 size{};
  glfwGetFramebufferSize(handle_, &size.x, &size.y);
  return size;
}

float Window::content_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle_, nullptr, &scale);
  return glm::clamp(scale, 1.0F, 4.0F);
}

double Window::refresh_seconds() const {
  const GLFWvidmode* mode = screen_mode();
  return 1.0 / (mode != nullptr && mode->refreshRate > 0 ? mode->refreshRate : 60);
}

bool Window::minimised() const {
  return glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) != 0 || pixels().x * pixels().y == 0;
}

bool Window::closing() const { return glfwWindowShouldClose(handle_) != 0; }

std::string Window::take_dropped() { return std::exchange(dropped_, {}); }

void Window::set_title(const std::string& title) {
  if (title != std::exchange(title_, title)) glfwSetWindowTitle(handle_, title.c_str());
}

void Window::toggle_fullscreen() {
  if (glfwGetWindowMonitor(handle_) != nullptr) {
    glfwSetWindowMonitor(handle_, nullptr, windowed_position_.x, windowed_position_.y,
                         windowed_size_.x, windowed_size_.y, GLFW_DONT_CARE);
    return;
  }
  glfwGetWindowPos(handle_, &windowed_position_.x, &windowed_position_.y);
  glfwGetWindowSize(handle_, &windowed_size_.x, &windowed_size_.y);
  GLFWmonitor* monitor = monitor_at(windowed_position_ + windowed_size_ / 2);
  const GLFWvidmode* mode = monitor == nullptr ? nullptr : glfwGetVideoMode(monitor);
  if (mode == nullptr) return;
  glfwSetWindowMonitor(handle_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::show_frame() { glfwSwapBuffers(handle_); }

}  // namespace biotope
