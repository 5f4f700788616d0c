#include <fstream>
#include <limits>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/particles/elements.hpp"
#include "host/io/particles/named_units.hpp"
#include "host/io/particles/xyz.hpp"
#include "host/io/printer.hpp"
#include "host/io/quoting.hpp"
#include "sim/engine/text.hpp"
#include "sim/particles/settings.hpp"

namespace biotope {
namespace {

using particles::Boundary;

std::string periodic_flags(const particles::Box& box) {
  const auto flag = [&](int axis) { return box.periodic(axis) ? 'T' : 'F'; };
  return fmt::format("\"{} {} {}\"", flag(0), flag(1), flag(2));
}

/// Letters, unlike a list of flags, come back from ASE as they went in.
std::string walled_axes(const particles::Box& box) {
  std::string axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.boundary[axis] == Boundary::kWalls) axes += "xyz"[axis];
  }
  return axes.empty() ? "none" : axes;
}

/// `step` comes last, where `xyz_length_before` looks for it.
std::string heading(const Snapshot& snapshot, const particles::Settings& settings, Index count) {
  const particles::Box& box = settings.box;
  std::string text = fmt::format("{}\n", count);
  if (std::ranges::count(box.boundary, Boundary::kOpen) < 3) {
    text += fmt::format("Lattice=\"{} 0 0 0 {} 0 0 0 {}\" ", box.length[0], box.length[1],
                        box.dimensions == 3 ? box.length[2] : 1);
  }
  const std::string units =
      settings.units.reduced()
          ? ""
          : fmt::format("units={} ",
                        particles::kUnitSystemNames[static_cast<int>(settings.units.system)]);
  return text + fmt::format(
                    "Properties=species:S:1:pos:R:3:velo:R:3:forces:R:3:initial_charges:R:1:"
                    "masses:R:1:diameters:R:1:species_name:S:1:momenta:R:3:image:I:3 pbc={} "
                    "walls={} dimensions={} "
                    "{}time={:.15g} step={}\n",
                    periodic_flags(box), walled_axes(box), box.dimensions, units,
                    snapshot.clock.time(snapshot.scene), snapshot.clock.step);
}

}  // namespace

void write_xyz(const Snapshot& snapshot, const std::function<void(std::string_view)>& write) {
  const auto settings = read_settings<particles::Settings>(snapshot.scene);
  const particles::Box& box = settings.box;
  const TableData& table = snapshot.table("particles");
  std::vector<std::span<const float>> planes;  // Empty for z in a plane.
  for (const char* name : {"position", "velocity", "force"}) {
    table.column(name).expect(Type::kF32, static_cast<uint32_t>(box.dimensions));
    for (int axis = 0; axis < 3; ++axis) {
      planes.emplace_back();
      if (axis < box.dimensions) planes.back() = table.column(name).plane<float>(axis);
    }
  }
  for (const char* name : {"charge", "mass", "diameter"}) {
    planes.push_back(table.column(name).plane<float>());
  }
  const ColumnData& species = table.column("species");
  std::vector<std::string> names(species.labels.size());
  std::ranges::transform(species.labels, names.begin(), as_word);
  const std::vector<std::string> symbols = distinct_symbols(species.labels);
  const ColumnData& image = table.column("image");
  image.expect(Type::kI32, static_cast<uint32_t>(box.dimensions));
  const auto mass = table.column("mass").plane<float>();
  const double ase_speed = ase_speed_of_unit(settings.units);

  const std::vector<Index> rows = table.rows_by_id();
  Printer out(write);
  out.print("{}", heading(snapshot, settings, static_cast<Index>(rows.size())));
  for (const Index row : rows) {
    const uint32_t code = species.plane<uint32_t>()[row];
    if (code >= names.size()) throw InputError("a particle has an unknown species");
    out.print("{}", symbols[code]);
    for (int k = 0; k < std::ssize(planes); ++k) {
      const float value = planes[k].empty() ? 0 : planes[k][row];
      // Nine digits give back this float32 even to a program that reads them as float64.
      out.print(" {:.9g}", k < 3 ? box.wrap(k, value) : value);
    }
    out.print(" {}", names[code]);
    for (int axis = 0; axis < 3; ++axis) {
      out.print(" {:.9g}",
                axis < box.dimensions ? ase_speed * mass[row] * planes[3 + axis][row] : 0);
    }
    for (int axis = 0; axis < 3; ++axis) {
      out.print(" {}", axis < box.dimensions
                           ? box.image_once_wrapped(axis, planes[axis][row],
                                                    image.plane<int32_t>(axis)[row])
                           : 0);
    }
    out.print("\n");
  }
  out.flush();
}

uint64_t xyz_length_before(const Path& path, uint64_t step) {
  constexpr std::string_view kStepKey = " step=";
  std::ifstream file(path, std::ios::binary);
  uint64_t kept = 0;
  std::string count;
  std::string keys;
  while (std::getline(file, count) && std::getline(file, keys)) {
    if (file.eof()) break;
    const size_t key = keys.rfind(kStepKey);
    const auto frame_step =
        key == std::string::npos
            ? std::nullopt
            : parse_number<uint64_t>(
                  trim(split(std::string_view(keys).substr(key + kStepKey.size()), ' ').front()));
    if (!frame_step || !parse_number<uint64_t>(trim(count))) {
      throw InputError(
          fmt::format("another program has changed '{}'; move it away to go on", path.string()));
    }
    if (*frame_step >= step) break;
    for (auto rows = parse_number<uint64_t>(trim(count)).value_or(0); rows > 0 && file.good();
         --rows) {
      file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    if (!file.good()) break;
    kept = static_cast<uint64_t>(file.tellg());
  }
  if (file.bad()) throw RunError(fmt::format("cannot read '{}'", path.string()));
  return kept;
}

}  // namespace biotope
