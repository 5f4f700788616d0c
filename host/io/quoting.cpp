#include "host/io/quoting.hpp"

#include <cstdint>

#include <fmt/format.h>
#include <utf8.h>

#include "sim/engine/text.hpp"

namespace biotope {
namespace {

std::string valid_utf8(std::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid), '?');
  return valid;
}

}  // namespace

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::string quoted_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : valid_utf8(text)) {
    const auto byte = static_cast<uint8_t>(letter);
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += byte < ' ' || byte == 0x7F ? fmt::format("\\u{:04x}", byte) : std::string(1, letter);
  }
  return quoted + '"';
}

std::string as_word(std::string_view name) {
  std::string word(name.empty() ? "_" : name);
  for (char& letter : word) {
    if (static_cast<unsigned char>(letter) <= ' ' || letter == '#') letter = '_';
  }
  return word;
}

std::string without_formula(std::string_view text) {
  const bool signed_word = text.size() > 1 && (text[0] == '+' || text[0] == '-') &&
                           !parse_number<double>(text).has_value();
  const bool formula = signed_word || text.starts_with('=') || text.starts_with('@');
  return std::string(formula ? "'" : "").append(text);
}

std::string shell_word(std::string_view text) {
  if (text.find_first_of(" \t\n!\"#$&'()*;<>?[\\]`{|}~") == std::string_view::npos) {
    return std::string(text);
  }
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string gnuplot_text(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : valid_utf8(text)) {
    quoted.append(letter == '\'' ? 2 : 1, static_cast<uint8_t>(letter) < ' ' ? '?' : letter);
  }
  return quoted + '\'';
}

std::string csv_field(std::string_view raw) {
  std::string text = without_formula(raw);
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string field = "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace biotope
