// What the viewer is told that needs no back end: where windows lie, the charts and the inspector.
#pragma once

#include "sim/core/display.hpp"
#include "sim/machines/picture.hpp"
#include "sim/machines/settings.hpp"

namespace biotope::machines {

/// Either set of windows may be empty.
struct Page {
  Windows platform;
  Windows close_ups;

  explicit Page(const Settings& settings);
  [[nodiscard]] Display display() const;
};

/// Of a table of trials that has one row.
Inspection inspect_trial(TableData trial, const Course& course, bool blind);

}  // namespace biotope::machines
