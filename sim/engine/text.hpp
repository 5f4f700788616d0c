// Words and numbers in messages and files. Nothing here depends on the locale.
#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace biotope {

/// "1.5 GiB"
std::string format_bytes(double bytes);

/// The candidate that `word` is most likely a slip for, if any is close.
std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);

/// "; did you mean 'count'?", or nothing.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

/// "a, b, c", or the first few "and 47 more".
std::string listed(std::span<const std::string> names);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// The parts between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The parts of a line between spaces and tabs.
std::vector<std::string_view> words_of(std::string_view line);

/// The whole of `text` as a number, which may start with a plus sign.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace biotope
