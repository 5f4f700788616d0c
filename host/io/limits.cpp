#include "host/io/limits.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/lines.hpp"
#include "host/io/quoting.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

constexpr size_t kLongestName = 64;
constexpr int kMostNamesInKey = 8;

/// Where the TOML string that opens at `start` ends, or else the text.
size_t end_of_string(std::string_view toml, size_t start) {
  const char quote = toml[start];
  const std::string triple(3, quote);
  const bool of_lines = toml.substr(start).starts_with(triple);
  for (size_t at = start + (of_lines ? 3 : 1); at < toml.size(); ++at) {
    if (toml[at] == '\\' && quote == '"') {
      ++at;
    } else if (!of_lines && toml[at] == quote) {
      return at + 1;
    } else if (of_lines && toml.substr(at).starts_with(triple)) {
      return toml.find_first_not_of(quote, at);  // It may end in quotes of its own.
    }
  }
  return toml.size();
}

}  // namespace

bool is_name(std::string_view text) {
  const auto unfit = [](unsigned char letter) {
    return letter <= ' ' || letter == '.' || letter == '"' || letter == 0x7F;
  };
  return !text.empty() && text.size() <= kLongestName && std::ranges::none_of(text, unfit) &&
         is_utf8(text);
}

void check_name(std::string_view text, const std::string& origin) {
  if (is_name(text)) return;
  throw InputError(fmt::format(
      "{}: the name {} must be one word of UTF-8, of at most {} bytes, without dots or quotes",
      origin, excerpt(text), kLongestName));
}

void check_depth(std::string_view key, const std::string& origin) {
  if (std::ranges::count(key, '.') >= kMostNamesInKey) refuse_deep_key(origin);
}

size_t line_of_deep_key(std::string_view toml) {
  constexpr std::string_view kAroundKeys = "=,[]{}\n";
  int dots = 0;
  bool in_value = false;
  for (size_t at = 0; at < toml.size();) {
    const char letter = toml[at];
    if (kAroundKeys.find(letter) != std::string_view::npos) {
      dots = 0;
      in_value = letter == '=';
    } else if (letter == '.' && !in_value && ++dots == kMostNamesInKey) {
      return 1 + static_cast<size_t>(std::ranges::count(toml.substr(0, at), '\n'));
    }
    const bool opens_string = letter == '"' || letter == '\'';
    at = opens_string ? end_of_string(toml, at) : letter == '#' ? toml.find('\n', at) : at + 1;
  }
  return 0;
}

void refuse_deep_key(const std::string& origin) {
  throw InputError(fmt::format("{}: a key can have at most {} names, its tables' included", origin,
                               kMostNamesInKey));
}

void check_room(double bytes, double room, const std::string& file) {
  if (bytes <= room) return;
  throw InputError(fmt::format(
      "{}: reading it needs {} of memory, and {} is free; free more, or use a smaller file", file,
      format_bytes(bytes), format_bytes(room)));
}

void check_room_to_read(const Path& path, double room) {
  std::error_code no_size;
  const auto bytes = std::filesystem::file_size(path, no_size);
  if (!no_size) check_room(static_cast<double>(bytes), room, path.string());
}

}  // namespace biotope
