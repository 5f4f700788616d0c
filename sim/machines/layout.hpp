// What the viewer is told that needs no back end: where windows lie, the charts and the inspector.
#pragma once

#include "sim/machines/settings.hpp"
#include "sim/machines/shapes.hpp"
#include "sim/view/display.hpp"

namespace biotope::machines {

/// Either set of windows may be empty.
struct Layout {
  Windows platform;
  Windows close_ups;

  explicit Layout(const Settings& settings);
  [[nodiscard]] Display display() const;
};

/// Of a table of trials that has one row.
Inspection inspect_trial(TableData trial, const Course& course, bool blind);

}  // namespace biotope::machines
