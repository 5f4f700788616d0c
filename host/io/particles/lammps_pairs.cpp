#include "host/io/particles/lammps_pairs.hpp"

#include <set>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/lines.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

using PairLine = LammpsFile::PairLine;

/// The styles whose first two coefficients are epsilon and sigma of the 12-6 law.
bool is_lennard_jones(const std::string& style) {
  return style.empty() || style.starts_with("lj/cut") || style.starts_with("lj/long") ||
         style.starts_with("lj/charmm") || style == "lj" ||
         style.starts_with("4*epsilon*");  // As mBuild and GMSO write it.
}

double number_in(const PairLine& line, size_t k) {
  const auto number = k < line.words.size() ? parse_number<double>(line.words[k]) : std::nullopt;
  if (number) return *number;
  throw InputError(fmt::format("{}: a pair needs two numbers, epsilon and sigma", line.place));
}

void name_types_apart(LammpsFile& file) {
  std::map<std::string, std::set<std::vector<std::string>>> coefficients;
  for (const PairLine& line : file.pair_lines) {
    if (line.first == line.second) coefficients[file.atom_type_name(line.first)].insert(line.words);
  }
  for (auto& [number, type] : file.masses) {
    if (coefficients[type.name].size() > 1) type.name += fmt::format("_{}", number);
  }
}

}  // namespace

void add_pair_coefficients(LammpsFile& file, double lj_cutoff, SettingMap& keys,
                           std::vector<std::string>& notices) {
  if (file.pair_lines.empty()) return;
  if (!(lj_cutoff > 0)) {
    notices.emplace_back("the file's Pair Coeffs are left out; set lj_cutoff to use Lennard-Jones");
    return;
  }
  name_types_apart(file);
  std::set<int64_t> used;
  for (const LammpsFile::Atom& atom : file.atoms) used.insert(atom.type);
  std::set<std::string> remarks;
  for (const PairLine& line : file.pair_lines) {
    if (!used.contains(line.first) || !used.contains(line.second)) continue;
    const bool modelled = is_lennard_jones(line.style);
    if (!modelled) {
      remarks.insert(
          fmt::format("warning: the pair style {} is not modelled, and its pairs have no "
                      "Lennard-Jones force; give it as a table",
                      excerpt(line.style)));
    }
    if (line.style.empty())
      remarks.insert("the file's pair coefficients are taken for epsilon and sigma of lj/cut");
    if (line.style.starts_with("lj/charmm"))
      remarks.insert(
          "lj/charmm is cut at lj_cutoff without its switch, and mixes as mixing = \"arithmetic\" "
          "does");
    if (modelled && !line.style.starts_with("lj/charmm") && line.words.size() > 2 &&
        std::abs(number_in(line, 2) - lj_cutoff) > 1e-5 * lj_cutoff) {
      remarks.insert(fmt::format(
          "warning: the file gives pairs cutoffs of their own, and all are cut at lj_cutoff, {:g}",
          lj_cutoff));
    }
    const std::string first = file.atom_type_name(line.first);
    const std::string second = file.atom_type_name(line.second);
    if (first == second && line.first != line.second) continue;
    std::string table = "species." + first + '.';
    if (first != second) {
      table = fmt::format("pair.{}-{}.", std::min(first, second), std::max(first, second));
      keys[table + "between"] = {fmt::format("{}:{}", first, second), line.place};
    }
    keys[table + "epsilon"] = {modelled ? number_in(line, 0) : 0, line.place};
    keys[table + "sigma"] = {modelled ? number_in(line, 1) : 0, line.place};
  }
  notices.insert(notices.end(), remarks.begin(), remarks.end());
}

}  // namespace biotope
