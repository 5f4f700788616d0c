#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <glm/gtc/type_precision.hpp>
#include <glm/trigonometric.hpp>

#include "biotope/error.hpp"
#include "host/io/particles/lammps_data.hpp"
#include "host/io/printer.hpp"
#include "host/io/quoting.hpp"
#include "sim/particles/checks.hpp"
#include "sim/particles/rows.hpp"
#include "sim/particles/structure.hpp"

namespace biotope {
namespace {

using namespace particles;

/// Each keeps the number that it wants unless that is 0 or taken, and the others get the lowest
/// left.
std::vector<size_t> numbered(std::vector<size_t> wanted) {
  std::set<size_t> taken{0};
  for (size_t& number : wanted) number = taken.insert(number).second ? number : 0;
  for (size_t next = 1; size_t& number : wanted) {
    while (number == 0) number = taken.contains(next++) ? 0 : next - 1;
  }
  return wanted;
}

template <class Type>
std::vector<size_t> numbers_of(const std::vector<Type>& types) {
  std::vector<size_t> wanted;
  wanted.reserve(types.size());
  for (const Type& type : types)
    wanted.push_back(type.types.empty() ? 0 : static_cast<size_t>(type.types[0]));
  return numbered(wanted);
}

size_t highest(const std::vector<size_t>& numbers) {
  return numbers.empty() ? 1 : std::ranges::max(numbers);
}

class DataWriter {
 public:
  DataWriter(const Snapshot& snapshot, const std::function<void(std::string_view)>& write)
      : out_(write),
        settings_(read_settings<Settings>(snapshot.scene)),
        table_(checked(snapshot.table("particles"), settings_)),
        rows_(table_.rows_by_id()),
        positions_(vectors_in(table_.column("position"), rows_)) {
    for (Vec3& position : positions_) position = settings_.box.wrap(position);
    if (settings_.bond_slots() > 0) structure_ = structure_of(table_, settings_);
    for (const Index row : rows_) types_[type_key(row)] = 0;
    number_atom_types();
    const Units& units = settings_.units;
    line("LAMMPS data file from Biotope, step {}{}{}\n", snapshot.clock.step,
         units.reduced() ? "" : ", units = ",
         units.reduced() ? "" : kUnitSystemNames[static_cast<int>(units.system)]);
  }

  void write() {
    write_hints();
    write_header();
    if (!rows_.empty()) write_atoms();
    if (!structure_.bonds.empty()) line("\nBonds\n");
    for (size_t number = 0; const Bond& bond : structure_.bonds) {
      line("{} {} {} {}", ++number, bond_numbers_[bond.type], bond.from + 1, bond.to + 1);
    }
    if (!structure_.angles.empty()) line("\nAngles\n");
    for (size_t number = 0; const Angle& angle : structure_.angles) {
      line("{} {} {} {} {}", ++number, angle_numbers_[angle.type], angle.from + 1, angle.corner + 1,
           angle.to + 1);
    }
    out_.flush();
  }

 private:
  template <class... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    out_.print(format, std::forward<Values>(values)...);
    out_.print("\n");
  }

  /// In LAMMPS a mass belongs to a type, and here it can differ within a species.
  [[nodiscard]] std::pair<uint32_t, float> type_key(Index row) const {
    return {table_.column("species").plane<uint32_t>()[row],
            table_.column("mass").plane<float>()[row]};
  }

  void number_atom_types() {
    std::vector<size_t> masses_seen(settings_.species.size());
    for (const auto& [key, unused] : types_) {
      const Numbers& own = settings_.species[key.first].types;
      const size_t rank = masses_seen[key.first]++;
      atom_numbers_.push_back(rank < own.size() ? static_cast<size_t>(own[rank]) : 0);
    }
    atom_numbers_ = numbered(atom_numbers_);
    for (size_t k = 0; auto& [key, type] : types_) type = atom_numbers_[k++];
  }

