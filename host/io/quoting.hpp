// Text from users' files, made safe for each format that we write.
#pragma once

#include <string>
#include <string_view>

namespace biotope {

bool is_utf8(std::string_view text);

/// A string in both JSON and TOML. Bytes that are not UTF-8 become question marks.
std::string quoted_text(std::string_view text);

/// A name for a format that splits at spaces and cannot quote: they become underscores.
std::string as_word(std::string_view name);

/// A CSV field, in quotes if it needs them.
std::string csv_field(std::string_view text);

}  // namespace biotope
