// The dynamics of one jointed machine: rigid parts, with hinges, motors and contacts solved by
// warm-started sequential impulses (Catto, "Iterative dynamics with temporal coherence", 2005).
//
// A part meets the ground with a disc at its front end, and the torso at both. All machines have
// the same tree of parts, so lanes share their loops. Work is skipped when no lane needs it, and is
// written so that doing it anyway would change nothing.
#pragma once

#include "sim/machines/jointed/course.hpp"
#include "sim/machines/jointed/genome.hpp"
#include "sim/machines/solver.hpp"

namespace biotope::machines::jointed {

/// Each disc may touch the two blocks nearest to it. The last disc is the torso's back end.
inline constexpr int kTouches = 2 * (kParts + 1);

BIOTOPE_HD constexpr int part_touching(int touch) { return touch / 2 % kParts; }

template <class F>
struct RigidPart {
  Pair<F> position;
  Pair<F> heading;
  Pair<F> velocity;
  F spin;
  F radius;
  F half_length;
  F per_mass;  ///< 0 for a part that is not there, like the next.
  F per_inertia;

  [[nodiscard]] BIOTOPE_HD Pair<F> velocity_at(const Pair<F>& arm) const {
    return {mul_add(-spin, arm.y, velocity.x), mul_add(spin, arm.x, velocity.y)};
  }

  BIOTOPE_HD void push(const Pair<F>& impulse, const F& moment) {
    velocity = {mul_add(impulse.x, per_mass, velocity.x), mul_add(impulse.y, per_mass, velocity.y)};
    twist(moment);
  }

  BIOTOPE_HD void twist(const F& moment) { spin = mul_add(moment, per_inertia, spin); }
};

template <class F>
struct Hinge {
  Pair<F> pull;  ///< On the child, in the last substep, like `drive`.
  F drive;
  F wanted_spin;  ///< Of the child against its parent.

  Pair<F> parent_arm;
  Pair<F> child_arm;
  Pair<F> drift;  ///< The speed that takes away some of the gap between the two.
  F xx;           ///< The effective mass is a symmetric matrix.
  F xy;
  F yy;
  F motor_mass;
};

/// The tangent is the normal turned clockwise.
template <class F>
struct Touch {
  F support;  ///< In the last substep, like `grip`.
  F grip;

  Pair<F> normal;
  F normal_lever;
  F tangent_lever;
  F leeway;  ///< The speed at which it may close.
  F normal_mass;
  F tangent_mass;
};

template <class F>
struct Linkage {
  RigidPart<F> parts[kParts];
  Hinge<F> hinges[kParts];  ///< By the child. The first is unused.
  Touch<F> touches[kTouches];
  uint32_t present = 0;  ///< A bit for each part that some lane has.

  [[nodiscard]] BIOTOPE_HD bool has(int part) const { return (present >> part & 1) != 0; }

  /// The cosine and sine of a part's angle to its parent.
  [[nodiscard]] BIOTOPE_HD Pair<F> bend(int part) const {
    const Pair<F>& parent = parts[parent_of(part)].heading;
    return parts[part].heading.turned({parent.x, -parent.y});
  }
};

template <class F>
class Solver {
 public:
  BIOTOPE_HD Solver(const Physics& physics, const Course& course, Linkage<F>& linkage)
      : physics_(physics),
        course_(course),
        linkage_(linkage),
        h_(physics.dt / static_cast<float>(physics.substeps)) {}

  /// By semi-implicit Euler.
  BIOTOPE_HD void step() {
    BIOTOPE_KEEP_LOOP
    for (uint32_t substep = 0; substep < physics_.substeps; ++substep) {
      touching_ = 0;
      for_each_part(0, [&](int part) BIOTOPE_INLINED { fall(linkage_.parts[part]); });
      BIOTOPE_KEEP_LOOP
      for (int disc = 0; disc <= kParts; ++disc) {
        if (linkage_.has(disc % kParts)) find_touches(disc);
      }
      for_each_part(1, [&](int part) BIOTOPE_INLINED { prepare_hinge(part); });
      for_each_touch([](RigidPart<F>& part, Touch<F>& touch)
                         BIOTOPE_INLINED { apply(part, touch, touch.support, touch.grip); });
      BIOTOPE_KEEP_LOOP
      for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for_each_part(1, [&](int part) BIOTOPE_INLINED { solve_hinge(part); });
        for_each_touch([&](RigidPart<F>& part, Touch<F>& touch)
                           BIOTOPE_INLINED { solve_touch(part, touch); });
      }
      for_each_part(0, [&](int part) BIOTOPE_INLINED { move(linkage_.parts[part]); });
    }
  }

