#pragma once

#include "sim/core/paint.hpp"
#include "sim/ecosystem/jar_world.hpp"
#include "sim/ecosystem/kind.hpp"
#include "sim/ecosystem/step.hpp"

namespace biotope::ecosystem {

template <class Backend>
class Ecosystem final : public JarWorld {
 public:
  Ecosystem(Backend& backend, const Snapshot& start)
      : JarWorld(backend, start), backend_(backend), totals_(backend) {}

  void draw(Canvas& canvas) override {
    const Grid& grid = jar().grid;
    paint(backend_, canvas, HexField{grid.width, grid.height, &cells()}, picture(canvas));
  }

 private:
  void queue_step() override { step_cells(backend_, jar()); }

  void queue_settling() override { settle_cells(backend_, jar()); }

  Census take_census() override {
    return totals_(backend_, jar().grid.cells(),
                   CountCell{jar().fertilizer, jar().species, jar().mass});
  }

  SumsBySpecies sum_trait(const uint32_t* trait) override {
    return totals_(backend_, jar().grid.cells(), SumTrait{jar().species, trait});
  }

  Backend& backend_;
  Totals totals_;
};

template <class Backend>
std::unique_ptr<World> Kind::build(Backend& backend, const Snapshot& start) {
  return std::make_unique<Ecosystem<Backend>>(backend, start);
}

}  // namespace biotope::ecosystem
