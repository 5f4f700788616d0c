// Passes over items whose best shape differs by back end. A CPU wants short loops that vectorise,
// and lists in place of branches. A GPU wants few launches, and lets threads with no work leave.
#pragma once

#include "sim/engine/buffer.hpp"

namespace biotope {

template <class... Rules>
struct InTurn : Rules... {
  BIOTOPE_HD void operator()(Index item) const { (Rules::operator()(item), ...); }
};

/// Applies the rules in order to each item. None may read what another writes for a different item.
template <class Backend, class... Rules>
void for_each_in_turn(Backend& backend, const char* stage, Index count, const Rules&... rules) {
  if constexpr (Backend::kOnHost) {
    (backend.for_each(stage, count, rules), ...);
  } else {
    backend.for_each(stage, count, InTurn<Rules...>{rules...});
  }
}

template <class Rule>
struct InOnePlane : Rule {
  uint32_t plane;

  BIOTOPE_HD void operator()(size_t item) const { Rule::operator()(item, plane); }
};

template <class Rule>
struct InEachPlane : Rule {
  uint32_t planes;

  BIOTOPE_HD void operator()(Index item) const {
    for (uint32_t plane = 0; plane < planes; ++plane) Rule::operator()(item, plane);
  }
};

/// Calls `rule(item, plane)` for each item of each plane.
template <class Backend, class Rule>
void for_each_in_planes(Backend& backend, const char* stage, Index count, uint32_t planes,
                        const Rule& rule) {
  if constexpr (Backend::kOnHost) {
    for (uint32_t plane = 0; plane < planes; ++plane)
      backend.for_each(stage, count, InOnePlane<Rule>{rule, plane});
  } else {
    backend.for_each(stage, count, InEachPlane<Rule>{rule, planes});
  }
}

/// Applies a rule to the nth item of a list.
template <class Rule>
struct Listed : Rule {
  const Index* listed;

  BIOTOPE_HD void operator()(Index nth) const { Rule::operator()(listed[nth]); }
};

/// A rule with scattered data can have it fetched some items early: what an item indexes in
/// `fetch(item)`, and then what that points to in `fetch_further(item)`.
template <class Rule>
struct FetchingAhead : Listed<Rule> {
  static constexpr Index kAhead = 8;

  Index count;

  void operator()(Index nth) const {
    if constexpr (requires { &Rule::fetch; }) {
      this->fetch(this->listed[min(nth + 2 * kAhead, count - 1)]);
      this->fetch_further(this->listed[min(nth + kAhead, count - 1)]);
    }
    Listed<Rule>::operator()(nth);
  }
};

/// Visits the items whose flags are set.
class Flagged {
 public:
  Flagged(Device& device, Index items)
      : flags_(device, items), listed_(device, items), count_(device, 1) {}

  [[nodiscard]] uint8_t* flags() const { return flags_.data(); }

  /// Call once the flags are set, and before `for_each`.
  template <class Backend>
  void gather(Backend& backend) {
    if constexpr (Backend::kOnHost) {
      backend.select(flags(), listed_.data(), count_.data(), items());
    }
  }

  /// The rule may clear its own item's flag.
  template <class Backend, class Rule>
  void for_each(Backend& backend, const char* stage, const Rule& rule) const {
    if constexpr (Backend::kOnHost) {
      const Index count = *count_.data();
      backend.for_each(stage, count, FetchingAhead<Rule>{{rule, listed_.data()}, count});
    } else {
      backend.for_each_flagged(stage, items(), flags(), rule);
    }
  }

 private:
  [[nodiscard]] Index items() const { return static_cast<Index>(flags_.size()); }

  Buffer<uint8_t> flags_;
  Buffer<Index> listed_;
  Buffer<Index> count_;
};

}  // namespace biotope
