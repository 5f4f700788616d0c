#include "host/io/particles/lammps_file.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/io/limits.hpp"
#include "host/io/lines.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

using Words = std::vector<std::string_view>;

std::string joined(std::span<const std::string_view> words) {
  return fmt::format("{}", fmt::join(words, " "));
}

struct Line {
  Words words;
  std::string_view comment;

  explicit Line(std::string_view text) : words(words_of(text.substr(0, text.find('#')))) {
    if (text.find('#') != text.npos) comment = trim(text.substr(text.find('#') + 1));
  }

  [[nodiscard]] bool is_heading() const {
    return !words.empty() && words[0][0] >= 'A' && words[0][0] <= 'Z';
  }

  [[nodiscard]] std::string name() const {
    return std::string(is_name(comment) && comment.find('#') == comment.npos ? comment : "");
  }
};

/// Which of an atom's words is which.
struct AtomStyle {
  size_t type;
  bool charged;

  [[nodiscard]] size_t position() const { return type + (charged ? 2 : 1); }
};

/// Such as a comment "# harmonic" on every line. It would merge types that have different laws.
void forget_shared_names(std::map<int64_t, LammpsFile::Type>& types) {
  std::map<std::string, int> uses;
  for (const auto& [number, type] : types) ++uses[type.name];
  for (auto& [number, type] : types) {
    if (uses[type.name] > 1) type.name.clear();
  }
}

class Parser {
 public:
  Parser(std::string_view text, const std::string& name) : lines_(text, name) {}

  LammpsFile parse() {
    file_.title = lines_.next();
    for (advance(); line_ && !line_->is_heading(); advance()) read_header();
    if (!counts_.contains("atoms"))
      lines_.refuse("the header does not say how many atoms there are");
    while (line_) read_section();
    for (const auto& [section, count] :
         {std::pair{"Atoms", "atoms"}, {"Bonds", "bonds"}, {"Angles", "angles"}}) {
      if (counts_[count] == 0 || seen_.contains(section)) continue;
      lines_.refuse(
          fmt::format("there are {} {}, but no {} section", counts_[count], count, section));
    }
    for (const LammpsFile::Atom& atom : file_.atoms) {
      if (!seen_.contains("Masses") || file_.masses.contains(atom.type)) continue;
      lines_.refuse(fmt::format("Masses has no line for type {}", atom.type));
    }
    forget_shared_names(file_.bond_types);
    forget_shared_names(file_.angle_types);
    apply_labels("atom", file_.masses);
    apply_labels("bond", file_.bond_types);
    apply_labels("angle", file_.angle_types);
    if (edges_) file_.high = file_.low + *edges_;
    return std::move(file_);
  }

 private:
  /// To the next line with more than a comment.
  void advance() {
    while (!lines_.at_end()) {
      if (!line_.emplace(lines_.next()).words.empty()) return;
      read_comment(Line(line_->comment));
    }
    line_.reset();
  }

  void read_comment(const Line& line) {
    const Words& words = line.words;
    if (words.size() < 3 || words[0] != "biotope:") return;
    if (words[1] == "boundary" && words.size() == 5)
      file_.boundaries.assign(&words[2], &words[4] + 1);
    if (words[1] == "dimension") file_.dimensions = lines_.whole(words[2], "the dimension");
    if (words.size() < 4 || (words[1] != "bond_coeff" && words[1] != "angle_coeff")) return;
    (words[1] == "bond_coeff" ? file_.bond_types
                              : file_.angle_types)[lines_.whole(words[2], "a type")] =
        type_from(line, words[3], 4);
  }

  void read_header() {
    const Words& words = line_->words;
    const auto first_name = std::ranges::find_if(
        words, [](std::string_view word) { return word[0] >= 'a' && word[0] <= 'z'; });
    const auto numbers = first_name - words.begin();
    const std::string what = joined({first_name, words.end()});
    for (int axis = 0; axis < 3; ++axis) {
      if (numbers != 2 || what != fmt::format("{0}lo {0}hi", "xyz"[axis])) continue;
      file_.low[axis] = lines_.real(words[0], "a bound");
      file_.high[axis] = lines_.real(words[1], "a bound");
      if (file_.high[axis] <= file_.low[axis]) lines_.refuse("the upper bound must be the higher");
      file_.box_place = lines_.place();
      return;
    }
    if (numbers == 3 && what == "abc origin") {
      file_.low = vector_at(0, "a bound");
      return;
    }
    if (numbers == 3 && (what == "avec" || what == "bvec" || what == "cvec"))
      return read_edge(what[0] - 'a');
    if (numbers == 3 && what == "xy xz yz") {
      for (int k = 0; k < 3; ++k) {
        if (lines_.real(words[k], "a tilt") != 0)
          lines_.refuse("the box is tilted; it must be upright");
      }
      return;
    }
    const std::set<std::string> plain{"atoms",     "bonds",     "angles",
                                      "dihedrals", "impropers", "crossterms"};
    if (numbers != 1 ||
        !(plain.contains(what) || what.ends_with(" types") || what.starts_with("extra "))) {
      lines_.refuse(
          fmt::format("{} is no header line that Biotope can read", excerpt(joined(words))));
    }
    counts_[what] = lines_.whole(words[0], "the number of " + what);
  }

