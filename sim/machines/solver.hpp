// The rigid-body dynamics of one machine.
//
// Axles are built into the coordinates: a machine has a place, a heading and one spin for each
// wheel, so no joint can stretch. That leaves contacts and motors, which are solved by sequential
// impulses, warm-started from the substep before (Catto, "Iterative dynamics with temporal
// coherence", 2005). Each node is a contact: a disc if it has a wheel, else a point of the chassis.
// A tenth lets the chassis rest on a cliff's edge.
//
// Loops over nodes are unrolled, so that on CUDA all of this stays in registers. Work is skipped
// when no lane needs it, and is written so that doing it anyway would change nothing.
#pragma once

#include "sim/machines/course.hpp"
#include "sim/machines/genome.hpp"

namespace biotope::machines {

inline constexpr int kLedge = kNodes;
inline constexpr int kContacts = kNodes + 1;

struct Physics {
  float dt = 0;  ///< Of a whole step.
  uint32_t substeps = 1;
  float gravity = 0;
  float friction = 0;
  float torque = 0;
  float top_speed = 0;
};

/// All that a machine carries from one step to the next. Angles and spins are anticlockwise.
template <class F>
struct RigidState {
  Pair<F> position;  ///< Of the centre of mass.
  Pair<F> heading;   ///< A cosine and a sine.
  Pair<F> velocity;
  F spin;
  F wheel_spin[kNodes];  ///< Against the world, not the chassis.

  // The impulses of the last substep.
  F support[kContacts];
  F grip[kContacts];
  F drive[kNodes];
};

template <class F>
class Solver {
 public:
  BIOTOPE_HD Solver(const Physics& physics, const Course& course, const Mass<F>& mass)
      : mass_(mass),
        per_mass_(1.0F / mass.total),
        per_inertia_(1.0F / mass.inertia),
        physics_(physics),
        course_(course),
        h_(physics.dt / static_cast<float>(physics.substeps)),
        per_h_(1 / h_) {}

  /// To be filled before a step, and read after it.
  BIOTOPE_HD RigidState<F>& motion() { return motion_; }

  /// Call for every node. A `command` of 1 asks for top speed, rolling to the right.
  BIOTOPE_HD void fit(int node, const F& radius, const F& command) {
    Wheel& wheel = wheels_[node];
    wheel.radius = radius;
    const F inertia = wheel_mass(radius) * radius * radius * 0.5F;
    wheel.per_inertia = select(radius > 0.0F, 1.0F / max(inertia, F(1e-9F)), F(0.0F));
    wheel.motor_mass = select(radius > 0.0F, 1.0F / (wheel.per_inertia + per_inertia_), F(0.0F));
    wheel.wanted_spin = command * -physics_.top_speed;
  }

  /// By leapfrog, with half a drift at each end, which makes free flight exact.
  BIOTOPE_HD void step() {
    drift(h_ / 2);
    for (uint32_t left = physics_.substeps; left > 0; --left) {
      kick();
      drift(left > 1 ? h_ : h_ / 2);
    }
  }

 private:
  static constexpr int kSweeps = 4;
  static constexpr float kMargin = 0.02F;  ///< Contacts this near are solved, even if parting.
  static constexpr float kSlop =
      0.001F;  ///< Slop: overlap that is left alone, so that resting contacts do not jitter.
  static constexpr float kRecovery =
      0.2F;  ///< The Baumgarte factor: the share of the rest that a substep undoes,
  static constexpr float kFastestPush = 0.1F;  ///< up to a speed that is too low to bounce.
  static constexpr float kUnbounded = 1e9F;

  /// Where there is no wheel, the first three are zero, which leaves a plain point of contact.
  struct Wheel {
    F radius;
    F per_inertia;
    F motor_mass;
    F wanted_spin;
  };

  /// The tangent is the normal turned clockwise. Masses here are effective masses.
  struct Contact {
    Pair<F> normal;
    F normal_lever;
    F tangent_lever;
    F leeway;  ///< The speed at which it may close.
    F normal_mass;
    F tangent_mass;
    F rolling_mass;  ///< The motor's effective mass while the wheel grips.
  };

  BIOTOPE_HD void drift(float time) {
    motion_.position = motion_.position + motion_.velocity * time;
    const F angle = motion_.spin * time;
    const F tangent = mul_add(angle * angle, angle * (1.0F / 3), angle);
    const Pair<F> heading = motion_.heading.turned({1.0F, tangent});
    motion_.heading = heading * (1.0F / heading.length());
  }