 private:
  static constexpr int kSweeps = 4;
  static constexpr float kMargin = 0.02F;      ///< Contacts this near are solved, even if parting.
  static constexpr float kSlop = 0.002F;       ///< Overlap that is left alone.
  static constexpr float kRecovery = 0.2F;     ///< The Baumgarte factor,
  static constexpr float kFastestPush = 0.3F;  ///< up to a speed that is too low to jump by.
  static constexpr float kUnbounded = 1e9F;

  template <class Visit>
  BIOTOPE_HD void for_each_part(int first, const Visit& visit) const {
    BIOTOPE_KEEP_LOOP
    for (int part = first; part < kParts; ++part) {
      if (linkage_.has(part)) visit(part);
    }
  }

  template <class Visit>
  BIOTOPE_HD void for_each_touch(const Visit& visit) const {
    BIOTOPE_KEEP_LOOP
    for (int touch = 0; touching_ >> touch != 0; ++touch) {
      if ((touching_ >> touch & 1) != 0)
        visit(linkage_.parts[part_touching(touch)], linkage_.touches[touch]);
    }
  }

  BIOTOPE_HD static F inverse(const F& value) { return 1.0F / max(value, F(1e-9F)); }

  BIOTOPE_HD void fall(RigidPart<F>& part) const {
    part.velocity.y =
        part.velocity.y - select(part.radius > 0.0F, F(physics_.gravity * h_), F(0.0F));
  }

  BIOTOPE_HD void move(RigidPart<F>& part) const {
    part.position = part.position + part.velocity * h_;
    const F angle = part.spin * h_;
    const Pair<F> heading =
        part.heading.turned({1.0F, mul_add(angle * angle, angle * (1.0F / 3), angle)});
    part.heading = heading * inverse(heading.length());
  }

  BIOTOPE_HD void find_touches(int disc) {
    const RigidPart<F>& part = linkage_.parts[disc % kParts];
    const Pair<F> arm = part.heading * (disc < kParts ? part.half_length : -part.half_length);
    const Pair<F> centre = part.position + arm;
    const F block = Course::nearest_start(centre.x);
    const F gap = course_.gap(block);
    const F end = block * Course::kLength;
    const Pair<F> behind{min(centre.x, end), course_.top(block - 1.0F)};
    const Pair<F> ahead{max(centre.x, end + gap), course_.top(block)};
    const auto is_over_ahead = centre.x > mul_add(gap, F(0.5F), end);
    const auto choose = [&](const Pair<F>& yes, const Pair<F>& no) BIOTOPE_INLINED {
      return Pair<F>{select(is_over_ahead, yes.x, no.x), select(is_over_ahead, yes.y, no.y)};
    };
    const Pair<F> under = choose(ahead, behind);
    const Pair<F> beside = choose(behind, ahead);
    prepare_touch(2 * disc, arm, under, part.radius > 0.0F);
    // The corner of a block that is flush with the first would be a bump that is not there.
    prepare_touch(2 * disc + 1, arm, beside,
                  part.radius > 0.0F && max(beside.y - under.y, gap) > 0.0F);
  }

  /// `top` is the point of a block's top that is nearest to the disc. The contact is speculative:
  /// it may close exactly within the substep, so nothing sinks in.
  BIOTOPE_HD void prepare_touch(int which, const Pair<F>& arm, const Pair<F>& top,
                                const MaskOf<F>& possible) {
    const RigidPart<F>& part = linkage_.parts[part_touching(which)];
    Touch<F>& touch = linkage_.touches[which];
    const Pair<F> centre = part.position + arm;
    // The trace of height gives a centre inside the block a way out.
    const Pair<F> out{centre.x - top.x, max(centre.y - top.y, F(1e-6F))};
    const F distance = out.length();
    const F closing = max(-part.velocity_at(arm).dot(out), F(0.0F)) * (2 * h_);
    const F gap = distance - part.radius;
    const auto near = possible && (gap - kMargin) * distance < closing;
    touch.support = select(near, touch.support, F(0.0F));
    touch.grip = within(touch.grip, touch.support * physics_.friction);
    if (!any(near)) return;

    touching_ |= 1U << which;
    touch.normal = out * (1.0F / distance);
    const F push = max(min(gap + kSlop, F(0.0F)) * (kRecovery / h_), F(-kFastestPush));
    touch.leeway = select(near, mul_add(max(gap, F(0.0F)), F(1 / h_), push), F(kUnbounded));
    touch.normal_lever = arm.cross(touch.normal);
    touch.tangent_lever = part.radius - arm.dot(touch.normal);
    const auto mass_at = [&](const F& lever) BIOTOPE_INLINED {
      return inverse(mul_add(lever * lever, part.per_inertia, part.per_mass));
    };
    touch.normal_mass = mass_at(touch.normal_lever);
    touch.tangent_mass = mass_at(touch.tangent_lever);
  }

