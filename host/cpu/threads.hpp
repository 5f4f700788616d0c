#pragma once

#include <functional>
#include <memory>

#include "sim/engine/portable.hpp"

namespace biotope {

/// A pool of threads. Only its own source file sees oneTBB.
class Threads {
 public:
  /// 0 is one for each core that this process may use.
  explicit Threads(int count);
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  [[nodiscard]] uint32_t count() const { return count_; }

  /// Calls `work(task, worker)` for each task. No two calls at once have the same worker, which is
  /// below `count()`: use it to pick scratch memory, never to decide a result.
  template <class Work>
  void run(size_t tasks, const Work& work) {
    if (count_ == 1 || tasks <= 1) {
      for (size_t task = 0; task < tasks; ++task) work(task, 0U);
    } else {
      spread(tasks, std::cref(work));
    }
  }

 private:
  struct Arena;

  void spread(size_t tasks, const std::function<void(size_t, uint32_t)>& work);

  uint32_t count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace biotope
