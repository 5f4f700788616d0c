#include "bench/plain_brains.hpp"

#include <algorithm>
#include <random>

namespace biotope::bench {

std::vector<PlainBrain> plain_brains(Index count) {
  std::mt19937 random(1);
  const auto draw = [&] { return std::uniform_real_distribution<float>(-1, 1)(random); };
  std::vector<PlainBrain> brains(count);
  for (PlainBrain& brain : brains) {
    std::ranges::generate(brain.senses, draw);
    std::ranges::generate(brain.weights, draw);
  }
  return brains;
}

void think_plainly(std::vector<PlainBrain>& brains) {
  for (PlainBrain& brain : brains) brain.think();
}

Brains tiled_copy(Device& device, const std::vector<PlainBrain>& plain) {
  const auto shape = BrainShape::of(5, Numbers{8}, 2);
  const auto count = static_cast<Index>(plain.size());
  TableData table{"brains", count};
  ColumnData& weights = table.add<float>("weights", shape.weights);
  for (Index slot = 0; slot < count; ++slot) {
    const Genome genome = Genome::in(weights, slot);
    for (uint32_t i = 0; i < shape.weights; ++i) genome[i] = plain[slot].weights[i];
  }
  Brains brains(device, table, shape);
  std::vector<float> plane(count);
  for (uint32_t i = 0; i < shape.senses; ++i) {
    for (Index slot = 0; slot < count; ++slot) plane[slot] = plain[slot].senses[i];
    device.upload(brains.view().senses[i], plane.data(), count * sizeof(float));
  }
  return brains;
}

float largest_error(Device& device, const Brains& ours, const std::vector<PlainBrain>& plain,
                    const std::vector<uint8_t>& vacant) {
  float error = 0;
  std::vector<float> found(plain.size());
  for (uint32_t i = 0; i < 2; ++i) {
    device.download(found.data(), ours.view().actions[i], found.size() * sizeof(float));
    for (Index slot = 0; slot < found.size(); ++slot) {
      if (vacant[slot] != 0) continue;
      if (std::isnan(found[slot])) return HUGE_VALF;
      error = std::max(error, std::abs(found[slot] - plain[slot].actions[i]));
    }
  }
  return error;
}

}  // namespace biotope::bench
