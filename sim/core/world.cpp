#include "sim/core/world.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"

namespace biotope {

double Metric::number() const {
  return std::visit([](auto held) { return static_cast<double>(held); }, value);
}

double number_of(const Metrics& metrics, const std::string& name) {
  for (const Metric& metric : metrics) {
    if (metric.name == name) return metric.number();
  }
  throw InputError(fmt::format("there is no metric '{}'", name));
}

void World::advance(uint64_t steps) {
  if (static_cast<double>(clock_.step) + static_cast<double>(steps) > kLastStep) {
    throw InputError(fmt::format("a run cannot go beyond step {:.0f}", kLastStep));
  }
  if (steps == 0) return;
  take_steps(steps);
  device_.wait();
  clock_.step += steps;
}

Snapshot World::snapshot() { return {scene_, clock_, save()}; }

void World::retune(Scene scene) {
  const auto dt_of = [](const Scene& one) { return Clock{.step = 1}.time(one); };
  const Clock old_clock = clock_;
  if (dt_of(scene) != dt_of(scene_)) clock_ = {step(), step(), time()};
  std::swap(scene_, scene);
  device_.forget_replays();
  try {
    reread_scene();
  } catch (const InputError&) {
    // A refused change must not cost the running world.
    scene_ = std::move(scene);
    clock_ = old_clock;
    reread_scene();
    throw;
  }
}

}  // namespace biotope
