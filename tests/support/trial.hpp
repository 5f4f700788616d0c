// A world on its own device, for a test to step and look into.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/lib/run.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/world.hpp"
#include "tests/support/backends.hpp"

namespace biotope::test {

/// "KEY=VALUE", as after --set.
using Changes = std::vector<std::string>;

inline Changes operator+(Changes first, const Changes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Step 0 of a built-in scene, or of a scene's text. A test may edit it before building a Trial.
Snapshot set_up(const std::string& scene, const Changes& changes = {});

class Trial {
 public:
  Trial(const Backend& backend, const Snapshot& start, int threads = 2)
      : device_(open(backend, threads)), world_(build_world(*device_, start)) {}

  World* operator->() const { return world_.get(); }
  World& operator*() const { return *world_; }

  [[nodiscard]] double metric(const std::string& name) const;
  [[nodiscard]] std::string digest() const;
  void retune(const Changes& changes) const;

 private:
  std::unique_ptr<Device> device_;
  std::unique_ptr<World> world_;
};

/// One plane of a column, in id order.
template <class T>
std::vector<T> by_id(const TableData& table, const std::string& column, uint32_t plane = 0) {
  const auto values = table.column(column).plane<T>(plane);
  std::vector<T> ordered;
  for (const Index row : table.rows_by_id()) ordered.push_back(values[row]);
  return ordered;
}

/// The same snapshot after a trip through a checkpoint file.
Snapshot saved_and_read(const Snapshot& snapshot);

/// Checks that thread count, batching, measuring, profiling, and saving and resuming along the way
/// all leave the state after `steps` steps unchanged. Returns its digest.
std::string check_reproducible(const Backend& backend, const Snapshot& start, uint64_t steps);

/// The message of the InputError that `action` throws, or "no error".
std::string input_error(const std::function<void()>& action);

}  // namespace biotope::test

/// Checks that `text` contains `part`, and shows the text if not.
#define CHECK_CONTAINS(text, part) \
  CHECK(doctest::String(std::string(text).c_str()) == doctest::Contains(std::string(part).c_str()))