  /// As comments, since LAMMPS refuses a section of coefficients until it is told their style.
  void write_hints() {
    constexpr const char* kNames[] = {"periodic", "walls", "open"};
    const auto boundary = [&](int axis) {
      return kNames[static_cast<int>(settings_.box.boundary[axis])];
    };
    line("# biotope: dimension {}", settings_.box.dimensions);
    line("# biotope: boundary {} {} {}", boundary(0), boundary(1), boundary(2));
    for (size_t k = 0; const auto& [name, law, types] : settings_.bonds) {
      const bool fene = law.style == BondStyle::kFene;
      line("# biotope: bond_coeff {} {} {} {}{} # {}", bond_numbers_[k++],
           fene ? "fene" : "harmonic", law.stiffness / (fene ? 1 : 2), law.length,
           fene ? " 0 0" : "", as_word(name));
    }
    for (size_t k = 0; const auto& [name, law, types] : settings_.angles) {
      line("# biotope: angle_coeff {} harmonic {} {:.7g} # {}", angle_numbers_[k++],
           law.stiffness / 2, glm::degrees(double{law.radians}), as_word(name));
    }
  }

  void write_header() {
    line("\n{} atoms\n{} atom types", rows_.size(), highest(atom_numbers_));
    if (!settings_.bonds.empty()) {
      line("{} bonds\n{} bond types", structure_.bonds.size(), highest(bond_numbers_));
    }
    if (!settings_.angles.empty()) {
      line("{} angles\n{} angle types", structure_.angles.size(), highest(angle_numbers_));
    }
    line("");
    const Box& box = settings_.box;
    for (int axis = 0; axis < 3; ++axis) {
      float low = axis < box.dimensions ? 0 : -0.5F;
      float high = axis < box.dimensions ? box.length[axis] : 0.5F;
      for (size_t k = 0;
           axis < box.dimensions && box.boundary[axis] == Boundary::kOpen && k < rows_.size();
           ++k) {
        low = std::min(low, positions_[k][axis] - 1);
        high = std::max(high, positions_[k][axis] + 1);
      }
      line("{0:.9g} {1:.9g} {2}lo {2}hi", low, high, "xyz"[axis]);
    }
  }

  [[nodiscard]] glm::i64vec3 image_of(Index row) const {
    glm::i64vec3 image(0);
    for (int axis = 0; axis < settings_.box.dimensions; ++axis) {
      if (!settings_.box.periodic(axis)) continue;
      image[axis] =
          settings_.box.image_once_wrapped(axis, table_.column("position").plane<float>(axis)[row],
                                           table_.column("image").plane<int32_t>(axis)[row]);
    }
    return image;
  }

  void write_atoms() {
    line("\nMasses\n");
    // LAMMPS needs a mass even for a number that no atom has.
    std::vector<std::string> masses(highest(atom_numbers_), "1");
    for (const auto& [key, type] : types_) {
      masses[type - 1] =
          fmt::format("{:.9g} # {}", key.second, as_word(settings_.species[key.first].name));
    }
    for (size_t number = 0; const std::string& mass : masses) line("{} {}", ++number, mass);
    line("\nAtoms # full\n");
    const Whole whole = make_whole(structure_, positions_, settings_.box);
    const auto charges = table_.column("charge").plane<float>();
    for (size_t k = 0; k < rows_.size(); ++k) {
      const Vec3 at = positions_[k];
      // A molecule is whole, wherever its first atom has got to.
      const glm::i64vec3 image = glm::i64vec3(whole.images[k]) + image_of(rows_[whole.molecule[k]]);
      line("{} {} {} {:.9g} {:.9g} {:.9g} {:.9g} {} {} {}", k + 1, whole.molecule[k] + 1,
           types_.at(type_key(rows_[k])), charges[rows_[k]], at.x, at.y, at.z, image.x, image.y,
           image.z);
    }
    line("\nVelocities\n");
    for (size_t number = 0; const Vec3 velocity : vectors_in(table_.column("velocity"), rows_)) {
      line("{} {:.9g} {:.9g} {:.9g}", ++number, velocity.x, velocity.y, velocity.z);
    }
  }

  Printer out_;
  Settings settings_;
  const TableData& table_;
  std::vector<Index> rows_;
  std::vector<Vec3> positions_;
  Structure structure_;
  std::map<std::pair<uint32_t, float>, size_t> types_;
  std::vector<size_t> atom_numbers_;
  std::vector<size_t> bond_numbers_ = numbers_of(settings_.bonds);
  std::vector<size_t> angle_numbers_ = numbers_of(settings_.angles);
};

}  // namespace

void write_lammps_data(const Snapshot& snapshot,
                       const std::function<void(std::string_view)>& write) {
  DataWriter(snapshot, write).write();
}

}  // namespace biotope
