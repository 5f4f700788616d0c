// The CPU's neighbour lists. Four particles that follow each other along a Hilbert curve are a
// cluster, and the lists hold pairs of clusters, each once. Clusters are dealt into blocks by their
// number alone. A block works out the forces of its pairs by itself, and leaves those on the other
// blocks' clusters to be added in a fixed order, so the thread count cannot change a sum.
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

/// The tiles between one image and several others. A slot is a place in the block's `images`.
struct Row {
  uint32_t slot;
  uint32_t partners;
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
  uint32_t block;
  uint32_t slot;
};

struct Block {
  Index first_cluster = 0;
  Index clusters = 0;

  std::vector<Image> images;  ///< The block's own clusters, unmoved, and then the rest.
  std::vector<Row> rows;
  std::vector<uint32_t> partners;  ///< The slots of one row after another.
  std::vector<PartialTile> partial_tiles;
  std::vector<ClusterForce> forces;  ///< On each image.
  std::vector<Share> shares;
};

/// What a thread works in, as bytes that each kernel lays out in its own way.
class Workspace {
 public:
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

/// Fills in a block's images and tiles from the anchors.
void list_tiles(const State& state, const Census& census, const BoxTree& tree, Margin margin,
                Block& block);

/// Fills in a block's forces, at the probes.
void sum_tile_forces(const State& state, const Census& census, Block& block, Workspace& workspace);

PairTotals sum_tile_energy(const State& state, const Census& census, const Block& block,
                           Workspace& workspace);

}  // namespace biotope::particles