  BIOTOPE_HD void kick() {
    motion_.velocity.y = motion_.velocity.y - physics_.gravity * h_;
    touching_ = 0;
    BIOTOPE_UNROLL
    for (int node = 0; node < kNodes; ++node) find_contact(node);
    find_ledge();
    BIOTOPE_UNROLL
    for (int i = 0; i < kContacts; ++i) repeat_impulses(i);

    BIOTOPE_KEEP_LOOP
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      BIOTOPE_UNROLL
      for (int node = 0; node < kNodes; ++node) {
        if (touches(node)) {
          solve_support(node);
          solve_grip_and_motor(node);
        } else if (any(wheels_[node].radius > 0.0F)) {
          solve_motor(node, motor_error(node));
        }
      }
      if (touches(kLedge)) {
        solve_support(kLedge);
        solve_sliding(kLedge);
      }
    }
  }

  [[nodiscard]] BIOTOPE_HD bool touches(int i) const { return (touching_ >> i & 1) != 0; }

  BIOTOPE_HD void find_contact(int node) {
    const Wheel& wheel = wheels_[node];
    const Pair<F> arm = mass_.arm(node).turned(motion_.heading);
    const Clearance<F> clear = course_.clearance(motion_.position + arm, wheel.radius);
    if (!prepare(node, arm, clear.normal, clear.distance - wheel.radius)) return;

    Contact& contact = contacts_[node];
    contact.tangent_mass = 1.0F / mul_add(wheel.radius * wheel.per_inertia, wheel.radius,
                                          yield(contact.tangent_lever));
    const F shared = coupling(node);
    contact.rolling_mass = wheel.motor_mass / mul_add(-shared * shared * wheel.motor_mass,
                                                      contact.tangent_mass, F(1.0F));
  }

  /// The nearer cliff's edge against the face of the chassis that is nearest to it.
  BIOTOPE_HD void find_ledge() {
    const Pair<F> ledge = course_.ledge_near(motion_.position.x);
    const Pair<F> arm = ledge - motion_.position;
    const Pair<F> local = arm.turned({motion_.heading.x, -motion_.heading.y}) + mass_.centre;
    const F past_end = magnitude(local.x) - kHalfLength;
    const F past_side = magnitude(local.y) - kHalfHeight;
    const auto on_end = past_end > past_side;
    const F inward = select(select(on_end, local.x, local.y) < 0.0F, F(1.0F), F(-1.0F));
    const Pair<F> normal =
        Pair<F>{select(on_end, inward, F(0.0F)), select(on_end, F(0.0F), inward)}.turned(
            motion_.heading);
    // An edge can only push up and out. Otherwise a chassis sliding over it would catch on it.
    const auto faces =
        min(past_end, past_side) < 0.0F && normal.y > 0.1F && normal.x * ledge.x > -0.1F;
    // On a hilltop it may be inside already, between two nodes. Pushing it out would add energy.
    const F gap = max(max(past_end, past_side), F(0.0F));
    if (prepare(kLedge, arm, normal, select(faces, gap, F(kUnbounded)))) {
      contacts_[kLedge].tangent_mass = 1.0F / yield(contacts_[kLedge].tangent_lever);
    }
  }

  /// A speculative contact, which may close within the substep, is allowed to close exactly, so
  /// nothing sinks in.
  BIOTOPE_HD bool prepare(int i, const Pair<F>& arm, const Pair<F>& normal, const F& gap) {
    Contact& contact = contacts_[i];
    contact.normal = normal;
    contact.normal_lever = arm.cross(normal);
    const auto near = mul_add(min(parting_speed(i), F(0.0F)), F(2 * h_), gap) < kMargin;
    // Warm-starting with the impulse of a landing would make it jump.
    const F bearable = mass_.total * (2 * physics_.gravity * h_);
    motion_.support[i] = select(near, min(motion_.support[i], bearable), F(0.0F));
    motion_.grip[i] = within(motion_.grip[i], motion_.support[i] * physics_.friction);
    if (!any(near)) return false;

    touching_ |= 1U << i;
    const F push = max(min(gap + kSlop, F(0.0F)) * (kRecovery * per_h_), F(-kFastestPush));
    contact.leeway = select(near, mul_add(max(gap, F(0.0F)), F(per_h_), push), F(kUnbounded));
    contact.tangent_lever = -arm.dot(normal);
    contact.normal_mass = 1.0F / yield(contact.normal_lever);
    return true;
  }

  BIOTOPE_HD void repeat_impulses(int i) {
    if (touches(i)) {
      apply_support(i, motion_.support[i]);
      apply_grip(i, motion_.grip[i]);
    }
    if (i != kLedge) apply_drive(i, motion_.drive[i]);
  }

  BIOTOPE_HD void solve_support(int i) {
    const F error = parting_speed(i) + contacts_[i].leeway;
    const F support = max(mul_add(-error, contacts_[i].normal_mass, motion_.support[i]), F(0.0F));
    apply_support(i, support - motion_.support[i]);
    motion_.support[i] = support;
  }

