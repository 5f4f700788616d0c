// Follows a world's descent from outside, by looking after each step. It never changes the world.
#pragma once

#include <vector>

#include "host/io/pedigree.hpp"
#include "sim/agents/descent.hpp"
#include "sim/engine/world.hpp"

namespace biotope {

class PhylogenyTracker {
 public:
  /// Goes on from what `save` added to a snapshot or, if that is null, takes those who live now as
  /// founders. Throws an InputError if nothing is born in this world.
  PhylogenyTracker(World& world, const Snapshot* saved);

  /// How far the world may go before `after_steps` must be called.
  [[nodiscard]] uint64_t steps_allowed() const;

  void after_steps();
  void after_edit();
  void save(Snapshot& snapshot) const;
  [[nodiscard]] TableData clades() const { return pedigree_.clades(); }

 private:
  [[nodiscard]] std::vector<std::string> species_names() const;
  void restore(const Snapshot& saved);

  /// Enters whoever is new, and then buries whoever is gone, with those in `dead`.
  void compare(std::vector<uint64_t> dead, bool founding);
  void compare_ids(size_t population, std::vector<uint64_t>& dead, bool founding);
  void compare_occupants(std::vector<uint64_t>& dead);

  /// Returns those whom others displaced.
  std::vector<uint64_t> follow_transfers();
  uint64_t add_life(uint64_t parent, Index row, uint8_t species);

  World& world_;
  Descent* descent_;  ///< Null in a world of populations.
  std::vector<const Table*> populations_;

  /// Who was in each row when we last looked: one list for each population, or else one in all.
  std::vector<std::vector<uint64_t>> ids_;
  uint64_t next_id_ = 0;
  Pedigree pedigree_;
};

}  // namespace biotope
