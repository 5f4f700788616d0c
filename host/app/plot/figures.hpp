// From a folder of results to a figure.
#pragma once

#include <string>
#include <vector>

#include "host/app/plot/figure.hpp"
#include "host/io/sweep_files.hpp"
#include "sim/view/display.hpp"

namespace biotope::plot {

/// The charts that a run's world describes. Its checkpoint is opened to ask.
std::vector<Chart> charts_of_run(const Path& folder);

/// A panel for each chart of metrics, and for each histogram whose mean and spread are logged.
Figure figure_of_run(const Path& folder, const std::vector<Chart>& charts);

/// A panel for each species of a run that recorded its phylogeny.
Figure muller_figure(const Path& folder);

/// The folders of a sweep's finished runs.
std::vector<Path> finished_runs(const Path& folder);

/// For each metric, its course in every combination, and where it ends against the first key.
Figure figure_of_sweep(const Path& folder, const SweepManifest& manifest,
                       const std::vector<std::string>& metrics);

}  // namespace biotope::plot
