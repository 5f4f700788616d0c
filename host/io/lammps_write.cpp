#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "host/io/lammps_data.hpp"
#include "host/io/printer.hpp"
#include "host/io/quoting.hpp"
#include "sim/core/error.hpp"
#include "sim/particles/checks.hpp"
#include "sim/particles/rows.hpp"
#include "sim/particles/structure.hpp"

namespace biotope {
namespace {

using namespace particles;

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
    size_t number = 0;
    for (auto& [key, type] : types_) type = ++number;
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
      line("{} {} {} {}", ++number, bond.type + 1, bond.from + 1, bond.to + 1);
    }
    if (!structure_.angles.empty()) line("\nAngles\n");
    for (size_t number = 0; const Angle& angle : structure_.angles) {
      line("{} {} {} {} {}", ++number, angle.type + 1, angle.from + 1, angle.corner + 1,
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

  /// As comments, since LAMMPS refuses a section of coefficients until it is told their style.
  void write_hints() {
    constexpr const char* kNames[] = {"periodic", "walls", "open"};
    const auto boundary = [&](int axis) {
      return kNames[static_cast<int>(settings_.box.boundary[axis])];
    };
    line("# biotope: dimension {}", settings_.box.dimensions);
    line("# biotope: boundary {} {} {}", boundary(0), boundary(1), boundary(2));
    for (size_t number = 0; const auto& [name, law] : settings_.bonds) {
      const bool fene = law.style == BondStyle::kFene;
      line("# biotope: bond_coeff {} {} {} {}{} # {}", ++number, fene ? "fene" : "harmonic",
           law.stiffness / (fene ? 1 : 2), law.length, fene ? " 0 0" : "", as_word(name));
    }
    for (size_t number = 0; const auto& [name, law] : settings_.angles) {
      line("# biotope: angle_coeff {} harmonic {} {:.7g} # {}", ++number, law.stiffness / 2,
           glm::degrees(double{law.radians}), as_word(name));
    }
  }

  void write_header() {
    line("\n{} atoms\n{} atom types", rows_.size(), std::max<size_t>(types_.size(), 1));
    if (!settings_.bonds.empty()) {
      line("{} bonds\n{} bond types", structure_.bonds.size(), settings_.bonds.size());
    }
    if (!settings_.angles.empty()) {
      line("{} angles\n{} angle types", structure_.angles.size(), settings_.angles.size());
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

  void write_atoms() {
    line("\nMasses\n");
    for (const auto& [key, type] : types_) {
      line("{} {:.9g} # {}", type, key.second, as_word(settings_.species[key.first].name));
    }
    line("\nAtoms # full\n");
    const Whole whole = make_whole(structure_, positions_, settings_.box);
    const auto charges = table_.column("charge").plane<float>();
    for (size_t k = 0; k < rows_.size(); ++k) {
      const Vec3 at = positions_[k];
      const glm::ivec3 image = whole.images[k];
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
};

}  // namespace

void write_lammps_data(const Snapshot& snapshot,
                       const std::function<void(std::string_view)>& write) {
  if (snapshot.scene.world != "particles") {
    throw InputError(
        fmt::format("LAMMPS data holds particles, and this is the {} world; export to .csv",
                    snapshot.scene.world));
  }
  DataWriter(snapshot, write).write();
}

}  // namespace biotope
