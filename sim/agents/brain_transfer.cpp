#include "sim/agents/brain_transfer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope {
namespace {

/// Hidden neurons go by their numbers.
std::vector<std::string> neuron_names(const NamedBrain& brain, uint32_t layer) {
  std::vector<std::string> names;
  if (layer == 0) names = brain.names.senses;
  if (layer == brain.shape.layers) names = brain.names.actions;
  for (uint32_t nth = 0; names.size() < brain.shape.widths[layer]; ++nth) {
    names.push_back(std::to_string(nth));
  }
  return names;
}

/// For each neuron of a layer of `to`, its place in that of `from`, or kNoIndex.
std::vector<Index> counterparts(const NamedBrain& from, const NamedBrain& to, uint32_t layer) {
  const std::vector<std::string> theirs = neuron_names(from, layer);
  std::vector<Index> places;
  for (const std::string& name : neuron_names(to, layer)) {
    const auto found = std::ranges::find(theirs, name);
    places.push_back(found == theirs.end() ? kNoIndex : static_cast<Index>(found - theirs.begin()));
  }
  return places;
}

/// For each weight of `to`, the one of `from` that it takes, or kNoIndex.
std::vector<Index> weight_sources(const NamedBrain& from, const NamedBrain& to) {
  std::vector<Index> sources;
  Index first = 0;
  for (uint32_t layer = 0; layer < to.shape.layers; ++layer) {
    const Index row = from.shape.widths[layer] + 1;
    const std::vector<Index> inputs = counterparts(from, to, layer);
    for (const Index neuron : counterparts(from, to, layer + 1)) {
      const Index bias = neuron == kNoIndex ? kNoIndex : first + neuron * row;
      sources.push_back(bias);
      for (const Index input : inputs) {
        sources.push_back(bias == kNoIndex || input == kNoIndex ? kNoIndex : bias + 1 + input);
      }
    }
    first += row * from.shape.widths[layer + 1];
  }
  return sources;
}

std::span<const uint32_t> hidden_layers(const BrainShape& shape) {
  return {shape.widths + 1, shape.layers - 1};
}

}  // namespace

std::vector<Index> donors_in(const TableData& imported) {
  std::vector<Index> rows = imported.rows_by_id();
  if (!rows.empty()) return rows;
  throw InputError(fmt::format("the imported table '{}' has no living brains", imported.name));
}

void transfer_brains(const TableData& imported, const NamedBrain& from, const NamedBrain& to,
                     Index founders, ColumnData& weights) {
  if (!std::ranges::equal(hidden_layers(from.shape), hidden_layers(to.shape), std::less_equal{})) {
    throw InputError(fmt::format(
        "the imported brains have hidden layers of [{}], which do not fit in this scene's [{}]; "
        "leave "
        "`hidden` unset, or give it as many layers, each at least as wide",
        fmt::join(hidden_layers(from.shape), ", "), fmt::join(hidden_layers(to.shape), ", ")));
  }
  const ColumnData& given = imported.column("weights");
  given.expect(Type::kF32, from.shape.weights);
  const std::vector<Index> donors = donors_in(imported);
  const std::vector<Index> sources = weight_sources(from, to);
  for (uint32_t weight = 0; weight < to.shape.weights; ++weight) {
    const auto plane = weights.plane<float>(weight).first(founders);
    std::ranges::fill(plane, 0.0F);
    if (sources[weight] == kNoIndex) continue;
    const auto theirs = given.plane<float>(sources[weight]);
    for (Index slot = 0; slot < founders; ++slot)
      plane[slot] = theirs[donors[slot % donors.size()]];
  }
}

}  // namespace biotope
