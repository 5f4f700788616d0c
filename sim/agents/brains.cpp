#include "sim/agents/brains.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/view/display.hpp"

namespace biotope {
namespace {

constexpr Index kTile = TiledWeights::kTile;

/// Calls `copy(tiled, plain, bytes)` for each run of weights that is whole in both layouts.
template <class Column, class Copy>
void for_each_run(TiledWeights tiles, Column& column, const Copy& copy) {
  const auto rows = static_cast<Index>(column.template plane<float>().size());
  auto* planes = column.template plane<float>().data();
  for (Index row = 0; row < rows; row += kTile) {
    for (uint32_t weight = 0; weight < tiles.weights; ++weight) {
      copy(&tiles[row][weight], planes + size_t{weight} * rows + row,
           min(kTile, rows - row) * sizeof(float));
    }
  }
}

TableData memory_of(const TableData& stored, const BrainShape& shape) {
  TableData memory{stored.name, stored.rows};
  if (shape.memory > 0) memory.columns.push_back(stored.column("memory"));
  return memory;
}

}  // namespace

BrainShape BrainShape::of(uint32_t senses, std::span<const double> hidden, uint32_t actions,
                          uint32_t memory, Activation output) {
  if (hidden.size() >= kMostLayers) {
    throw InputError(fmt::format("a brain has at most {} hidden layers", kMostLayers - 1));
  }
  BrainShape shape{.senses = senses, .actions = actions, .memory = memory, .output = output};
  shape.widths[0] = senses + memory;
  for (const double width : hidden) shape.widths[++shape.layers] = static_cast<uint32_t>(width);
  shape.widths[++shape.layers] = actions + memory;
  if (shape.widest() > kMostWidth) {
    throw InputError(fmt::format("a layer of a brain has at most {} neurons", kMostWidth));
  }
  for (uint32_t layer = 0; layer < shape.layers; ++layer) {
    shape.weights += (shape.widths[layer] + 1) * shape.widths[layer + 1];
  }
  return shape;
}

Numbers BrainShape::declare_hidden(Parameters& parameters, const std::string& key) {
  Numbers hidden;
  parameters.bind(hidden, key, Numbers{8}, "The size of each hidden layer of a brain",
                  {.min = 1, .max = kMostWidth, .unit = "neurons"});
  if (hidden.size() >= kMostLayers) {
    parameters.refuse(key, fmt::format("must list at most {} layers", kMostLayers - 1));
  }
  if (std::ranges::any_of(hidden, [](double width) { return std::floor(width) != width; })) {
    parameters.refuse(key, "must list whole numbers");
  }
  return hidden;
}

uint32_t BrainShape::widest() const { return std::ranges::max(widths); }

uint32_t BrainShape::neurons() const { return std::reduce(std::begin(widths), std::end(widths)); }

WeightStore::WeightStore(Device& device, const ColumnData& stored, uint32_t weights)
    : device_(&device), shape_(stored), tiles_(std::make_shared<Buffer<float>>(device)) {
  stored.expect(Type::kF32, weights);
  std::vector<float> tiles(
      TiledWeights::size(static_cast<Index>(stored.plane<float>().size()), weights));
  for_each_run({tiles.data(), weights}, stored, [](float* tiled, const float* plain, size_t bytes) {
    std::memcpy(tiled, plain, bytes);
  });
  *tiles_ = Buffer<float>(device, tiles);
}

void WeightStore::save(TableData& table) const {
  std::vector<float> tiles = tiles_->download();
  for_each_run(
      {tiles.data(), shape_.width}, table.add(shape_),
      [](const float* tiled, float* plain, size_t bytes) { std::memcpy(plain, tiled, bytes); });
}

std::vector<float> WeightStore::download(Index slot) const {
  std::vector<float> span((shape_.width - 1) * kTile + 1);
  device_->download(span.data(), view()[slot].first, span.size() * sizeof(float));
  std::vector<float> weights(shape_.width);
  for (size_t weight = 0; weight < weights.size(); ++weight) weights[weight] = span[weight * kTile];
  return weights;
}

TableData& Brains::add_table(Snapshot& snapshot, std::string name, const TableData& agents,
                             const BrainShape& shape) {
  TableData& table = snapshot.add(std::move(name), agents.rows);
  table.columns.push_back(agents.column("id"));
  if (shape.memory > 0) table.add<float>("memory", shape.memory);
  table.add<float>("weights", shape.weights);
  return table;
}

Brains::Brains(Device& device, const TableData& stored, const BrainShape& shape)
    : device_(&device),
      weights_(device, stored.column("weights"), shape.weights),
      signals_(device, memory_of(stored, shape)),
      view_{shape,
            stored.rows,
            weights_.view(),
            signals_.add_working<float>("senses", shape.senses),
            signals_.add_working<float>("actions", shape.actions),
            shape.memory > 0 ? signals_.planes<float>("memory", shape.memory) : Planes<float>{}} {}

TableData Brains::save(const TableData& agents) const {
  TableData table = signals_.download();
  table.columns.push_front(agents.column("id"));
  weights_.save(table);
  return table;
}

std::vector<double> neuron_values(const BrainShape& shape, std::span<const float> weights,
                                  std::span<const float> inputs) {
  std::vector<double> values(inputs.begin(), inputs.end());
  auto weight = weights.begin();
  for (uint32_t layer = 0; layer < shape.layers; ++layer) {
    const size_t first = values.size() - shape.widths[layer];
    const bool sigmoid = layer + 1 == shape.layers && shape.output == Activation::kSigmoid;
    for (uint32_t neuron = 0; neuron < shape.widths[layer + 1]; ++neuron) {
      double sum = *weight++;
      for (uint32_t from = 0; from < shape.widths[layer]; ++from) {
        sum += *weight++ * values[first + from];
      }
      values.push_back(sigmoid ? 1 / (1 + std::exp(-sum)) : std::tanh(sum));
    }
  }
  return values;
}

void Brains::list(const Table& agents, std::vector<LiveColumn>& columns) const {
  std::vector<LiveColumn> theirs;
  agents.list(view_.slots, theirs);
  columns.push_back(
      *std::ranges::find(theirs, "id", [](const LiveColumn& column) { return column.shape.name; }));
  columns.back().table = signals_.name();
  columns.push_back(weights_.live(signals_.name(), view_.slots));
  signals_.list(view_.slots, columns);
}

std::vector<NetworkLayer> Brains::network(Index slot, std::vector<std::string> sense_names,
                                          std::vector<std::string> action_names) const {
  const BrainShape& shape = view_.shape;
  const std::vector<float> weights = weights_.download(slot);
  std::vector<float> inputs(shape.widths[0]);
  for (uint32_t i = 0; i < inputs.size(); ++i) {
    device_->download(&inputs[i], view_.input(i) + slot, sizeof(float));
  }
  const std::vector<double> values = neuron_values(shape, weights, inputs);
  std::vector<NetworkLayer> network(shape.layers + 1);
  auto value = values.begin();
  auto weight = weights.begin();
  for (uint32_t layer = 0; layer <= shape.layers; ++layer) {
    NetworkLayer& shown = network[layer];
    for (uint32_t neuron = 0; neuron < shape.widths[layer]; ++neuron) {
      shown.values.push_back(static_cast<float>(*value++));
      if (layer == 0) continue;
      const auto after_bias = weight + 1;
      weight = after_bias + shape.widths[layer - 1];
      shown.weights.insert(shown.weights.end(), after_bias, weight);
    }
  }
  for (uint32_t cell = 1; cell <= shape.memory; ++cell) {
    action_names.push_back(sense_names.emplace_back(fmt::format("memory {}", cell)));
  }
  network.front().names = std::move(sense_names);
  network.back().names = std::move(action_names);
  return network;
}

}  // namespace biotope
