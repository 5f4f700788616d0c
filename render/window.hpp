#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

struct GLFWwindow;

namespace biotope {

/// Whether the environment names a display.
bool has_display();

/// A key and its modifiers, by GLFW's codes. A letter is the one that the key types.
struct KeyPress {
  int key = 0;
  int modifiers = 0;
  bool repeats = false;
};

/// The window and its OpenGL context, which is current on this thread while it lives.
class Window {
 public:
  /// With no size, it takes most of the screen.
  explicit Window(glm::ivec2 size, bool visible = true);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Feeds Dear ImGui's current context while it lives.
  class Input {
   public:
    explicit Input(Window& window);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    ~Input();

    /// Waits at most `seconds` for an event, readies the next frame, and gives its key presses.
    std::vector<KeyPress> gather(double seconds);

    /// Whether anything happened before that wait was over.
    [[nodiscard]] bool lively() const { return lively_; }

    /// A key that went down as part of a shortcut does not count.
    [[nodiscard]] bool held(int key) const { return held_.contains(key); }

   private:
    std::vector<KeyPress> pass_on_events();

    Window& window_;
    bool lively_ = true;
    glm::vec2 cursor_{-1};
    std::array<bool, 3> buttons_{};
    std::set<int> held_;
  };

  [[nodiscard]] glm::ivec2 pixels() const;
  [[nodiscard]] float content_scale() const;
  [[nodiscard]] double refresh_seconds() const;
  [[nodiscard]] bool minimised() const;
  [[nodiscard]] bool closing() const;

  /// The file that was last dropped on it, once.
  std::string take_dropped();

  void set_title(const std::string& title);
  void toggle_fullscreen();
  void show_frame();

 private:
  struct Event {
    enum class Kind : uint8_t { kKey, kCharacter, kButton, kMotion };

    Kind kind;
    int code = 0;
    int scancode = 0;
    int action = 0;
    int modifiers = 0;
    glm::vec2 position{};
  };

  static Window& of(GLFWwindow* handle);

  GLFWwindow* handle_ = nullptr;
  std::deque<Event> events_;
  std::string dropped_;
  std::string title_;
  glm::ivec2 windowed_position_{};
  glm::ivec2 windowed_size_{};
};

}  // namespace biotope
