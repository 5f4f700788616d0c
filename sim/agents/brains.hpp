// A small neural network for each agent, each with weights of its own.
#pragma once

#include <span>
#include <string>

#include "sim/config/parameters.hpp"
#include "sim/engine/table.hpp"

namespace biotope {

struct NetworkLayer;

enum class Activation : uint8_t { kTanh, kSigmoid };

/// Fully connected layers; the hidden ones use tanh. Memory is some further outputs, which come
/// back a step later as further inputs. Weights go neuron by neuron: its bias, then one an input.
struct BrainShape {
  static constexpr uint32_t kMostLayers = 5;
  static constexpr uint32_t kMostWidth = 64;

  uint32_t senses = 0;
  uint32_t actions = 0;
  uint32_t memory = 0;
  uint32_t layers = 0;                    ///< Of weights: the hidden layers and the output.
  uint32_t widths[kMostLayers + 1] = {};  ///< From the inputs to the outputs, memory included.
  uint32_t weights = 0;
  Activation output = Activation::kTanh;

  static BrainShape of(uint32_t senses, std::span<const double> hidden, uint32_t actions,
                       uint32_t memory = 0, Activation output = Activation::kTanh);

  /// Binds a scene key for the sizes of the hidden layers, such as [8] or [16, 8].
  static Numbers declare_hidden(Parameters& parameters, const std::string& key);

  [[nodiscard]] uint32_t widest() const;

  /// The inputs included.
  [[nodiscard]] uint32_t neurons() const;

  /// What `Brains` takes for each slot.
  [[nodiscard]] size_t bytes() const {
    return sizeof(float) * (weights + senses + actions + memory);
  }
};

/// One agent's weights, wherever they lie.
struct Genome {
  float* first;
  size_t stride;

  /// A row of a stored column of weights.
  static Genome in(ColumnData& weights, Index row) {
    const std::span<float> plane = weights.plane<float>();
    return {plane.data() + row, plane.size()};
  }

  BIOTOPE_HD float& operator[](uint32_t weight) const { return first[weight * stride]; }
};

/// Weights lie in tiles of 32 slots, one weight after another. A warp or a pair of vectors then
/// reads whole cache lines, and a pass over all brains reads memory once, from start to end.
struct TiledWeights {
  static constexpr Index kTile = 32;

  float* data = nullptr;
  uint32_t weights = 0;

  static size_t size(Index slots, uint32_t weights) {
    return round_up<size_t>(slots, kTile) * weights;
  }

  BIOTOPE_HD Genome operator[](Index slot) const {
    return {data + size_t{slot / kTile} * weights * kTile + slot % kTile, kTile};
  }
};

/// A stored column of weights, kept in tiles on a device.
class WeightStore {
 public:
  /// Throws unless the column has this many weights a row.
  WeightStore(Device& device, const ColumnData& stored, uint32_t weights);

  [[nodiscard]] TiledWeights view() const { return {tiles_->data(), shape_.width}; }

  /// Adds the column, as plain planes.
  void save(TableData& table) const;

  [[nodiscard]] LiveColumn live(const std::string& table, Index rows) const {
    return {table, shape_, rows, {tiles_, tiles_->data()}, TiledWeights::kTile, true};
  }

  [[nodiscard]] std::vector<float> download(Index slot) const;

 private:
  Device* device_;
  ColumnShape shape_;
  std::shared_ptr<Buffer<float>> tiles_;
};

struct BrainView {
  BrainShape shape;
  Index slots;
  TiledWeights genomes;
  Planes<float> senses;
  Planes<float> actions;
  Planes<float> memory;

  /// What the first layer reads: the senses, then the memory.
  [[nodiscard]] BIOTOPE_HD float* input(uint32_t index) const {
    return index < shape.senses ? senses[index] : memory[index - shape.senses];
  }

  /// Where the last layer writes: the actions, then the memory.
  [[nodiscard]] BIOTOPE_HD float* output(uint32_t index) const {
    return index < shape.actions ? actions[index] : memory[index - shape.actions];
  }

  /// A newborn must not remember what the slot's last owner did.
  BIOTOPE_HD void forget(Index slot) const {
    for (uint32_t cell = 0; cell < shape.memory; ++cell) memory[cell][slot] = 0;
  }
};

/// Turns senses into actions and renews the memory, for each slot whose `vacant` flag is zero. The
/// flags must be padded to whole tiles.
void think(CpuBackend& backend, const BrainView& brains, const uint8_t* vacant);
void think(CudaBackend& backend, const BrainView& brains, const uint8_t* vacant);

/// The brains of one population, by slot. They never move.
class Brains {
 public:
  /// For set-up: adds a table of zeroed brains for the rows of `agents`, whose ids it copies.
  static TableData& add_table(Snapshot& snapshot, std::string name, const TableData& agents,
                              const BrainShape& shape);

  Brains(Device& device, const TableData& stored, const BrainShape& shape);

  [[nodiscard]] const BrainView& view() const { return view_; }
  [[nodiscard]] const WeightStore& weights() const { return weights_; }

  /// `agents` is the population's table as just saved.
  [[nodiscard]] TableData save(const TableData& agents) const;

  /// Likewise the live columns, of the population's table.
  void list(const Table& agents, std::vector<LiveColumn>& columns) const;

  /// One brain as the inspector draws it, from its latest senses: zeros, before the first step
  /// since it was built. The memory cells are named here.
  [[nodiscard]] std::vector<NetworkLayer> network(Index slot, std::vector<std::string> sense_names,
                                                  std::vector<std::string> action_names) const;

 private:
  Device* device_;
  WeightStore weights_;
  Table signals_;
  BrainView view_;
};

/// The value of every neuron of one brain, layer after layer from the inputs, in float64.
std::vector<double> neuron_values(const BrainShape& shape, std::span<const float> weights,
                                  std::span<const float> inputs);

}  // namespace biotope
