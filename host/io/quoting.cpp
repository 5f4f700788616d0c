#include "host/io/quoting.hpp"

#include <bit>
#include <cstdint>

#include <fmt/format.h>

#include "sim/core/text.hpp"

namespace biotope {
namespace {

/// The bytes in the first character, or 0 if that is not valid UTF-8.
size_t character_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  uint32_t code = lead & 0x7FU >> length;
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3FU);
  }
  constexpr uint32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code < 0xE000;
  return code >= kLeast[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

}  // namespace

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const size_t length = character_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string quoted_text(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const size_t length = character_length(text);
    const auto first = static_cast<uint8_t>(text[0]);
    if (first < ' ' || first == 0x7F) {
      quoted += fmt::format("\\u{:04x}", first);
    } else {
      if (first == '"' || first == '\\') quoted += '\\';
      quoted += length == 0 ? "?" : text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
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
  while (!text.empty()) {
    const size_t length = character_length(text);
    if (length == 0 || static_cast<uint8_t>(text[0]) < ' ') {
      quoted += '?';
    } else {
      quoted += text[0] == '\'' ? "''" : text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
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
