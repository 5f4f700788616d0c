// The parts of a world that need no back end.
#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "sim/config/parameters.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

/// What set-up is given besides the scene, and what it has to say.
struct SetUp {
  /// The tables read from the scene's `from` file, if it has one.
  const Snapshot* imported = nullptr;

  /// Free memory, in bytes.
  double room = std::numeric_limits<double>::infinity();

  /// A GPU's neighbour lists take more room than the CPU's.
  bool for_gpu = false;

  std::vector<std::string> notices{};

  /// Call before allocating. `what` is plural: "9000000000 particles".
  void require_room(double bytes, const std::string& what) const;
};

template <class Settings>
void declare_settings(Parameters& parameters) {
  Settings::declare(parameters);
}

struct WorldType {
  std::string_view name;
  std::string_view summary;

  /// Binds every parameter, and refuses those that do not fit together.
  void (*declare)(Parameters& parameters);

  /// Makes step 0 of a resolved scene, on the host.
  Snapshot (*set_up)(const Scene& scene, SetUp& context);

  /// Adds what a checkpoint of an earlier release lacks. Null if none lacks anything.
  void (*upgrade)(Snapshot& stored) = nullptr;

  /// What each value of a wide column stands for. Empty, or null, for those that are only numbered.
  std::vector<std::string> (*value_names)(const ColumnShape& column) = nullptr;

  /// Whether it has `World::agent_records`.
  bool records_agents = false;
};

}  // namespace biotope
