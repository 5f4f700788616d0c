#include "host/io/particles/xyz_comment.hpp"

#include <optional>

#include <fmt/format.h>

#include "sim/engine/text.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::xyz {
namespace {

/// Takes a word up to `stop` or a space, or all that is between quotes or brackets.
std::string take_item(std::string_view& text, char stop) {
  constexpr std::string_view kOpening = "\"'{[";
  constexpr std::string_view kClosing = "\"'}]";
  std::string item;
  char closing = 0;
  int depth = 0;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char letter = text.front();
    if (letter == '\\' && text.size() > 1) {
      text.remove_prefix(1);
      item += text.front();
    } else if (depth > 0 && letter == closing) {
      --depth;
    } else if (depth > 0 && letter == '[' && closing == ']') {
      ++depth;
    } else if (depth == 0 && item.empty() && kOpening.find(letter) != kOpening.npos) {
      closing = kClosing[kOpening.find(letter)];
      depth = 1;
    } else if (depth == 0 && (letter == stop || letter == ' ' || letter == '\t')) {
      break;
    } else {
      item += letter == ',' && depth > 0 ? ' ' : letter;
    }
  }
  text = trim(text);
  return item;
}

std::optional<std::array<bool, 3>> read_pbc(const Keys& keys, const Lines& at) {
  if (!keys.contains("pbc")) return std::nullopt;
  const auto words = words_of(keys.at("pbc"));
  std::array<bool, 3> flags{};
  for (size_t axis = 0; axis < 3; ++axis) {
    const bool complete = words.size() == 1 || words.size() == 3;
    const std::string word = complete ? lower_case(words[axis % words.size()]) : "";
    flags[axis] = word == "t" || word == "true" || word == "1";
    if (!flags[axis] && word != "f" && word != "false" && word != "0") {
      at.refuse(fmt::format("pbc must be three of T and F, not {}", excerpt(keys.at("pbc"))));
    }
  }
  return flags;
}

std::array<double, 3> read_sides(const Keys& keys, const Lines& at) {
  std::array<double, 3> sides{};
  if (!keys.contains("lattice")) return sides;
  const auto words = words_of(keys.at("lattice"));
  if (words.size() != 9) at.refuse(fmt::format("Lattice has {} numbers, not 9", words.size()));
  for (size_t axis = 0; axis < 3; ++axis) sides[axis] = at.real(words[4 * axis], "Lattice");
  for (size_t k = 0; k < 9; ++k) {
    // A cell worked out from right angles has crumbs off its diagonal.
    const double crumb = 1e-9 * std::abs(sides[k / 3]);
    if (k % 4 == 0 || std::abs(at.real(words[k], "Lattice")) <= crumb) continue;
    at.refuse("Lattice is a skewed cell; its three vectors must lie along x, y and z");
  }
  return sides;
}

}  // namespace

Keys parse_keys(std::string_view line) {
  Keys keys;
  for (line = trim(line); !line.empty();) {
    const std::string key = lower_case(take_item(line, '='));
    if (!line.starts_with('=')) continue;
    line = trim(line.substr(1));
    keys[key] = take_item(line, ' ');
  }
  // Free text may have these words too, as in "lattice = 5.26".
  if (keys.contains("properties") && keys.at("properties").find(':') != std::string::npos)
    return keys;
  keys.erase("properties");
  for (const char* key : {"lattice", "origin"}) {
    if (keys.contains(key) && words_of(keys.at(key)).size() < 2) keys.erase(key);
  }
  if (keys.contains("pbc") && !keys.contains("lattice") && words_of(keys.at("pbc")).size() != 3)
    keys.erase("pbc");
  return keys;
}

std::array<double, 3> read_origin(const Keys& keys, const Lines& at) {
  if (!keys.contains("origin") || !keys.contains("lattice")) return {};
  const auto words = words_of(keys.at("origin"));
  if (words.size() != 3) at.refuse(fmt::format("Origin has {} numbers, not 3", words.size()));
  return {at.real(words[0], "Origin"), at.real(words[1], "Origin"), at.real(words[2], "Origin")};
}

void read_box(const Keys& keys, const Lines& at, SettingMap& settings) {
  const std::array<double, 3> sides = read_sides(keys, at);
  const auto periodic = read_pbc(keys, at);
  const bool ours = keys.contains("walls") && keys.contains("dimensions");
  for (size_t axis = 0; axis < 3; ++axis) {
    const bool walled = ours && keys.at("walls").find("xyz"[axis]) != std::string::npos;
    const bool repeats = periodic ? (*periodic)[axis] : sides[axis] != 0;
    if (sides[axis] < 0 || (sides[axis] == 0 && (repeats || walled))) {
      at.refuse(
          fmt::format("the box needs a Lattice with a positive length along {}", "xyz"[axis]));
    }
    const char* boundary = repeats ? "periodic" : (walled ? "walls" : "open");
    settings[particles::kBoundaryKeys[axis]] = {boundary, at.place()};
    if (sides[axis] > 0) settings[particles::kSideKeys[axis]] = {sides[axis], at.place()};
  }
  if (ours) {
    settings["dimensions"] = {at.whole(keys.at("dimensions"), "dimensions"), at.place()};
  }
}

}  // namespace biotope::xyz