  BIOTOPE_HD static void apply(RigidPart<F>& part, const Touch<F>& touch, const F& support,
                               const F& grip) {
    part.push(touch.normal.turned({support, -grip}),
              mul_add(support, touch.normal_lever, grip * touch.tangent_lever));
  }

  BIOTOPE_HD void solve_touch(RigidPart<F>& part, Touch<F>& touch) const {
    const F parting = mul_add(part.spin, touch.normal_lever, part.velocity.dot(touch.normal));
    const F support =
        max(mul_add(-(parting + touch.leeway), touch.normal_mass, touch.support), F(0.0F));
    part.push(touch.normal * (support - touch.support),
              (support - touch.support) * touch.normal_lever);
    touch.support = support;

    const F slip = mul_add(part.spin, touch.tangent_lever, part.velocity.cross(touch.normal));
    const F grip =
        within(mul_add(-slip, touch.tangent_mass, touch.grip), support * physics_.friction);
    const F change = grip - touch.grip;
    part.push({touch.normal.y * change, -(touch.normal.x * change)}, change * touch.tangent_lever);
    touch.grip = grip;
  }

  BIOTOPE_HD void prepare_hinge(int part) {
    const RigidPart<F>& parent = linkage_.parts[parent_of(part)];
    const RigidPart<F>& child = linkage_.parts[part];
    Hinge<F>& hinge = linkage_.hinges[part];
    const Pair<F> a = parent.heading * (parent.half_length * end_of_parent(part));
    const Pair<F> b = child.heading * -child.half_length;
    hinge.parent_arm = a;
    hinge.child_arm = b;
    hinge.drift = (child.position + b - (parent.position + a)) * (kRecovery / h_);
    const auto turning = [&](const F& of_parent, const F& of_child) BIOTOPE_INLINED {
      return mul_add(of_parent, parent.per_inertia, of_child * child.per_inertia);
    };
    const F both = parent.per_mass + child.per_mass;
    const F along_x = both + turning(a.y * a.y, b.y * b.y);
    const F along_y = both + turning(a.x * a.x, b.x * b.x);
    const F across = turning(a.x * a.y, b.x * b.y);
    const auto present = child.radius > 0.0F;
    const F scale =
        select(present, inverse(mul_add(along_x, along_y, -(across * across))), F(0.0F));
    hinge.xx = along_y * scale;
    hinge.xy = across * scale;
    hinge.yy = along_x * scale;
    hinge.motor_mass = select(present, inverse(parent.per_inertia + child.per_inertia), F(0.0F));
    drive(part, hinge.drive);
    pull(part, hinge.pull);
  }

  BIOTOPE_HD void drive(int part, const F& impulse) {
    linkage_.parts[part].twist(impulse);
    linkage_.parts[parent_of(part)].twist(-impulse);
  }

  BIOTOPE_HD void pull(int part, const Pair<F>& impulse) {
    const Hinge<F>& hinge = linkage_.hinges[part];
    linkage_.parts[part].push(impulse, hinge.child_arm.cross(impulse));
    linkage_.parts[parent_of(part)].push({-impulse.x, -impulse.y}, impulse.cross(hinge.parent_arm));
  }

  BIOTOPE_HD void solve_hinge(int part) {
    const RigidPart<F>& parent = linkage_.parts[parent_of(part)];
    const RigidPart<F>& child = linkage_.parts[part];
    Hinge<F>& hinge = linkage_.hinges[part];
    const F lag = hinge.wanted_spin - (child.spin - parent.spin);
    const F driven = within(mul_add(lag, hinge.motor_mass, hinge.drive), F(physics_.torque * h_));
    drive(part, driven - hinge.drive);
    hinge.drive = driven;

    const Pair<F> error =
        parent.velocity_at(hinge.parent_arm) - child.velocity_at(hinge.child_arm) - hinge.drift;
    const Pair<F> impulse{error.dot({hinge.xx, hinge.xy}), error.dot({hinge.xy, hinge.yy})};
    pull(part, impulse);
    hinge.pull = hinge.pull + impulse;
  }

  const Physics& physics_;
  const Course& course_;
  Linkage<F>& linkage_;
  float h_;                ///< The length of a substep.
  uint32_t touching_ = 0;  ///< A bit for each contact that some lane is near.
};

}  // namespace biotope::machines::jointed
