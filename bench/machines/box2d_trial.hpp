// A trial rebuilt in Box2D, as separate bodies with joints. It shares the rules' constants, the
// shape of the ground and the starting height with the machines world, but no dynamics or senses.
#pragma once

#include <memory>
#include <vector>

#include <box2d/box2d.h>

#include "sim/machines/settings.hpp"

namespace biotope::machines {

class Box2dTrial {
 public:
  /// Box2D's own advice.
  struct Iterations {
    int velocity = 8;
    int position = 3;
  };

  Box2dTrial(const Design& design, const Settings& settings, const Course& course);

  /// Stops at a fall.
  void advance(uint32_t steps, Iterations iterations);
  void advance(uint32_t steps) { advance(steps, {}); }

  [[nodiscard]] Vec2 centre_of_mass() const;
  [[nodiscard]] uint32_t meals() const { return meals_; }

 private:
  struct Motor {
    int node;
    b2RevoluteJoint* joint;
  };

  void build_ground();
  void build_machine();
  void decide();

  Design design_;
  Physics physics_;
  bool blind_;
  Course course_;
  std::unique_ptr<b2World> world_;
  b2Body* chassis_ = nullptr;
  std::vector<Motor> motors_;
  uint32_t meals_ = 0;
  bool fallen_ = false;
};

}  // namespace biotope::machines
