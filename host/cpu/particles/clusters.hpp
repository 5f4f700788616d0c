// The CPU's neighbour lists: the cluster-pair scheme of Pall and Hess (Computer Physics
// Communications 184, 2013).
//
// Four particles that follow each other along a Hilbert curve are a
// cluster, and the lists hold pairs of clusters, each once. Clusters are dealt into blocks by their
// number alone. A block works out the forces of its pairs by itself, and leaves those on the other
// blocks' clusters to be added in a fixed order, so the thread count cannot change a sum.
//
// A listed pair of clusters remembers how far out of reach it was. A force pass skips it until the
// two have moved that far between them, so a thick skin, which spares rebuilds, costs little.
#pragma once

#include <vector>

#include "sim/particles/pair_engine.hpp"

namespace biotope::particles {

inline constexpr uint32_t kClusterSize = 4;

/// A cluster, moved down by the box's length along some axes. Of two clusters that meet across a
/// periodic edge the high one is moved, because that subtraction does not round.
struct Image {
  uint32_t code;

  static Image of(Index cluster, uint32_t lowered_axes) { return {cluster << 3 | lowered_axes}; }

  [[nodiscard]] Index cluster() const { return code >> 3; }
  [[nodiscard]] uint32_t lowered_axes() const { return code & 7; }
};

struct alignas(16) ClusterForce {
  float along[3][kClusterSize];
};

/// In a plane, rows are so short that looking for tiles to skip costs more than it saves.
constexpr bool skips_tiles(int dimensions) { return dimensions == 3; }

/// Lengths within the skin are counted in this many steps, so that two displacements add up in a
/// byte.
inline constexpr float kStepsInSkin = 250;

/// An image in a row. A slot is a place in the block's `images`.
struct Partner {
  static constexpr uint32_t kSlotBits = 24;
  static constexpr uint32_t kMostSlots = (1U << kSlotBits) - 1;

  /// The slot and, above it, the gap: the whole steps by which the nearest pair was out of reach.
  uint32_t code;

  static Partner of(uint32_t slot, uint32_t gap) { return {gap << kSlotBits | slot}; }

  [[nodiscard]] uint32_t slot() const { return code & kMostSlots; }
  [[nodiscard]] uint32_t gap() const { return code >> kSlotBits; }
};

/// Partners are copied this many at a time, so as many must follow a block's last.
inline constexpr uint32_t kCopiedAtOnce = 32;

/// One vector's part of the tiles between an image and several others.
struct Row {
  uint32_t slot;
  uint32_t partners;
  uint32_t close;  ///< So many come first, with no gap, and are never skipped.
  uint8_t first_lane;
  bool inner;  ///< Whether the row also holds the pairs inside its own cluster.
};

/// A tile of which only some pairs count, because others are excluded.
struct PartialTile {
  static constexpr uint32_t kAll = 0xFFFF;
  static constexpr uint32_t kEachInnerPair = 0b0000'1000'1100'1110;

  uint32_t first;
  uint32_t second;
  uint32_t lanes;  ///< A bit for each pair that counts.
};

/// A force on one of a block's clusters that lies in some block's `forces`.
struct Share {
  const ClusterForce* force;
  Index cluster;  ///< Counted from the block's first.
};

struct Block {
  Index first_cluster = 0;
  Index clusters = 0;

  std::vector<Image> images;  ///< The block's own clusters, unmoved, and then the rest.
  std::vector<Row> rows;
  std::vector<Partner> partners;  ///< Of one row after another.
  std::vector<PartialTile> partial_tiles;
  std::vector<ClusterForce> forces;  ///< On each image.
  std::vector<Share> shares;
};

/// Makes room for twice `size`, or throws if the machine has too little memory left.
void make_room_for(size_t size, std::vector<Partner>& partners);

inline void grow_to(size_t size, std::vector<Partner>& partners) {
  if (size > partners.capacity()) make_room_for(size, partners);
  partners.resize(size);
}

/// What a thread works in.
class Workspace {
 public:
  std::vector<uint8_t> displacements;  ///< Of each slot, in steps.
  std::vector<Partner> kept;           ///< Those of a row that are not skipped.

  /// Bytes that each kernel lays out in its own way.
  template <class T>
  T* as(size_t count) {
    static_assert(alignof(T) <= alignof(Line));
    if (const size_t lines = divide_up(count * sizeof(T), sizeof(Line)); lines > lines_.size()) {
      lines_.resize(lines + lines / 8);
    }
    return reinterpret_cast<T*>(lines_.data());
  }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  std::vector<Line> lines_;
};

class BoxTree;

/// Fills in a block's images and tiles from the reference positions.
void list_tiles(const State& state, const ReachSummary& reaches, const BoxTree& tree, float skin,
                Block& block);

/// Fills in a block's forces, at the probes. For each cluster, `displacements` holds more steps
/// than any of its particles is from its reference position.
void sum_tile_forces(const State& state, const ReachSummary& reaches, const uint8_t* displacements,
                     Block& block, Workspace& workspace);

ForceTotals sum_tile_energy(const State& state, const ReachSummary& reaches, const Block& block,
                            Workspace& workspace);

}  // namespace biotope::particles
