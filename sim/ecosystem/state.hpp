// What the device holds of the world.
#pragma once

#include "sim/agents/descent.hpp"
#include "sim/ecosystem/jar.hpp"
#include "sim/ecosystem/settings.hpp"
#include "sim/engine/step_counter.hpp"
#include "sim/engine/table.hpp"

namespace biotope::ecosystem {

struct State {
  State(Device& on, const Snapshot& start);

  void reread(const Scene& scene);

  // See `Descent`.
  [[nodiscard]] std::vector<Transfer> last_transfers() const;
  [[nodiscard]] std::vector<uint8_t> occupants() const;
  [[nodiscard]] std::vector<std::string> species_names() const;

  Device& device;
  Settings settings;
  Table cells;
  StepCounter step;
  Jar jar{};

 private:
  template <class T>
  T* add_scratch();

  std::vector<Buffer<std::byte>> scratch_;
};

}  // namespace biotope::ecosystem