  /// Returns the change in grip.
  BIOTOPE_HD F solve_grip(int i, const F& slip) {
    const F grip = within(mul_add(-slip, contacts_[i].tangent_mass, motion_.grip[i]),
                          motion_.support[i] * physics_.friction);
    const F change = grip - motion_.grip[i];
    apply_grip(i, change);
    motion_.grip[i] = grip;
    return change;
  }

  BIOTOPE_HD void solve_sliding(int i) { solve_grip(i, sliding_speed(i)); }

  BIOTOPE_HD void solve_motor(int node, const F& error) {
    const F drive = motor_impulse(node, error, wheels_[node].motor_mass);
    apply_drive(node, drive - motion_.drive[node]);
    motion_.drive[node] = drive;
  }

  /// A wheel is light, so its motor and its grip would take many sweeps to agree one at a time. Two
  /// bounded unknowns have an exact answer: bound the first of the free solution, solve the second
  /// for that, and then the first again.
  BIOTOPE_HD void solve_grip_and_motor(int node) {
    const Contact& contact = contacts_[node];
    const F shared = coupling(node);
    const F slip = mul_add(motion_.wheel_spin[node], wheels_[node].radius, sliding_speed(node));
    const F error = motor_error(node);
    const F error_if_gripping = mul_add(-shared, slip * contact.tangent_mass, error);
    const F guess = motor_impulse(node, error_if_gripping, contact.rolling_mass);
    const F gripped = solve_grip(node, mul_add(shared, guess - motion_.drive[node], slip));
    solve_motor(node, mul_add(shared, gripped, error));
  }

  /// The speed that a unit impulse gives the chassis, along its line of action.
  [[nodiscard]] BIOTOPE_HD F yield(const F& lever) const {
    return mul_add(lever * lever, per_inertia_, per_mass_);
  }

  /// The slip that a unit impulse of the motor causes, and the other way round.
  [[nodiscard]] BIOTOPE_HD F coupling(int node) const {
    return mul_add(wheels_[node].radius, wheels_[node].per_inertia,
                   -(contacts_[node].tangent_lever * per_inertia_));
  }

  [[nodiscard]] BIOTOPE_HD F parting_speed(int i) const {
    return mul_add(motion_.spin, contacts_[i].normal_lever,
                   motion_.velocity.dot(contacts_[i].normal));
  }

  [[nodiscard]] BIOTOPE_HD F sliding_speed(int i) const {
    return mul_add(motion_.spin, contacts_[i].tangent_lever,
                   motion_.velocity.cross(contacts_[i].normal));
  }

  [[nodiscard]] BIOTOPE_HD F motor_error(int node) const {
    return motion_.wheel_spin[node] - wheels_[node].wanted_spin - motion_.spin;
  }

  [[nodiscard]] BIOTOPE_HD F motor_impulse(int node, const F& error, const F& mass) const {
    return within(mul_add(-error, mass, motion_.drive[node]), F(physics_.torque * h_));
  }

  BIOTOPE_HD void push(const Pair<F>& along, const F& lever, const F& impulse) {
    const F speed = impulse * per_mass_;
    motion_.velocity = {mul_add(along.x, speed, motion_.velocity.x),
                        mul_add(along.y, speed, motion_.velocity.y)};
    motion_.spin = mul_add(lever, impulse * per_inertia_, motion_.spin);
  }

  BIOTOPE_HD void apply_support(int i, const F& impulse) {
    push(contacts_[i].normal, contacts_[i].normal_lever, impulse);
  }

  BIOTOPE_HD void apply_grip(int i, const F& impulse) {
    push({contacts_[i].normal.y, -contacts_[i].normal.x}, contacts_[i].tangent_lever, impulse);
    if (i != kLedge) spin_wheel(i, impulse * wheels_[i].radius);
  }

  BIOTOPE_HD void apply_drive(int node, const F& impulse) {
    spin_wheel(node, impulse);
    motion_.spin = mul_add(-impulse, per_inertia_, motion_.spin);
  }

  BIOTOPE_HD void spin_wheel(int node, const F& impulse) {
    motion_.wheel_spin[node] =
        mul_add(impulse, wheels_[node].per_inertia, motion_.wheel_spin[node]);
  }

  Mass<F> mass_;
  F per_mass_;
  F per_inertia_;
  RigidState<F> motion_;
  Wheel wheels_[kNodes];
  Contact contacts_[kContacts] = {};
  const Physics& physics_;
  const Course& course_;
  float h_;  ///< The length of a substep.
  float per_h_;
  uint32_t touching_ = 0;  ///< A bit for each contact that some lane is near.
};

}  // namespace biotope::machines
