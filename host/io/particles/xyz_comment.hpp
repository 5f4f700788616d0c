// The second line of an XYZ frame: free text, or the keys of extended XYZ.
#pragma once

#include <array>
#include <map>
#include <string>

#include "host/io/lines.hpp"
#include "sim/config/scene.hpp"

namespace biotope::xyz {

using Keys = std::map<std::string, std::string, std::less<>>;

/// Its KEY=VALUE pairs, by lower-case key.
Keys parse_keys(std::string_view line);

/// The box's low corner, as OVITO writes it.
std::array<double, 3> read_origin(const Keys& keys, const Lines& at);

/// Sets the scene keys of the box.
void read_box(const Keys& keys, const Lines& at, SettingMap& settings);

}  // namespace biotope::xyz
