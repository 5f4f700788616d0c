// How a world whose agents carry no ids lets their descent be followed. One that keeps a
// Population needs nothing: its columns "id" and "parents" say it all.
#pragma once

#include <string>
#include <vector>

#include "sim/engine/portable.hpp"

namespace biotope {

/// An agent that moved from one row to another, or had a child there. Whoever was there is dead,
/// unless it moved too.
struct Transfer {
  Index from;
  Index to;
  bool is_birth;
};

class Descent {
 public:
  Descent() = default;
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  virtual ~Descent() = default;

  /// The steps from now to the end of the next one in which agents may move, breed or die.
  [[nodiscard]] virtual uint64_t steps_to_turnover() const = 0;

  /// Those of the step just taken. Ask before anything else is done with the world.
  virtual std::vector<Transfer> last_transfers() = 0;

  /// For each row, 0 if it is empty, or one more than an index into `species_names`.
  virtual std::vector<uint8_t> occupants() = 0;
  [[nodiscard]] virtual std::vector<std::string> species_names() const = 0;
};

}  // namespace biotope
