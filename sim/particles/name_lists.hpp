// Keys whose values name other things of the scene.
#pragma once

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "sim/engine/text.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// Where the thing called `name` is among `named`. If nowhere, refuses `key`, which gave the name.
template <class Named>
uint32_t index_of(const std::vector<Named>& named, std::string_view name, const char* what,
                  const Parameters& parameters, const std::string& key) {
  const auto found = std::ranges::find(named, name, &Named::name);
  if (found != named.end()) return static_cast<uint32_t>(found - named.begin());
  if (parameters.is_listing()) return 0;
  std::vector<std::string> names(named.size());
  std::ranges::transform(named, names.begin(), &Named::name);
  parameters.refuse(key, std::string("names an unknown ") + what + " '" + std::string(name) + '\'' +
                             suggestion(name, names));
}

/// Gives each two species to one of the things that claim them, by lists such as "O:H C:*". The
/// claim with fewer stars wins.
class SpeciesPairs {
 public:
  SpeciesPairs(const Parameters& parameters, const std::vector<Species>& species)
      : parameters_(parameters), species_(species) {}

  void claim(const std::string& key, const std::string& list, uint32_t owner) {
    const auto count = static_cast<uint32_t>(species_.size());
    std::set<std::string_view> seen;  // Each "*:*" can take a million steps.
    for (const std::string_view pair : words_of(list)) {
      if (!seen.insert(pair).second) continue;
      const auto names = split(pair, ':');
      if (names.size() != 2) parameters_.refuse(key, "must list pairs of species, as \"O:H C:*\"");
      owners_.resize(size_t{count} * count);
      stars_.resize(owners_.size(), kUnclaimed);
      const auto stars = static_cast<uint8_t>(std::ranges::count(names, "*"));
      const auto [first_a, end_a] = matching(key, names[0]);
      const auto [first_b, end_b] = matching(key, names[1]);
      for (uint32_t a = first_a; a < end_a; ++a) {
        for (uint32_t b = first_b; b < end_b; ++b) {
          const size_t at = size_t{a} * count + b;
          if (stars == stars_[at] && owner != owners_[at]) {
            parameters_.refuse(key, fmt::format("claims {}:{}, which another has claimed already",
                                                species_[a].name, species_[b].name));
          }
          if (stars > stars_[at]) continue;
          stars_[at] = stars_[size_t{b} * count + a] = stars;
          owners_[at] = owners_[size_t{b} * count + a] = owner;
        }
      }
    }
  }

  /// A square table, with 0 for pairs that no one claimed; empty if that is all of them.
  [[nodiscard]] const std::vector<uint32_t>& owners() const { return owners_; }

 private:
  static constexpr uint8_t kUnclaimed = 3;

  [[nodiscard]] std::pair<uint32_t, uint32_t> matching(const std::string& key,
                                                       std::string_view name) const {
    if (name == "*") return {0, static_cast<uint32_t>(species_.size())};
    const uint32_t code = index_of(species_, name, "species", parameters_, key);
    return {code, code + 1};
  }

  const Parameters& parameters_;
  const std::vector<Species>& species_;
  std::vector<uint32_t> owners_;
  std::vector<uint8_t> stars_;
};

}  // namespace biotope::particles
