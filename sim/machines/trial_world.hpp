// What both kinds of machine share: generations of trials, each of which runs alone until a
// time-out.
#pragma once

#include <algorithm>
#include <string>

#include "biotope/error.hpp"
#include "sim/agents/controllable.hpp"
#include "sim/agents/descent.hpp"

namespace biotope::machines {

template <class Backend>
class TrialWorld : public ControllableWorld<Backend>, public Descent {
 public:
  using ControllableWorld<Backend>::ControllableWorld;

  [[nodiscard]] uint64_t steps_to_turnover() const final {
    return trial_steps() - this->step() % trial_steps();
  }
  std::vector<uint8_t> occupants() final {
    return std::vector<uint8_t>(this->table_of(0).capacity(), 1);
  }
  [[nodiscard]] std::vector<std::string> species_names() const final { return {"machines"}; }

 protected:
  [[nodiscard]] virtual uint32_t trial_steps() const = 0;
  virtual void run_trials(uint32_t steps) = 0;

  /// One step, with the commands that `sense` left, and those from outside over them.
  virtual void run_driven_step() = 0;
  virtual bool is_broken() = 0;
  virtual void next_generation() = 0;

  /// Whether a generation has ended since this was last observed.
  [[nodiscard]] bool has_timed_out(const Control& control) const {
    return control.observed_step / trial_steps() < this->step() / trial_steps();
  }

 private:
  void take_steps(uint64_t steps) final {
    const bool driven = this->is_driven();
    for (uint64_t now = this->step(), last = now + steps; now < last;) {
      const uint64_t time_out = (now / trial_steps() + 1) * trial_steps();
      const uint64_t until = driven ? now + 1 : std::min(time_out, last);
      if (driven) {
        if (now != this->step() || !this->has_sensed()) this->sense();
        run_driven_step();
      } else {
        run_trials(static_cast<uint32_t>(until - now));
      }
      now = until;
      // Before breeding, which would hide it. A driven step is spared the wait for the answer.
      if ((!driven || now == time_out) && is_broken()) {
        throw RunError("a machine's motion is no longer finite by step " + std::to_string(now) +
                       "; try more substeps or less torque");
      }
      if (now == time_out) next_generation();
    }
  }
};

}  // namespace biotope::machines
