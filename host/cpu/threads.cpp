#include "host/cpu/threads.hpp"

#include <optional>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace biotope {

struct Threads::Arena {
  std::optional<tbb::global_control> permit;
  tbb::task_arena arena;
};

Threads::Threads(int count)
    : count_(static_cast<uint32_t>(count > 0 ? count : tbb::info::default_concurrency())),
      arena_(std::make_unique<Arena>()) {
  // Left to itself, oneTBB starts no more threads than there are cores.
  if (count > tbb::info::default_concurrency()) {
    arena_->permit.emplace(tbb::global_control::max_allowed_parallelism, count_);
  }
  if (count_ > 1) arena_->arena.initialize(static_cast<int>(count_));
}

Threads::~Threads() = default;

void Threads::spread(size_t tasks, const std::function<void(size_t, uint32_t)>& work) {
  arena_->arena.execute([&] {
    tbb::parallel_for(size_t{0}, tasks, [&](size_t task) {
      work(task, static_cast<uint32_t>(tbb::this_task_arena::current_thread_index()));
    });
  });
}

}  // namespace biotope
