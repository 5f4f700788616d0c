// From what a jointed machine feels to what its motors do.
#pragma once

#include "sim/machines/jointed/solver.hpp"

namespace biotope::machines::jointed {

/// How far a command of 1 turns a segment from its rest, in turns.
inline constexpr float kSwing = 0.2F;

/// A servo asks for this spin for each radian that it is off, in 1/s.
inline constexpr float kServoGain = 10;

template <class F>
struct Brain {
  F senses[kSenses];
  F hidden[kHidden];
  F commands[kHinges];

  BIOTOPE_HD void sense(const Linkage<F>& linkage, const Genomes& genomes, Index row,
                        const Course& course) {
    const RigidPart<F>& torso = linkage.parts[0];
    const F next = Course::nearest_start(torso.position.x + Course::kLength / 2);
    const F nearness = 1.0F - (next - torso.position.x * (1 / Course::kLength));
    senses[kTilt] = torso.heading.y;
    senses[kUpright] = torso.heading.x;
    senses[kRiseAhead] = (course.top(next) - course.top(next - 1.0F)) * nearness * 2.0F;
    senses[kGapAhead] = course.gap(next) * nearness * 2.0F;
    const auto support = [&](int disc) BIOTOPE_INLINED {
      return linkage.touches[2 * disc].support + linkage.touches[2 * disc + 1].support;
    };
    senses[kTouch] = select(support(0) + support(kParts) > 0.0F, F(1.0F), F(0.0F));
    BIOTOPE_KEEP_LOOP
    for (int part = 1; part < kParts; ++part) {
      senses[kTouch + part] = senses[kAngle + part - 1] = 0.0F;
      if (!linkage.has(part)) continue;
      const F off_rest = -sine_to(linkage, part, load<F>(genomes.rest[part] + row));
      senses[kTouch + part] = select(support(part) > 0.0F, F(1.0F), F(0.0F));
      senses[kAngle + part - 1] = select(linkage.parts[part].half_length > 0.0F, off_rest, F(0.0F));
    }
  }

  /// Every neuron is its weighted sum, held between -1 and 1.
  BIOTOPE_HD void think(const Genomes& genomes, Index row) {
    int next = 0;
    const auto weight = [&]() BIOTOPE_INLINED { return load<F>(genomes.weights[next++] + row); };
    F renewed[kHidden];
    BIOTOPE_KEEP_LOOP
    for (F& neuron : renewed) {
      F sum = weight();
      for (const F& sensed : senses) sum = mul_add(weight(), sensed, sum);
      for (const F& earlier : hidden) sum = mul_add(weight(), earlier, sum);
      neuron = within(sum, F(1.0F));
    }
    for (int k = 0; k < kHidden; ++k) hidden[k] = renewed[k];
    BIOTOPE_KEEP_LOOP
    for (F& command : commands) {
      F sum = weight();
      for (const F& neuron : hidden) sum = mul_add(weight(), neuron, sum);
      command = within(sum, F(1.0F));
    }
  }

  /// A wheel's command is its speed to the right, and a segment's is its angle.
  BIOTOPE_HD void set_motors(Linkage<F>& linkage, const Genomes& genomes, Index row,
                             float top_speed) const {
    BIOTOPE_KEEP_LOOP
    for (int part = 1; part < kParts; ++part) {
      if (!linkage.has(part)) continue;
      const F& command = commands[part - 1];
      const F aim = mul_add(command, F(kSwing), load<F>(genomes.rest[part] + row));
      const F servo = within(sine_to(linkage, part, aim) * kServoGain, F(top_speed));
      linkage.hinges[part].wanted_spin =
          select(linkage.parts[part].half_length > 0.0F, servo, command * -top_speed);
    }
  }

 private:
  /// Of the angle from where a part points to `turns` from its parent.
  BIOTOPE_HD static F sine_to(const Linkage<F>& linkage, int part, const F& turns) {
    return linkage.bend(part).cross({cosine(turns), sine(turns)});
  }
};

}  // namespace biotope::machines::jointed
