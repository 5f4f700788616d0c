// The living and all their ancestors. Whoever has no living descendant is forgotten.
#pragma once

#include <array>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "host/io/file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

class Pedigree {
 public:
  static constexpr uint64_t kNone = kNoId<uint64_t>;
  static constexpr const char* kTable = "phylogeny";

  struct Life {
    std::array<uint64_t, 2> parents{kNone, kNone};
    uint64_t origin = 0;
    uint64_t destruction = kNone;
    uint32_t row = 0;  ///< In its world's table, while it lives.
    uint32_t children = 0;
    uint8_t species = 0;
    uint64_t clade = kNone;  ///< `add` works it out: see `clades`.
  };

  explicit Pedigree(std::vector<std::string> species_names)
      : species_names_(std::move(species_names)) {}

  /// From `table()`. Throws an InputError if it does not hold together.
  explicit Pedigree(const TableData& table);

  /// Its parents must still be known, so tell a step's births before its deaths.
  void add(uint64_t id, const Life& life);
  void move(uint64_t id, Index row) { lives_.at(id).row = row; }
  void end(uint64_t id, uint64_t step);

  [[nodiscard]] const std::unordered_map<uint64_t, Life>& lives() const { return lives_; }

  /// For a checkpoint, in order of id. No digest or export looks at its columns.
  [[nodiscard]] TableData table() const;

  /// How many of the living are in each clade, for a Muller plot. Every founder starts a clade, and
  /// so does one birth in eight, chosen by its id like a neutral mutation; others are in their
  /// first parent's. A clade with under 2% of its species, its subclades included, counts as its
  /// parent.
  [[nodiscard]] TableData clades() const;

 private:
  std::unordered_map<uint64_t, Life> lives_;
  std::vector<std::string> species_names_;
};

/// A pedigree's table in the ALife Data Standard.
void write_phylogeny(const Path& path, const TableData& table);

}  // namespace biotope
