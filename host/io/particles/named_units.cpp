#include "host/io/particles/named_units.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/engine/text.hpp"

namespace biotope {

using particles::kUnitSystemNames;
using particles::Units;
using particles::UnitSystem;

std::string units_named_in(std::string_view title) {
  constexpr std::string_view kSystems[] = {"lj",  "reduced",  "real",  "metal", "si",
                                           "cgs", "electron", "micro", "nano"};
  std::string letters = lower_case(title);
  std::ranges::replace_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  const auto words = words_of(letters);
  for (size_t k = 0; k < words.size(); ++k) {
    if (words[k] != "units") continue;
    for (const size_t beside : {k + 1, k - 1}) {
      if (beside < words.size() && std::ranges::count(kSystems, words[beside]) > 0)
        return std::string(words[beside]);
    }
  }
  return "";
}

Units units_of(const Scene& scene) {
  const auto key = scene.settings.find("units");
  if (key == scene.settings.end()) return {};
  const auto* found = std::ranges::find(kUnitSystemNames, to_text(key->second.value));
  return Units::of(
      static_cast<UnitSystem>((found - kUnitSystemNames) % std::ssize(kUnitSystemNames)));
}

void note_other_units(const std::string& named, const std::string& file, const Scene& scene,
                      std::vector<std::string>& notices) {
  const std::string theirs = named == "lj" ? "reduced" : named;
  const std::string ours = kUnitSystemNames[static_cast<int>(units_of(scene).system)];
  if (theirs.empty() || theirs == ours) return;
  const bool known = std::ranges::count(kUnitSystemNames, theirs) > 0;
  notices.push_back(fmt::format(
      "warning: {} is in {} units, and the scene in {}; its numbers are taken as they stand, so {}",
      file, named, ours,
      known ? fmt::format("set units = \"{}\"", theirs) : "convert it to real or metal units"));
}

double ase_speed_of_unit(const Units& units) {
  if (units.reduced()) return 1;
  const Units metal = Units::of(UnitSystem::kMetal);
  return units.picosecond * std::sqrt(metal.kinetic);
}

}  // namespace biotope
