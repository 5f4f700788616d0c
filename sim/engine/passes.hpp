// Passes over items whose best shape differs by back end. A CPU wants short loops that vectorise,
// and lists in place of branches. A GPU wants few launches, and lets threads with no work leave.
#pragma once

#include "sim/engine/buffer.hpp"

namespace biotope {

template <class... Rules>
struct InTurn : Rules... {
  BIOTOPE_HD void operator()([[maybe_unused]] Index item) const { (Rules::operator()(item), ...); }
};

/// A pass that is yet to be run: `rule(item)` for each of `count` items.
template <class Rule>
struct Each {
  const char* stage;
  Index count;
  Rule rule;
};

template <class Rule>
Each<Rule> each(const char* stage, Index count, const Rule& rule) {
  return {stage, count, rule};
}

/// Applies the rules in order to each item. None may read what another writes for a different item.
template <class... Rules>
Each<InTurn<Rules...>> each_in_turn(const char* stage, Index count, const Rules&... rules) {
  return {stage, count, {rules...}};
}

/// For the first `*used` of `count` items, where only the device knows how many that is.
template <class Rule>
struct EachCounted : Each<Rule> {
  const Index* used;
};

template <class Rule>
EachCounted<Rule> each_counted(const char* stage, const Index* used, Index most, const Rule& rule) {
  return {{stage, most, rule}, used};
}

/// For the items whose flags are set, which a CPU has listed beforehand.
template <class Rule>
struct EachFlagged : Each<Rule> {
  const uint8_t* flags;
  const Index* listed;
  const Index* used;
};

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

template <class Backend, class Rule>
void run_on_host(Backend& backend, const Each<Rule>& pass) {
  backend.for_each(pass.stage, pass.count, pass.rule);
}

template <class Backend, class... Rules>
void run_on_host([[maybe_unused]] Backend& backend,
                 [[maybe_unused]] const Each<InTurn<Rules...>>& pass) {
  (backend.for_each(pass.stage, pass.count, static_cast<const Rules&>(pass.rule)), ...);
}

template <class Backend, class Rule>
void run_on_host(Backend& backend, const EachCounted<Rule>& pass) {
  backend.for_each_counted(pass.stage, pass.used, pass.count, pass.rule);
}

template <class Backend, class Rule>
void run_on_host(Backend& backend, const EachFlagged<Rule>& pass) {
  backend.for_each(pass.stage, *pass.used,
                   FetchingAhead<Rule>{{pass.rule, pass.listed}, *pass.used});
}

/// Runs passes of which none reads what another writes. A GPU gives them one launch, and counts its
/// time to the first one's stage.
template <class Backend, class... Passes>
void run_fused([[maybe_unused]] Backend& backend, const Passes&... passes) {
  if constexpr (Backend::kOnHost) {
    (run_on_host(backend, passes), ...);
  } else {
    backend.launch_fused(passes...);
  }
}

template <class Backend, class... Rules>
void for_each_in_turn(Backend& backend, const char* stage, Index count, const Rules&... rules) {
  run_fused(backend, each_in_turn(stage, count, rules...));
}

/// The items whose flags are set, in rising order, and how many they are.
struct Compaction {
  Index items;
  const uint8_t* flags;
  Index* listed;
  Index* count;
};

/// Runs a pass in which each item sets its own flag, lists those that are set, and then runs passes
/// that may read the count, but not the list.
template <class Backend, class Rule, class... Passes>
void flag_and_compact(Backend& backend, const Each<Rule>& flagging, const Compaction& compaction,
                      const Passes&... after) {
  if constexpr (Backend::kOnHost) {
    run_fused(backend, flagging);
    {
      const Device::ProfileScope stage(backend, flagging.stage);
      backend.select(compaction.flags, compaction.listed, compaction.count, compaction.items);
    }
    run_fused(backend, after...);
  } else {
    compact_in_two_launches(backend, flagging, compaction, after...);
  }
}

/// Flags, for passes over the items that have theirs set.
class Flagged {
 public:
  Flagged(Device& device, Index items)
      : flags_(device, items), listed_(device, items), count_(device, 1) {}

  [[nodiscard]] uint8_t* flags() const { return flags_.data(); }

  /// Call once the flags are set, and before any pass is run.
  template <class Backend>
  void gather(Backend& backend) {
    if constexpr (Backend::kOnHost) {
      backend.select(flags(), listed_.data(), count_.data(), items());
    }
  }

  /// The rule may clear its own item's flag.
  template <class Rule>
  [[nodiscard]] EachFlagged<Rule> each(const char* stage, const Rule& rule) const {
    return {{stage, items(), rule}, flags(), listed_.data(), count_.data()};
  }

 private:
  [[nodiscard]] Index items() const { return static_cast<Index>(flags_.size()); }

  Buffer<uint8_t> flags_;
  Buffer<Index> listed_;
  Buffer<Index> count_;
};

}  // namespace biotope
