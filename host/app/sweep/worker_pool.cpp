#include "host/app/sweep/worker_pool.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <thread>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/sweep/gpus.hpp"
#include "host/cpu/threads.hpp"
#include "sim/engine/text.hpp"

namespace biotope::sweep {
namespace {

/// The GPUs that this rank should use: all of them alone, and one each under a launcher.
std::vector<int> share_of_gpus(const SweepArguments& options, Ranks::Place place) {
  const Gpus gpus = place.size == 1 ? find_gpus(options.only_device)
                                    : find_one_gpu(options.only_device, place.local_rank);
  // With none, the runs themselves will say what is wrong.
  return gpus.usable.empty() ? std::vector{options.only_device.value_or(0)} : gpus.usable;
}

/// The cores that a launcher has bound this rank to, or else an equal share.
int share_of_cores(Ranks::Place place) {
  const auto allowed = static_cast<int>(Threads(0).count());
  if (place.local_size == 1) return allowed;
  const auto machine = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(machine / place.local_size, 1, allowed);
}

Outcome outcome_of(size_t run, const Child::Ending& ending) {
  if (ending.code == 0) return {run, ending.out, ""};
  const int signal = ending.code - 128;
  if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP) return {run, "", ""};
  constexpr std::string_view kPrefix = "biotope: error: ";
  if (const size_t at = ending.err.rfind(kPrefix); at != std::string::npos) {
    return {run, "", std::string(trim(ending.err.substr(at + kPrefix.size())))};
  }
  return {run, "",
          signal > 0 ? fmt::format("ended by signal {} ({})", signal, strsignal(signal))
                     : fmt::format("ended with exit code {}", ending.code)};
}

/// Only the loss of the GPU, which is every thread's, is thrown.
Outcome run_in_thread(const Job& job) {
  try {
    return {job.run,
            run_quietly(parse_run_arguments({job.arguments.begin() + 1, job.arguments.end()})), ""};
  } catch (const DeviceLost&) {
    throw;
  } catch (const std::bad_alloc&) {
    return {job.run, "", "out of memory; make the scene smaller"};
  } catch (const std::exception& error) {
    return {job.run, "", error.what()};
  }
}

}  // namespace

WorkerPool::WorkerPool(const SweepArguments& options, const std::string& backend,
                       Ranks::Place place, size_t runs) {
  const int cores = share_of_cores(place);
  const int threads = options.device.threads;
  const auto gpus = backend == "cuda" ? share_of_gpus(options, place) : std::vector{0};
  // Whole runs side by side use the cores better than threads within a run.
  size_t count = backend == "cuda" ? gpus.size() : cores / std::max(threads, 1);
  if (options.jobs > 0) count = options.jobs;
  count = std::max<size_t>(std::min(count, runs), 1);
  in_threads_ = backend == "cuda" && count > gpus.size();
  for (size_t i = 0; i < count; ++i) {
    const auto share = static_cast<int>((cores + i) / count);
    places_.push_back({gpus[i % gpus.size()], threads > 0 ? threads : std::max(share, 1)});
  }
}

size_t WorkerPool::busy() const { return std::ranges::count_if(places_, &Place::is_busy); }

void WorkerPool::start(const Job& job) {
  Place& place = *std::ranges::find(places_, false, &Place::is_busy);
  place.job = job;
  place.job.arguments.insert(
      place.job.arguments.end(),
      {"--device", fmt::to_string(place.device), "--threads", fmt::to_string(place.threads)});
  launch(place);
}

void WorkerPool::launch(Place& place) {
  if (in_threads_) {
    place.thread = std::async(std::launch::async, run_in_thread, place.job);
    return;
  }
  std::vector<std::string> command{program_};
  command.insert(command.end(), place.job.arguments.begin(), place.job.arguments.end());
  place.child = std::make_unique<Child>(std::move(command));
}

std::vector<Outcome> WorkerPool::collect() {
  std::vector<Outcome> outcomes;
  for (Place& place : places_) {
    if (place.thread.valid() &&
        place.thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
      try {
        outcomes.push_back(place.thread.get());
      } catch (const DeviceLost&) {
        // Any of the runs may be to blame. In processes, only that one fails again.
        in_threads_ = false;
        launch(place);
      }
    }
    if (!place.child) continue;
    if (const auto ending = place.child->poll()) {
      outcomes.push_back(outcome_of(place.job.run, *ending));
      place.child.reset();
    } else if (interrupting_signal() != 0) {
      place.child->ask_to_stop();
    }
  }
  return outcomes;
}

}  // namespace biotope::sweep
