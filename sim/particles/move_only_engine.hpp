// The pair engine of a scene whose forces are all terms: point charges under a tree code. It keeps
// no lists, so particles may crowd as closely as they like.
#pragma once

#include "sim/particles/pair_engine.hpp"

namespace biotope::particles {

template <class Backend>
class MoveOnlyEngine final : public PairEngine {
 public:
  explicit MoveOnlyEngine(Backend& backend) : backend_(backend) {}

  void open(const IntegratorStage& stage) override { evaluate(stage); }

  void evaluate(const IntegratorStage& stage) override {
    with_dimensions(stage.state.box, [&]<int kDimensions>() {
      backend_.for_each("move", stage.state.count, MoveBy<kDimensions>{stage, nullptr});
    });
  }

  ForceTotals measure(const IntegratorStage& /*next*/) override { return {}; }

 private:
  Backend& backend_;
};

}  // namespace biotope::particles
