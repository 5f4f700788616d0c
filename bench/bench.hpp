// What a case of biotope-bench works with. A case checks its result before it reports a time.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/books.hpp"
#include "host/lib/simulation.hpp"

namespace biotope::bench {

struct Target {
  enum class Side : bool { kAtLeast, kAtMost };

  Side side;
  double value;
};

inline Target at_least(double value) { return {Target::Side::kAtLeast, value}; }
inline Target at_most(double value) { return {Target::Side::kAtMost, value}; }

struct Figure {
  std::string name;
  double value = 0;
  std::string unit{};
  std::optional<Target> target{};

  [[nodiscard]] bool met() const;
};

/// Throws a RunError unless `holds`.
void require(bool holds, const std::string& what);

/// The changes that give a built-in scene about `count` things or cells, or the fewest that it can
/// have.
std::vector<std::string> shrunk(const std::string& scene, Index count);

/// All that the process has allocated on the host.
double heap_bytes();

/// A simulation, with its world at hand for the cases that look inside.
struct Running : Simulation {
  World* operator->() const { return &state().world(); }
  World& operator*() const { return state().world(); }
  [[nodiscard]] Device& device() const { return state().device(); }
  [[nodiscard]] double metric(const std::string& name) const { return metrics()[name]; }
};

class Bench {
 public:
  explicit Bench(DeviceOptions options);

  [[nodiscard]] bool on_cpu() const { return options_.backend == "cpu"; }
  [[nodiscard]] const std::string& backend() const { return options_.backend; }
  [[nodiscard]] const std::string& device_name() const { return device_name_; }

  /// Whether kernels are interpreted. A case should then pick a small size; times are left out.
  [[nodiscard]] bool emulated() const { return emulated_; }

  /// `threads` is for the CPU; 0 is what the user asked for.
  [[nodiscard]] std::unique_ptr<Device> open(int threads = 0) const;
  [[nodiscard]] Running start(const std::string& scene,
                              const std::vector<std::string>& changes = {}, int threads = 0) const;
  [[nodiscard]] Running start(const Snapshot& snapshot, int threads = 0) const;

  /// Like `require`, and lists the check in the report.
  void check(bool holds, const std::string& what);

  /// A figure that does not depend on the clock.
  void report(Figure figure) { figures_.push_back(std::move(figure)); }

  /// A time, a rate or a ratio of times.
  void report_timed(Figure figure) {
    if (!emulated_) report(std::move(figure));
  }

  /// The median seconds that each piece of work takes. They take turns, after one turn to warm up,
  /// so that a ratio between them is fair on a busy machine.
  [[nodiscard]] std::vector<double> time_in_turns(const std::vector<std::function<void()>>& works,
                                                  int turns = 5) const;

  [[nodiscard]] const std::vector<Figure>& figures() const { return figures_; }
  [[nodiscard]] const std::vector<std::string>& checks() const { return checks_; }

 private:
  [[nodiscard]] DeviceOptions with_threads(int threads) const;

  DeviceOptions options_;
  std::string device_name_;
  bool emulated_;
  std::vector<Figure> figures_;
  std::vector<std::string> checks_;
};

struct Case {
  enum class Kind : bool {
    kBenchmark,   ///< Seconds long, run by name or with --targets.
    kValidation,  ///< Minutes long, run by name or with --validate. A missed target fails it.
  };

  std::string name;
  Kind kind;
  std::string summary;
  void (*run)(Bench&);
};

using enum Case::Kind;

/// Define one at namespace scope to add a case.
struct Registered {
  explicit Registered(Case added);
};

/// By name.
std::vector<Case> all_cases();

}  // namespace biotope::bench
