// Changes to live parameters that a scene plans ahead, in [schedule.NAME] tables.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/config/parameters.hpp"

namespace biotope {

/// Whether a key is about a run's output or its picture, and changes nothing that a step does.
bool is_outside_world(const std::string& key);

class Schedule {
 public:
  /// Call last, since an entry takes its type and range from the parameter that it changes.
  static void declare(Parameters& parameters);

  /// Of a resolved scene.
  explicit Schedule(const Scene& scene);

  /// The first step after `step` at which something changes.
  [[nodiscard]] std::optional<std::uint64_t> next_after(std::uint64_t step) const;

  [[nodiscard]] SettingMap changes_at(std::uint64_t step) const;

  /// The values with which entries begin and end, by step.
  [[nodiscard]] std::map<std::uint64_t, SettingMap> turning_points() const;

 private:
  /// A ramp, which is a jump if `until` is `at`.
  struct Entry {
    std::string key;
    std::uint64_t at;
    std::uint64_t until;
    std::uint64_t every;
    Value from;
    Setting to;
  };

  std::vector<Entry> entries_;  ///< In order of time.
};

}  // namespace biotope
