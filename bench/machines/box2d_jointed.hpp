// A jointed machine's trial rebuilt in Box2D. It shares the constants, the course's blocks and the
// starting pose with the machines world, but no dynamics, senses or brain.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include <box2d/box2d.h>

#include "sim/machines/jointed/tables.hpp"

namespace biotope::machines::jointed {

class Box2dRace {
 public:
  Box2dRace(const Genomes& genomes, Index row, const Settings& settings, const Course& course);

  /// Stops at a fall. The defaults are Box2D's own advice.
  void advance(uint32_t steps, int velocity_iterations = 8, int position_iterations = 3);

  [[nodiscard]] Vec2 torso() const {
    return {parts_[0]->GetPosition().x, parts_[0]->GetPosition().y};
  }
  [[nodiscard]] float distance() const { return distance_; }

 private:
  void build_ground();
  [[nodiscard]] std::vector<float> senses() const;
  void decide();

  Physics physics_;
  Course course_;
  std::unique_ptr<b2World> world_;
  std::array<b2Body*, kParts> parts_{};
  std::array<b2RevoluteJoint*, kParts> hinges_{};
  std::array<bool, kParts> is_segment_{};
  std::vector<float> weights_;
  std::vector<float> hidden_ = std::vector<float>(kHidden);
  float distance_ = 0;
};

}  // namespace biotope::machines::jointed
