// The built-in scenes, as small as they will run, for seeds and for damage.
#pragma once

#include <string_view>
#include <vector>

#include "sim/engine/snapshot.hpp"
#include "sim/view/display.hpp"

namespace biotope::fuzz {

struct Specimen {
  std::string name;
  Scene scene;     ///< Not resolved, so that defaults still follow other keys.
  Snapshot state;  ///< After a few steps, with a phylogeny where there can be one.
  std::vector<Brush> brushes;
  std::string table;  ///< The main one.
};

const std::vector<Specimen>& specimens();
const Specimen& specimen(std::string_view name);

}  // namespace biotope::fuzz
