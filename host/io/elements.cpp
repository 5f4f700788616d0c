#include "host/io/elements.hpp"

#include <algorithm>

#include "sim/core/text.hpp"

namespace biotope {
namespace {

/// By atomic number, from 1.
const std::vector<std::string_view>& symbols() {
  static const std::vector<std::string_view> kSymbols = words_of(
      " H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se"
      " Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb"
      " Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm"
      " Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og ");
  return kSymbols;
}

}  // namespace

bool is_element_symbol(std::string_view name) { return std::ranges::count(symbols(), name) > 0; }

std::vector<std::string> distinct_symbols(std::span<const std::string> names) {
  // Rare and of one letter first: MDAnalysis shortens a symbol that it does not know to that.
  std::vector<std::string_view> spare = words_of("X Y V W U B I K F P");
  for (const std::string_view symbol : symbols()) {
    if (std::ranges::count(spare, symbol) == 0) spare.push_back(symbol);
  }
  std::erase_if(spare,
                [&](std::string_view symbol) { return std::ranges::count(names, symbol) > 0; });
  std::vector<std::string> chosen;
  for (size_t next = 0; const std::string& name : names) {
    const bool own = is_element_symbol(name) || name == "X";
    chosen.emplace_back(own ? name : (next < spare.size() ? spare[next++] : "X"));
  }
  return chosen;
}

}  // namespace biotope
