#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "host/app/viewer/controller.hpp"
#include "host/app/viewer/film.hpp"

namespace biotope {

/// Runs a world on a thread of its own for the window. It steps one frame ahead of what is shown,
/// in slices short enough for commands to be taken between them.
class LiveSession final : public ui::Session {
 public:
  /// Throws if the source cannot be opened. Any later error is only a message.
  explicit LiveSession(const ViewArguments& options);
  LiveSession(const LiveSession&) = delete;
  LiveSession& operator=(const LiveSession&) = delete;
  ~LiveSession() override;

  [[nodiscard]] const std::string& backend() const { return backend_; }

  /// From any thread. It also goes to the terminal.
  void tell(ui::Message message);

  /// Runs `work` on the world's thread, which then ends. Throws what that throws.
  void finish(std::function<void(Controller&)> work);

  void send(ui::Command command) override;
  void order(ui::FrameRequest order) override;
  std::optional<ui::Report> take_report() override;
  void recall() noexcept override;
  std::vector<ui::Message> take_messages() override;
  [[nodiscard]] std::vector<ui::SceneEntry> scenes() const override { return scenes_; }
  [[nodiscard]] bool over() const override;

  void save_picture(const std::string& path, const Image& image) override;
  void begin_film(const std::string& path, glm::ivec2 size) override;
  void add_to_film(const Image& image) override;
  void end_film() override;

 private:
  void serve(Controller& controller);

  /// On the window's thread alone.
  std::vector<ui::SceneEntry> scenes_;
  std::string backend_;
  std::unique_ptr<Film> film_;
  std::optional<uint64_t> frames_left_;

  mutable std::mutex mutex_;  ///< Guards all below.
  std::condition_variable changed_;
  std::deque<ui::Command> commands_;
  std::optional<ui::FrameRequest> order_;
  std::optional<ui::Report> report_;
  std::vector<ui::Message> messages_;
  std::function<void(Controller&)> last_work_;
  std::exception_ptr failure_;
  bool opened_ = false;
  bool painting_ = false;
  bool broken_ = false;

  std::thread thread_;
};

}  // namespace biotope
