// Bonds and angles as plain lists, for set-up and for files, and their way into a table's columns.
#pragma once

#include "sim/engine/snapshot.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// Gives particles that have their charges the columns of a world with bonds, and these bonds.
/// Atoms are numbered by row. Refuses a bond beyond an atom's valence, and an angle without arms.
void add_structure(const Structure& structure, const Settings& settings, TableData& particles);

/// The reverse, with atoms numbered by their place in `rows_by_id`. Refuses columns that do not fit
/// together, as those of a foreign checkpoint may not.
Structure structure_of(const TableData& particles, const Settings& settings);

/// A table's bonds as rules see them, by row. The table must outlive it, and have been checked.
class LinkedTopology {
 public:
  LinkedTopology(const TableData& particles, const Settings& settings);
  LinkedTopology(const LinkedTopology&) = delete;
  LinkedTopology& operator=(const LinkedTopology&) = delete;
  ~LinkedTopology() = default;

  [[nodiscard]] const Topology& topology() const { return topology_; }

 private:
  Topology topology_;
  std::vector<Index> links_;
};

/// For each atom, the least number in its molecule, and how many box lengths to add to its position
/// so that the molecule is in one piece.
struct Whole {
  std::vector<Index> molecule;
  std::vector<glm::ivec3> images;
};

Whole make_whole(const Structure& structure, std::span<const Vec3> positions, const Box& box);

}  // namespace biotope::particles
