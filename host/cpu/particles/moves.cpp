#include "host/cpu/particles/moves.hpp"

#include <utility>

namespace biotope::particles {
namespace {

constexpr int kPhases = static_cast<int>(Phase::kRk4EndAndOpen) + 1;

/// With the phase a constant, the loop has no branch and vectorises.
template <int kDimensions, Phase kPhase>
bool move_as(Isa isa, const IntegratorStage& shared, Index begin, Index end, Planes<float> force) {
  uint32_t displacements = 0;
  run_as(isa, [&] {
    const IntegratorStage stage = shared;  // Copies, which no store can alias.
    const Planes<float> forces = force;
    const size_t first = begin;
    const size_t last = end;
    const float most = stage.halt_check.status->max_displacement2();
    uint32_t count = 0;
    BIOTOPE_INDEPENDENT
    for (size_t i = first; i < last; ++i) {
      const size_t k = i - first;
      const float fresh[3] = {forces[0][k], forces[1][k], kDimensions == 3 ? forces[2][k] : 0};
      count += stage.move<kDimensions>(kPhase, static_cast<Index>(i), fresh).displacement2 > most
                   ? 1
                   : 0;
    }
    displacements = count;
  });
  return displacements > 0;
}

template <int kDimensions, int... kPhase>
auto mover(Phase phase, std::integer_sequence<int, kPhase...> /*all*/) {
  return std::array{move_as<kDimensions, static_cast<Phase>(kPhase)>...}[static_cast<int>(phase)];
}

}  // namespace

void move_range(Isa isa, const IntegratorStage& stage, Index begin, Index end,
                Planes<float> force) {
  const State& state = stage.state;
  const bool adds_terms = state.term_force.data != nullptr && !is_opening(stage.phase);
  for (int axis = 0; adds_terms && axis < state.box.dimensions; ++axis) {
    std::transform(state.term_force[axis] + begin, state.term_force[axis] + end, force[axis],
                   force[axis], std::plus{});
  }
  with_dimensions(stage.state.box, [&]<int kDimensions>() {
    const auto move = mover<kDimensions>(stage.phase, std::make_integer_sequence<int, kPhases>{});
    if (move(isa, stage, begin, end, force)) stage.halt_check.halt_next_pass();
  });
}

void move_all(CpuBackend& backend, const IntegratorStage& stage, Planes<float> force) {
  if (stage.halt_check.halted()) return;
  backend.for_ranges("move", stage.state.count, 4096, [&](Index begin, Index end) {
    move_range(backend.isa(), stage, begin, end, {force.data + begin, force.stride});
  });
}

}  // namespace biotope::particles
