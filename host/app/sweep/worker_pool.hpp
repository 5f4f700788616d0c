// The runs that one rank has going. Processes take turns on a GPU, so runs that share one are
// threads of this process, each with a stream. Any other run is a process, so that a crash costs
// only that run.
#pragma once

#include <future>
#include <memory>
#include <string>
#include <vector>

#include "host/app/child.hpp"
#include "host/app/commands.hpp"
#include "host/app/sweep/job.hpp"
#include "host/mpi/ranks.hpp"

namespace biotope::sweep {

class WorkerPool {
 public:
  /// Shares this rank's cores or GPUs among at most `runs` places.
  WorkerPool(const SweepArguments& options, const std::string& backend, Ranks::Place place,
             size_t runs);

  [[nodiscard]] size_t places() const { return places_.size(); }
  [[nodiscard]] size_t busy() const;

  /// Call only while a place is free.
  void start(const Job& job);

  /// The runs that have ended. After Ctrl-C or SIGTERM, it asks the others to save and stop.
  std::vector<Outcome> collect();

 private:
  struct Place {
    int device = 0;
    int threads = 1;
    Job job{};
    std::unique_ptr<Child> child{};
    std::future<Outcome> thread{};

    [[nodiscard]] bool is_busy() const { return child != nullptr || thread.valid(); }
  };

  void launch(Place& place);

  bool in_threads_ = false;
  Path program_ = own_program();
  std::vector<Place> places_;
};

}  // namespace biotope::sweep
