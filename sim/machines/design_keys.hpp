// A machine written as the [node.NAME] tables of a scene, which is what a champion's file is.
#pragma once

#include <optional>
#include <string_view>

#include "sim/config/parameters.hpp"
#include "sim/engine/snapshot.hpp"
#include "sim/machines/genome.hpp"

namespace biotope::machines {

inline constexpr std::string_view kNodeNames[kNodes] = {"bottom-left", "bottom", "bottom-right",
                                                        "left",        "centre", "right",
                                                        "top-left",    "top",    "top-right"};

/// Nothing if the scene has no node.
std::optional<Design> declare_design(Parameters& parameters);

/// The keys that `declare_design` reads back to the same bits.
SettingMap design_keys(Design design);

/// A scene that replays the champion of a generation, counted from 1. The latest if it is 0.
Scene champion_scene(const Snapshot& snapshot, uint64_t generation);

}  // namespace biotope::machines
