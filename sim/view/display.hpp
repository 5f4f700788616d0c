// What a world tells the viewer besides its picture, and what the viewer may ask of it. It is all
// plain data, so a world gets its panels and tools without any code in render/.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "sim/view/colour.hpp"
#include "sim/view/shapes.hpp"

namespace biotope {

/// A row, by what stays the same when rows move: its "id", or its index if there is no such column.
struct Subject {
  std::string table;
  uint64_t id = 0;
};

struct Brush {
  std::string name;  ///< "rabbit", "food".
  std::string help{};
  Colour colour = rgb(0xFFFFFF);
};

/// A plot of the world's own. Every metric has a plain one already.
struct Chart {
  enum class Kind : uint8_t {
    kLines,       ///< The metrics in `names`, over time.
    kStacked,     ///< The same, piled on each other.
    kPhase,       ///< The second metric against the first.
    kHistograms,  ///< One for each of the columns in `names`, over the rows of `table`.
    kScatter,     ///< Any two of those columns against each other, as the user chooses.
  };

  Kind kind = Kind::kLines;
  std::string title;
  std::vector<std::string> names;
  std::vector<Colour> colours{};  ///< One for each name, or none for the usual palette.
  std::string table{};
};

struct Display {
  enum class Space : uint8_t {
    kFlat,      ///< 2D, seen from above. Later batches cover earlier ones.
    kVolume,    ///< 3D, against a dark background.
    kOutdoors,  ///< 3D, with sun, shadows, sky and haze.
  };

  Space space = Space::kFlat;
  Vec3 low{};  ///< The corners of what "frame all" shows.
  Vec3 high{1, 1, 0};

  /// The values of `look.colour` that the world's rules see to themselves, its default first. Any
  /// column of its tables can be chosen besides, with no work for the world.
  std::vector<std::string> colourings{};

  std::vector<Brush> brushes{};
  bool can_erase = false;    ///< Whether it heeds kErase and kRemove.
  bool can_move = false;     ///< Whether it heeds kMove.
  bool can_bond = false;     ///< Whether it heeds kBond and `Edit::whole`.
  float stirring_speed = 0;  ///< One that suits kStir, kPull and kPush; 0 if it heeds none.
  std::vector<Chart> charts{};
};

/// A command from the editor, carried out between steps. The world must be left fit to step,
/// measure and save. If nothing can be done (a subject that has died, a point outside the walls),
/// do nothing; if the user should know why (no room), call `notify` or throw an InputError first.
struct Edit {
  enum class Kind : uint8_t {
    kBrush,   ///< One stroke of `Display::brushes[brush]` within `radius` of `at`.
    kErase,   ///< Takes away what is within `radius` of `at`.
    kMove,    ///< Puts `subject` at `at`, at rest.
    kRemove,  ///< Takes `subject` away.
    kBond,    ///< Joins `subject` to `other`, or cuts the bond that they have.
    kStir,    ///< Sets what is within `radius` of `at` moving at up to `speed`, round `axis`.
    kPull,    ///< Likewise, toward `at`.
    kPush,    ///< Likewise, away from it.
  };

  Kind kind = Kind::kBrush;
  Vec3 at{};  ///< Outdoors, on the ground.
  float radius = 0;
  uint32_t brush = 0;
  uint32_t amount = 1;  ///< How many things a stroke adds, at most.
  Subject subject{};

  /// Differs from stroke to stroke. Thing k of a stroke draws its random numbers from
  /// `Random(seed, step, serial << 20 | k, kBrushStream)`.
  uint64_t serial = 0;

  uint64_t other = 0;  ///< An id in the subject's table.
  bool whole = false;  ///< Whether kMove and kRemove take the subject's whole molecule.
  float speed = 0;
  Vec3 axis{0, 0, 1};

  [[nodiscard]] bool is_force() const { return kind >= Kind::kStir; }
};

/// A network as it is now, layer by layer from the inputs.
struct NetworkLayer {
  std::vector<float> values;
  std::vector<float> weights{};      ///< [unit * units in the layer before + source].
  std::vector<std::string> names{};  ///< Of the units, where they mean something.
};

/// What the inspector shows after a row's columns, which it reads by itself.
struct Inspection {
  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<NetworkLayer> network;
  std::vector<Ball> marks{};  ///< What belongs with the row, to be ringed.
};

}  // namespace biotope
