#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace biotope {

using Numbers = std::vector<double>;
using Value = std::variant<bool, std::int64_t, double, std::string, Numbers>;

/// As a user would type it after `--set KEY=`.
std::string to_text(const Value& value);

struct Setting {
  Value value;
  std::string origin{};  ///< For messages: "plasma.toml:12" or "--set". Empty for a default.
};

/// By flat key: `charge` in the table `[species.plus]` is "species.plus.charge".
using SettingMap = std::map<std::string, Setting, std::less<>>;

/// All that decides how a run starts.
struct Scene {
  std::string world;
  std::uint64_t seed = 1;
  SettingMap settings{};

  /// The names under a table, in alphabetical order: "minus" and "plus" for "species".
  [[nodiscard]] std::vector<std::string> entries(const std::string& table) const;
};

}  // namespace biotope
