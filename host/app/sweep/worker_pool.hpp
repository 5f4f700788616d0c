// The runs that one rank has going. Each is a process of its own, so that a crash, or a GPU left in
// a bad state, costs only that run.
#pragma once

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
    size_t run = 0;
    std::unique_ptr<Child> child{};
  };

  Path program_ = own_program();
  std::vector<Place> places_;
};

}  // namespace biotope::sweep
