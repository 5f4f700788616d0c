// Turns a fuzzer's bytes into changes that keep a file well-formed. Changing the file's own bytes
// would seldom get past its parser, or hit on the one number that matters.
#pragma once

#include <iterator>
#include <string>
#include <string_view>

#include "sim/engine/snapshot.hpp"

namespace biotope::fuzz {

/// Bytes, read as a series of choices. When they run out, each choice is the first.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool any_left() const { return !rest_.empty(); }

  size_t below(size_t bound) {
    size_t number = 0;
    for (size_t span = 1; span < bound && any_left(); span <<= 8, rest_.remove_prefix(1)) {
      number = number << 8 | static_cast<unsigned char>(rest_.front());
    }
    return bound == 0 ? 0 : number % bound;
  }

  /// Of a list that is not empty.
  template <class List>
  auto& one_of(List& list) {
    return list[below(std::size(list))];
  }

 private:
  std::string_view rest_;
};

/// Makes one change to the values, the shapes or the tables that are there, or to the clock.
void damage(Snapshot& state, Choices& choices);

/// A checkpoint's bytes, with the checksum that they need.
std::string sealed(std::string_view body);

/// "KEY=VALUE" for one of a scene's keys, often at or near an end of its range.
std::string draw_assignment(const Scene& scene, Choices& choices);

}  // namespace biotope::fuzz
