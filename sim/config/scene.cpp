#include "sim/config/scene.hpp"

#include <set>

#include <fmt/format.h>

namespace biotope {

std::string to_text(const Value& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_same_v<T, Numbers>) {
          return fmt::format("[{}]", fmt::join(held, ", "));
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

std::vector<std::string> Scene::entries(const std::string& table) const {
  const std::string prefix = table + '.';
  std::set<std::string> names;
  for (auto entry = settings.lower_bound(prefix);
       entry != settings.end() && entry->first.starts_with(prefix); ++entry) {
    const std::string& key = entry->first;
    const size_t end = key.find('.', prefix.size());
    if (end != std::string::npos) names.insert(key.substr(prefix.size(), end - prefix.size()));
  }
  return {names.begin(), names.end()};
}

}  // namespace biotope