  void read_edge(int axis) {
    const glm::dvec3 edge = vector_at(0, "an edge");
    if (edge[axis] <= 0 ||
        std::abs(edge[(axis + 1) % 3]) + std::abs(edge[(axis + 2) % 3]) > 1e-9 * edge[axis]) {
      lines_.refuse("the box is tilted; it must be upright");
    }
    edges_ = edges_.value_or(glm::dvec3(1));
    (*edges_)[axis] = edge[axis];
    file_.box_place = lines_.place();
  }

  /// Any line but one that starts with a type's label.
  [[nodiscard]] bool at_heading() const {
    if (!line_->is_heading()) return false;
    const auto has_it = [&](const auto& of) { return of.second.contains(line_->words[0]); };
    const auto is_number = [](std::string_view word) {
      return parse_number<double>(word).has_value();
    };
    return std::ranges::none_of(labels_, has_it) || std::ranges::none_of(line_->words, is_number);
  }

  void read_labels(const std::string& of) {
    for_each_line(of + " types", [&] {
      expect_words(2, "a label");
      const int64_t type = type_at(0, of);
      if (!labels_[of].emplace(line_->words[1], type).second)
        lines_.refuse("two types have this label");
    });
  }

  void apply_labels(const std::string& of, std::map<int64_t, LammpsFile::Type>& types) {
    for (const auto& [label, type] : labels_[of]) {
      std::string name = label;
      std::ranges::replace(name, '.', '_');
      if (is_name(name)) types[type].name = name;
    }
  }

  void read_section() {
    const std::string section = joined(line_->words);
    const std::string style(line_->comment.substr(0, line_->comment.find_first_of(" \t/")));
    if (!seen_.insert(section).second)
      lines_.refuse(fmt::format("{} comes twice", excerpt(section)));
    if (section == "Atoms") return read_atoms(style);
    if (section == "Velocities") return for_each_line("atoms", [&] { read_velocity(); });
    if (section == "Bonds") return read_terms("bond", 2, file_.bonds);
    if (section == "Angles") return read_terms("angle", 3, file_.angles);
    if (section == "Masses") return read_types("atom", "", file_.masses);
    if (section == "Bond Coeffs") return read_types("bond", style, file_.bond_types);
    if (section == "Angle Coeffs") return read_types("angle", style, file_.angle_types);
    for (const char* of : {"Atom", "Bond", "Angle", "Dihedral", "Improper"}) {
      if (section == std::string(of) + " Type Labels") return read_labels(lower_case(of));
    }
    if (section == "Pair Coeffs") return read_pair_lines(1);
    if (section == "PairIJ Coeffs") return read_pair_lines(2);
    file_.other_sections.push_back(excerpt(section));
    for (advance(); line_ && !at_heading();) advance();
  }

  template <class Read>
  void for_each_line(const std::string& counted, const Read& read) {
    const int64_t count = counts_[counted];
    int64_t done = 0;
    for (advance(); line_ && !at_heading() && done < count; advance(), ++done) read();
    if (done == count && (!line_ || at_heading())) return;
    lines_.refuse(fmt::format("the header has {} {}, and this section has {}", count, counted,
                              done < count ? fmt::format("only {}", done) : "more"));
  }

  void expect_words(size_t count, const std::string& what) const {
    if (line_->words.size() == count) return;
    lines_.refuse(fmt::format("{} needs {} values, not {}", what, count, line_->words.size()));
  }

  int64_t type_at(size_t word, const std::string& of) {
    const auto& labels = labels_[of];
    if (const auto found = labels.find(line_->words[word]); found != labels.end())
      return found->second;
    const int64_t type = lines_.whole(line_->words[word], "a type without a label");
    const int64_t types = counts_[of + " types"];
    if (type >= 1 && type <= types) return type;
    lines_.refuse(
        fmt::format("there is no {0} type {1}; the header has {2} {0} types", of, type, types));
  }

  [[nodiscard]] Index atom_at(size_t word) const {
    const int64_t id = lines_.whole(line_->words[word], "an atom's id");
    const auto found = std::ranges::lower_bound(ids_, id);
    if (found != ids_.end() && *found == id) return static_cast<Index>(found - ids_.begin());
    lines_.refuse(fmt::format("there is no atom {} in an Atoms section above", id));
  }

  [[nodiscard]] glm::dvec3 vector_at(size_t word, const char* what) const {
    const auto at = [&](size_t k) { return lines_.real(line_->words[word + k], what); };
    return {at(0), at(1), at(2)};
  }

