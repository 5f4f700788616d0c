// Velocity Verlet and classical RK4, cut at each evaluation of the forces, so that a back end can
// fuse the move that follows an evaluation into it.
//
// With a1..a4 the accelerations at x, x + h/2 v, x + h/2 v + h^2/4 a1 and x + h v + h^2/2 a2, RK4
// is
//
//   x' = x + h v + h^2/6 (a1 + a2 + a3)        v' = v + h/6 (a1 + 2 a2 + 2 a3 + a4)
//
// A step's last pass is at x'. It gives the next step its a1, and may open that step too.
#pragma once

#include "sim/particles/halting.hpp"
#include "sim/particles/state.hpp"

namespace biotope::particles {

enum class Integrator : uint8_t { kRk4, kVerlet };

enum class Phase : uint8_t {
  kVerletOpen,  ///< Needs no new forces.
  kVerletEnd,
  kVerletEndAndOpen,
  kRk4Open,  ///< Needs no new forces.
  kRk4Second,
  kRk4Third,
  kRk4Fourth,
  kStoreForce,  ///< The end of an RK4 step.
  kRk4EndAndOpen,
};

constexpr uint32_t passes_per_step(Integrator integrator) {
  return integrator == Integrator::kRk4 ? 4 : 1;
}

constexpr Phase opening_phase(Integrator integrator) {
  return integrator == Integrator::kRk4 ? Phase::kRk4Open : Phase::kVerletOpen;
}

constexpr bool is_opening(Phase phase) {
  return phase == Phase::kRk4Open || phase == Phase::kVerletOpen;
}

constexpr Phase phase_of_pass(Integrator integrator, uint32_t pass, bool opens_next) {
  if (integrator == Integrator::kVerlet) {
    return opens_next ? Phase::kVerletEndAndOpen : Phase::kVerletEnd;
  }
  constexpr Phase kInner[] = {Phase::kRk4Second, Phase::kRk4Third, Phase::kRk4Fourth};
  if (pass < 3) return kInner[pass];
  return opens_next ? Phase::kRk4EndAndOpen : Phase::kStoreForce;
}

struct Moved {
  float probe[3];
  float displacement2;  ///< The squared distance from its reference position.
};

struct IntegratorStage {
  State state;
  HaltCheck halt_check;
  Phase phase;
  uint32_t
      parity;  ///< Alternates from one force pass to the next; an opening has that of the next.
  float dt;
  float acceleration;  ///< Of a unit of mass under a unit of force: 1 in reduced units.

  /// `as` is `phase`, passed apart so that a caller can make it a constant.
  template <int kDimensions>
  [[nodiscard]] BIOTOPE_HD Moved move(Phase as, Index i, const float (&force)[3]) const {
    const float per_mass = acceleration / state.mass[i];
    // All loads come first. Behind a store that might alias it, each would wait for the last.
    Before before[kDimensions];
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) before[axis] = load(axis, as, i);
    Moved moved{};
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      moved.probe[axis] = move_along(axis, as, i, before[axis], force[axis], per_mass);
      const float displaced = moved.probe[axis] - before[axis].reference;
      moved.displacement2 = displaced * displaced + moved.displacement2;
    }
    return moved;
  }

 private:
  /// One axis of a particle before its move. A force that the phase does not use is 0.
  struct Before {
    float x;
    float v;
    float first;
    float second;
    float reference;
  };

  [[nodiscard]] BIOTOPE_HD Before load(int axis, Phase as, Index i) const {
    const bool third = as == Phase::kRk4Third;
    const bool uses_first = third || as == Phase::kRk4Second || as == Phase::kVerletOpen;
    return {state.position[axis][i], state.velocity[axis][i], uses_first ? state.force[axis][i] : 0,
            third ? state.second[axis][i] : 0, state.reference[axis][i]};
  }

  /// Returns the new probe.
  [[nodiscard]] BIOTOPE_HD float move_along(int axis, Phase as, Index i, const Before& before,
                                            float fresh, float per_mass) const {
    const auto [x, v, first, second, reference] = before;
    const float kick = dt * per_mass;
    switch (as) {
      case Phase::kVerletOpen: return drift(axis, i, x, kick / 2 * first + v);
      case Phase::kVerletEnd:
        state.force[axis][i] = fresh;
        state.velocity[axis][i] = kick / 2 * fresh + v;
        return x;
      case Phase::kVerletEndAndOpen:
        return drift(axis, i, x, kick / 2 * fresh + (kick / 2 * fresh + v));
      case Phase::kRk4EndAndOpen: state.force[axis][i] = fresh; [[fallthrough]];
      case Phase::kRk4Open: return state.probe[axis][i] = dt / 2 * v + x;
      case Phase::kRk4Second:
        state.second[axis][i] = fresh;
        return state.probe[axis][i] = dt / 2 * (kick / 2 * first + v) + x;
      case Phase::kRk4Third: {
        const float sixth = kick * (1.0F / 6);
        state.position[axis][i] = dt * (sixth * (first + second + fresh) + v) + x;
        state.velocity[axis][i] = sixth * (2.0F * (second + fresh) + first) + v;
        return state.probe[axis][i] = dt * (kick / 2 * second + v) + x;
      }
      case Phase::kRk4Fourth:
        return state.probe[axis][i] = bounce(axis, i, x, kick * (1.0F / 6) * fresh + v);
      case Phase::kStoreForce: state.force[axis][i] = fresh; return x;
    }
    return x;
  }

  BIOTOPE_HD float drift(int axis, Index i, float x, float speed) const {
    return bounce(axis, i, dt * speed + x, speed);
  }

  /// Stores `to` and `speed`, mirrored in any wall that was passed. It has no branch, so that loops
  /// vectorise. A particle that crosses the whole box in one step stops at the far wall.
  BIOTOPE_HD float bounce(int axis, Index i, float to, float speed) const {
    const float beyond = state.box.boundary[axis] == Boundary::kWalls ? 0 : INFINITY;
    const float low = -beyond;
    const float high = state.box.length[axis] + beyond;
    const float wall = clamped(to, low, high);
    state.velocity[axis][i] = wall == to ? speed : -speed;
    return state.position[axis][i] = clamped(wall + (wall - to), low, high);
  }
};

/// The move of an engine that keeps its pair forces in a buffer.
template <int kDimensions>
struct MoveBy {
  IntegratorStage stage;
  const Vec3* forces;  ///< Null for none.

  BIOTOPE_HD void operator()(Index i) const {
    const Vec3 of_pairs = forces != nullptr ? forces[i] : Vec3(0);
    float force[3] = {of_pairs.x, of_pairs.y, of_pairs.z};
    add_term_force<kDimensions>(stage.state, i, force);
    stage.halt_check.halt_if_too_far(stage.move<kDimensions>(stage.phase, i, force).displacement2);
  }
};

/// Starts a rebuild: brings the probe into the box, and makes it the reference position.
struct SetReference {
  State state;

  BIOTOPE_HD void operator()(Index i) const {
    for (int axis = 0; axis < state.box.dimensions; ++axis) {
      const float probe = state.probe[axis][i];
      const float inside = state.box.wrap(axis, probe);
      state.reference[axis][i] = inside;
      if (inside == probe) continue;
      state.position[axis][i] = inside + (state.position[axis][i] - probe);
      state.probe[axis][i] = inside;
      state.image[axis][i] = state.box.image_once_wrapped(axis, probe, state.image[axis][i]);
    }
  }
};

}  // namespace biotope::particles
