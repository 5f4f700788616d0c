// What a LAMMPS data file says, before any of it is given a meaning in a scene.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec3.hpp>

#include "sim/engine/portable.hpp"

namespace biotope {

struct LammpsFile {
  struct Atom {
    int64_t type = 0;
    double charge = 0;
    glm::dvec3 position{};
    glm::dvec3 velocity{};
    glm::ivec3 image{};
  };

  /// A bond or an angle.
  struct Term {
    int64_t type;
    std::array<Index, 3> atoms;  ///< Places in `atoms`.
    std::string place;           ///< "FILE:LINE"
  };

  /// A line of Masses or of coefficients. A type that has only a label has no numbers.
  struct Type {
    std::string name;   ///< Its label, or else the line's comment if that is one word.
    std::string style;  ///< Empty if the file does not say.
    std::vector<double> numbers;
    std::string place;
  };

  /// A line of Pair Coeffs or PairIJ Coeffs. Its words are read only if they are used.
  struct PairLine {
    int64_t first;
    int64_t second;
    std::string style;  ///< Empty if the file does not say.
    std::vector<std::string> words;
    std::string place;
  };

  std::string title;
  glm::dvec3 low{-0.5};
  glm::dvec3 high{0.5};
  std::string box_place;
  std::vector<std::string> boundaries;  ///< From a comment that we write, like the next.
  std::optional<int64_t> dimensions;

  std::string guessed_style;  ///< Of the atoms, if the file does not name it.
  bool has_charges = false;
  bool has_velocities = false;
  std::vector<Atom> atoms;  ///< By id.
  std::vector<Term> bonds;
  std::vector<Term> angles;
  std::map<int64_t, Type> masses;
  std::map<int64_t, Type> bond_types;
  std::map<int64_t, Type> angle_types;
  std::vector<PairLine> pair_lines;
  std::vector<std::string> other_sections;

  /// Its name in the file, or else "type" and its number.
  static std::string name_of(const std::map<int64_t, Type>& types, int64_t type);
  [[nodiscard]] std::string atom_type_name(int64_t type) const { return name_of(masses, type); }

  static LammpsFile parse(std::string_view text, const std::string& name);
};

}  // namespace biotope
