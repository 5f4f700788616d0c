#include "host/app/viewer/live_session.hpp"

#include <algorithm>

#include "host/app/console.hpp"
#include "host/app/interrupt.hpp"
#include "host/io/scene_file.hpp"
#include "sim/config/run_settings.hpp"

namespace biotope {
namespace {

constexpr uint64_t kFilmRate = 60;

std::vector<ui::SceneEntry> list_scenes() {
  std::vector<ui::SceneEntry> scenes;
  for (const std::string& name : built_in_scene_names()) {
    const Scene scene = built_in_scene(name).value();
    scenes.push_back({name, scene.world, read_settings<RunSettings>(scene).summary});
  }
  std::ranges::stable_sort(scenes, {}, &ui::SceneEntry::world);
  return scenes;
}

}  // namespace

LiveSession::LiveSession(const ViewArguments& options)
    : scenes_(list_scenes()), frames_left_(options.frames) {
  // The world is made and ended on its thread too, since CUDA's current device is a thread's own.
  thread_ = std::thread([this, &options] {
    try {
      Controller controller(options, [this](ui::Message message) { tell(std::move(message)); });
      serve(controller);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      failure_ = std::current_exception();
    }
    changed_.notify_all();
  });
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return opened_ || failure_; });
  if (opened_) return;
  lock.unlock();
  thread_.join();
  std::rethrow_exception(failure_);
}

LiveSession::~LiveSession() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    last_work_ = [](Controller&) {};
  }
  changed_.notify_all();
  thread_.join();
}

void LiveSession::finish(std::function<void(Controller&)> work) {
  {
    const std::lock_guard lock(mutex_);
    last_work_ = std::move(work);
  }
  changed_.notify_all();
  thread_.join();
  if (failure_) std::rethrow_exception(failure_);
}

void LiveSession::serve(Controller& controller) {
  std::unique_lock lock(mutex_);
  backend_ = controller.world().device().backend();
  opened_ = true;
  changed_.notify_all();
  const auto unlocked = [&](const auto& work) {
    lock.unlock();
    work();
    lock.lock();
  };
  // Commands come before the end, so that a save just before quitting is not lost.
  while (!last_work_ || !commands_.empty()) {
    if (!commands_.empty()) {
      const auto commands = std::exchange(commands_, {});
      unlocked([&] { controller.obey(commands); });
    } else if (order_ && controller.should_paint()) {
      const ui::FrameRequest order = *std::exchange(order_, std::nullopt);
      ui::Report report;
      painting_ = true;
      unlocked([&] { report = controller.paint(order); });
      painting_ = false;
      report_ = std::move(report);
      changed_.notify_all();
    } else if (!controller.owes_steps()) {
      changed_.wait(lock);
    }
    if (controller.owes_steps()) unlocked([&] { controller.take_some_steps(); });
    broken_ = controller.broken();
  }
  unlocked([&] { last_work_(controller); });
}

void LiveSession::tell(ui::Message message) {
  if (!message.to_confirm) print_notice((message.is_error ? "error: " : "") + message.text);
  const std::lock_guard lock(mutex_);
  messages_.push_back(std::move(message));
}

void LiveSession::send(ui::Command command) {
  const std::lock_guard lock(mutex_);
  commands_.push_back(std::move(command));
  changed_.notify_all();
}

void LiveSession::order(ui::FrameRequest order) {
  const std::lock_guard lock(mutex_);
  order_ = std::move(order);
  changed_.notify_all();
}

std::optional<ui::Report> LiveSession::take_report() {
  const std::lock_guard lock(mutex_);
  if (report_ && report_->ends_batch && frames_left_ > 0) --*frames_left_;
  return std::exchange(report_, std::nullopt);
}

void LiveSession::recall() noexcept {
  std::unique_lock lock(mutex_);
  order_.reset();
  changed_.wait(lock, [&] { return !painting_ || failure_; });
}

std::vector<ui::Message> LiveSession::take_messages() {
  const std::lock_guard lock(mutex_);
  return std::exchange(messages_, {});
}

bool LiveSession::over() const {
  const std::lock_guard lock(mutex_);
  // Frames that can never come are not waited for.
  return frames_left_ == 0 || (frames_left_ && broken_) || failure_ || interrupting_signal() != 0;
}

void LiveSession::save_picture(const std::string& path, const Image& image) {
  write_picture(path, image);
}

void LiveSession::begin_film(const std::string& path, glm::ivec2 size) {
  film_ = open_film(path, {size, kFilmRate});
}

void LiveSession::add_to_film(const Image& image) {
  // A film that fails is dropped.
  auto film = std::move(film_);
  film->add(image);
  film_ = std::move(film);
}

void LiveSession::end_film() { std::exchange(film_, nullptr)->finish(); }

}  // namespace biotope
