#pragma once

#include <chrono>

#include "render/painter.hpp"
#include "render/ui/session.hpp"

namespace biotope::ui {

/// Fills a request from a world, on the world's thread. It only ever looks.
class Reporter {
 public:
  explicit Reporter(World& world) : world_(world), painter_(world) {}

  [[nodiscard]] Painter& painter() { return painter_; }

  /// At rest everything is measured; while running, as often as takes a tenth of the time.
  void fill(const FrameRequest& order, bool at_rest, Report& report);

 private:
  using Clock = std::chrono::steady_clock;

  /// Does `work` unless it was done too lately.
  template <class Work>
  void now_and_then(Clock::time_point& due, std::chrono::milliseconds least, const Work& work);

  std::optional<Selection> describe(const Subject& subject);
  ChartData chart_data(const Chart& chart, std::array<size_t, 2> axes);
  std::vector<StageTime> stages_per_frame();

  World& world_;
  Painter painter_;
  bool at_rest_ = false;
  Clock::time_point metrics_due_;
  Clock::time_point charts_due_;
  Clock::time_point stages_due_;
  Clock::time_point inspection_due_;
  Selection selection_;
  uint64_t timed_frames_ = 0;
};

}  // namespace biotope::ui
