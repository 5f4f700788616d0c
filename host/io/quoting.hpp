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

/// With an apostrophe before what a spreadsheet would run as a formula.
std::string without_formula(std::string_view text);

/// An argument for a command that we suggest, in single quotes if a shell would split or expand it.
std::string shell_word(std::string_view text);

/// A gnuplot string in single quotes, where it expands neither commands nor macros.
std::string gnuplot_text(std::string_view text);

/// A CSV field that is no formula, in quotes if it needs them.
std::string csv_field(std::string_view raw);

}  // namespace biotope
