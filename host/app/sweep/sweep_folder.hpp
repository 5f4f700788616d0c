// A sweep's folder, and which of its runs are done.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "host/app/console.hpp"
#include "host/app/sweep/job.hpp"
#include "host/app/sweep/plan.hpp"
#include "host/io/sweep_files.hpp"

namespace biotope::sweep {

class SweepFolder {
 public:
  /// Takes the folder, and finds what an earlier start of the same sweep has finished.
  SweepFolder(Plan plan, const SweepArguments& options);

  [[nodiscard]] const std::string& backend() const { return backend_; }
  [[nodiscard]] size_t waiting() const { return waiting_.size(); }

  std::optional<Job> take();
  void record(Outcome outcome);

  /// Call often: results.csv is not written for each outcome.
  void keep_results_fresh();

  /// Writes results.csv, says how things stand, and returns the exit code.
  int close();

 private:
  void claim_folder(const SweepArguments& options);
  void recall_finished();
  void write_results();
  [[nodiscard]] std::string describe(size_t run) const;

  Plan plan_;
  Path folder_;
  std::optional<File> lock_;
  std::string backend_;
  std::vector<Outcome> outcomes_;
  std::deque<size_t> waiting_;
  std::optional<ProgressBar> progress_;
  size_t recorded_ = 0;
  size_t written_ = 0;  ///< How many of those results.csv holds.
  Stopwatch since_writing_;
  double writing_seconds_ = 0;
};

}  // namespace biotope::sweep
