#pragma once

#include <span>
#include <string>

#include "host/app/sweep/job.hpp"
#include "host/app/sweep/plan.hpp"

namespace biotope::sweep {

/// Whether `report` is what `run --json` prints at the end of this run of the plan.
bool is_final_report(const std::string& report, const Plan& plan, size_t run);

/// results.csv. It holds no timing, so it does not depend on how the runs were shared out.
std::string format_results(const Plan& plan, const std::string& backend,
                           std::span<const Outcome> outcomes);

}  // namespace biotope::sweep