  AtomStyle style_of(const std::string& hint) {
    if (hint == "atomic") return {1, false};
    if (hint == "charge") return {1, true};
    if (hint == "molecular" || hint == "bond" || hint == "angle") return {2, false};
    if (hint == "full") return {2, true};
    if (!hint.empty()) {
      lines_.refuse(
          fmt::format("the atom style {} is not atomic, charge, molecular or full", excerpt(hint)));
    }
    const Words& words = line_->words;
    const size_t count = words.size() > 7 ? words.size() - 3 : words.size();  // Less image flags.
    if (count != 6) return count == 7 ? AtomStyle{2, true} : AtomStyle{1, false};
    if (counts_["bonds"] > 0) return {2, false};
    if (labels_["atom"].contains(words[2])) return {2, false};
    if (parse_number<int64_t>(words[2]).value_or(0) <= 0) return {1, true};
    lines_.refuse(
        "these could be of either style; head them \"Atoms # charge\" or \"Atoms # molecular\"");
  }

  void read_atoms(const std::string& hint) {
    std::optional<AtomStyle> style;
    std::map<int64_t, LammpsFile::Atom> by_id;
    for_each_line("atoms", [&] {
      const Words& words = line_->words;
      if (!style) style = style_of(hint);
      if (words.size() != style->position() + 6) expect_words(style->position() + 3, "an atom");
      LammpsFile::Atom atom{type_at(style->type, "atom"),
                            style->charged ? lines_.real(words[style->type + 1], "a charge") : 0,
                            vector_at(style->position(), "a position")};
      for (size_t k = style->position() + 3; k < words.size(); ++k) {
        atom.image[static_cast<int>(k - style->position() - 3)] =
            lines_.integer(words[k], "an image flag");
      }
      if (!by_id.emplace(lines_.whole(words[0], "an atom's id"), atom).second) {
        lines_.refuse(fmt::format("there are two atoms {}", words[0]));
      }
    });
    file_.has_charges = style && style->charged;
    constexpr const char* kNames[2][2] = {{"atomic", "charge"}, {"molecular", "full"}};
    if (style && hint.empty())
      file_.guessed_style = kNames[style->type - 1][style->charged ? 1 : 0];
    for (const auto& [id, atom] : by_id) {
      ids_.push_back(id);
      file_.atoms.push_back(atom);
    }
  }

  void read_velocity() {
    expect_words(4, "a velocity");
    file_.has_velocities = true;
    file_.atoms[atom_at(0)].velocity = vector_at(1, "a velocity");
  }

  void read_terms(const std::string& of, size_t atoms, std::vector<LammpsFile::Term>& terms) {
    for_each_line(of + 's', [&] {
      expect_words(2 + atoms, "each " + of);
      terms.push_back(
          {type_at(1, of), {atom_at(2), atom_at(3), atoms > 2 ? atom_at(4) : 0}, lines_.place()});
    });
  }

  [[nodiscard]] LammpsFile::Type type_from(const Line& line, std::string_view style,
                                           size_t first) const {
    LammpsFile::Type type{line.name(), std::string(style), {}, lines_.place()};
    // GMSO names its own classes.
    for (const char* usual : {"harmonic", "fene"}) {
      if (lower_case(style).starts_with(std::string("lammps") + usual)) type.style = usual;
    }
    for (size_t k = first; k < line.words.size(); ++k) {
      type.numbers.push_back(lines_.real(line.words[k], "a coefficient"));
    }
    return type;
  }

  void read_types(const std::string& of, const std::string& style,
                  std::map<int64_t, LammpsFile::Type>& types) {
    for_each_line(of + " types", [&] {
      if (of == "atom") expect_words(2, "a mass");
      const bool hybrid = style == "hybrid" && line_->words.size() > 1;
      types[type_at(0, of)] = type_from(*line_, hybrid ? line_->words[1] : style, hybrid ? 2 : 1);
    });
  }

  void read_pair_lines(size_t types) {
    const std::string style(line_->comment.substr(0, line_->comment.find_first_of(" \t")));
    const size_t first = types + (style.starts_with("hybrid") ? 1 : 0);
    for (advance(); line_ && !at_heading(); advance()) {
      const Words& words = line_->words;
      if (words.size() < first) expect_words(first + 2, "a pair");
      file_.pair_lines.push_back({type_at(0, "atom"),
                                  type_at(types - 1, "atom"),
                                  first > types ? std::string(words[types]) : style,
                                  {words.begin() + static_cast<ptrdiff_t>(first), words.end()},
                                  lines_.place()});
    }
  }

  Lines lines_;
  std::optional<Line> line_;  ///< The line in hand; empty at the end.
  std::map<std::string, int64_t> counts_;
  std::set<std::string> seen_;
  std::map<std::string, std::map<std::string, int64_t, std::less<>>>
      labels_;  ///< Of "atom", "bond"...
  std::optional<glm::dvec3> edges_;
  std::vector<int64_t> ids_;
  LammpsFile file_;
};

}  // namespace

std::string LammpsFile::name_of(const std::map<int64_t, Type>& types, int64_t type) {
  const auto found = types.find(type);
  const bool named = found != types.end() && !found->second.name.empty();
  return named ? found->second.name : fmt::format("type{}", type);
}

LammpsFile LammpsFile::parse(std::string_view text, const std::string& name) {
  return Parser(text, name).parse();
}

}  // namespace biotope
