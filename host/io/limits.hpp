// What every reader holds a file to. docs/files.md states these limits.
#pragma once

#include <string>
#include <string_view>

#include "host/io/file.hpp"

namespace biotope {

/// Names become parts of dotted keys, and words in particle files. A scene with any other could be
/// saved, but not read back.
bool is_name(std::string_view text);
void check_name(std::string_view text, const std::string& origin);

/// Refuses a dotted key of too many names.
void check_depth(std::string_view key, const std::string& origin);

/// The line of the first such key in TOML, or 0. Ask before parsing: toml++ would overflow the
/// stack.
size_t line_of_deep_key(std::string_view toml);
[[noreturn]] void refuse_deep_key(const std::string& origin);

/// `room` is the free memory.
void check_room(double bytes, double room, const std::string& file);
void check_room_to_read(const Path& path, double room);

}  // namespace biotope
