#include "host/cpu/threads.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <atomic>
#include <latch>
#include <optional>
#include <thread>
#include <vector>

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "biotope/error.hpp"

namespace biotope {

namespace {

bool address_space_is_limited() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/// oneTBB aborts if it cannot start a thread, so as many are tried first. Their stacks are larger
/// than its own, which leaves room for what it allocates.
void try_starting(uint32_t count) {
  std::latch all_tried(1);
  std::vector<std::jthread> threads;
  std::string failure;
  try {
    while (threads.size() + 1 < count) threads.emplace_back([&] { all_tried.wait(); });
  } catch (const std::exception& error) {
    failure = error.what();
  }
  all_tried.count_down();
  if (failure.empty()) return;
  throw InputError(
      fmt::format("only {} of {} threads can be started ({}); lower --threads, or raise the limits "
                  "of `ulimit -v` and `ulimit -u`",
                  threads.size() + 1, count, failure));
}

}  // namespace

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
  if (count_ == 1) return;
  const bool limited = address_space_is_limited();
  // With an arena each, every thread would reserve 64 MiB of address space.
  if (limited) mallopt(M_ARENA_MAX, 1);
  try_starting(count_);
  arena_->arena.initialize(static_cast<int>(count_));
  if (!limited) return;
  // It starts its threads when it needs them, and by then a world may have taken their room.
  std::atomic<uint32_t> started{0};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  spread(count_, [&](size_t, uint32_t) {
    for (++started; started < count_ && std::chrono::steady_clock::now() < deadline;)
      std::this_thread::yield();
  });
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
