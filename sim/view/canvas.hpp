// One frame's worth of memory, into which a world paints (see paint.hpp) and from which render/
// draws. On CUDA it is a mapped OpenGL buffer, so nothing that is painted crosses to the host.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/view/look.hpp"
#include "sim/view/table_queries.hpp"

namespace biotope {

enum class Material : uint8_t {
  kSolid,
  kGlowing,      ///< Gives light of its own. In 2D, discs that overlap add up.
  kWater,        ///< Of flat boxes: rippled, with ripples as wide as `half_size.z`.
  kTranslucent,  ///< By its colour's opacity. It casts no shadow and cannot be picked.
  kOutline,      ///< Of boxes, only the edges; otherwise like kTranslucent.
  kCells,  ///< Outlines, of which thousands hide nothing: they do not add up, and small ones fade.
  kLight,  ///< Of balls: spots of light that add up, and hide nothing.
};

inline bool can_be_picked(Material material) {
  return material < Material::kTranslucent || material == Material::kLight;
}

/// One draw call. If `rows` has a table, instance i stands for row i: it can then be clicked,
/// inspected and followed, and is coloured by any column that the user chooses.
struct Batch {
  Rows rows;
  Material material = Material::kSolid;
  bool keeps_colour = false;  ///< For a part, such as a tail, whose colour never changes.
};

/// `columns` by `rows` samples, the first at `low` and the last at `high`. Both are at least 2.
struct HeightField {
  Index columns = 0;
  Index rows = 0;
  Vec2 low{};
  Vec2 high{};
};

/// Hexagons, laid out as `Hexagon` says. A cell is row `row * columns + column` of `table`, if any.
struct HexField {
  Index columns = 0;
  Index rows = 0;
  const Table* table = nullptr;
};

/// The part of a field that is painted. Each sample is the mean of `block` by `block` cells.
struct Patch {
  glm::uvec2 field{};  ///< In cells, as is `first`.
  glm::uvec2 first{};
  glm::uvec2 samples{};
  Index block = 1;
};

/// Something painted, and where it lies in the canvas's memory.
struct Layer {
  Shape shape = Shape::kBall;
  Material material = Material::kSolid;
  size_t offset = 0;  ///< Of a DrawCommand and its instances, or of a field's samples.
  Index capacity = 0;
  std::string table{};
  Patch patch{};
  Vec2 low{};  ///< The corners of a height field.
  Vec2 high{};
};

/// Either named colours, or a ramp from `low` to `high`.
struct Legend {
  struct Swatch {
    std::string name;
    Colour colour;
  };

  std::string title;
  std::vector<Swatch> swatches{};
  std::optional<Ramp> ramp{};
  float low = 0;
  float high = 1;
};

/// All that the host knows of a frame.
struct Drawing {
  std::vector<Layer> layers;
  Legend legend;
  size_t bytes = 0;  ///< If the canvas had fewer, it must be painted again on a larger one.
};

/// What the camera sees of a flat world, so that a huge field is painted no finer than it shows.
struct VisibleRegion {
  Vec2 low{-HUGE_VALF};
  Vec2 high{HUGE_VALF};
  uint32_t pixels = 1 << 20;
};

/// Colours a row by a column, or leaves it as it is.
struct Tint {
  enum class Kind : uint8_t { kNone, kRamp, kPalette, kIds };

  Kind kind = Kind::kNone;
  Ramp ramp = Ramp::kViridis;
  ColumnReader reading{};
  float low = 0;
  float span = 1;

  BIOTOPE_HD Colour operator()(Index row, Colour own) const {
    if (kind == Kind::kNone) return own;
    Colour colour = kind == Kind::kRamp      ? along(ramp, (reading(row) - low) / span)
                    : kind == Kind::kPalette ? palette(reading.as<uint32_t>(row))
                                             : colour_of_id(reading.as<uint64_t>(row));
    colour.opacity = own.opacity;
    return colour;
  }
};

class Canvas {
 public:
  /// `colouring` is one of the world's own. `column`, unless it is empty, is painted over that.
  struct Colours {
    std::string colouring;
    std::string column;
  };

  Canvas(Device& device, TableQueries& queries, std::span<std::byte> memory, const Look& look,
         Colours colours, const VisibleRegion& visible_region);

  /// For `hash` and `hash_level`. The rest is not the world's concern.
  [[nodiscard]] const Look& look() const { return look_; }

  /// Which of `Display::colourings` to paint with.
  [[nodiscard]] const std::string& colouring() const { return colours_.colouring; }

  /// Says what the world's own colours mean.
  void explain(Legend legend);

  /// A few shapes that the host works out, such as walls.
  template <class Instance>
  void add(const std::vector<Instance>& instances, Material material = Material::kSolid) {
    add(Instance::kShape, material, static_cast<Index>(instances.size()),
        std::as_bytes(std::span(instances)));
  }

  /// Outlines a box, or a rectangle if it is flat.
  void add_frame(Vec3 low, Vec3 high);

  [[nodiscard]] const Drawing& drawing() const { return drawing_; }

  // The rest serves paint.hpp. A claim gives null if there is no room, or nothing to paint.
  DrawCommand* claim(Shape shape, const Batch& batch, size_t instance_bytes);
  Ground* claim(const HeightField& field);
  Colour* claim(const HexField& field);
  Tint tint(const Rows& rows);

 private:
  void add(Shape shape, Material material, Index count, std::span<const std::byte> bytes);
  std::byte* claim(Layer layer, size_t bytes);
  Tint choose_tint(const Rows& rows, const Quantity& quantity);

  Device& device_;
  TableQueries& queries_;
  std::span<std::byte> memory_;
  const Look& look_;
  Colours colours_;
  VisibleRegion visible_region_;
  Drawing drawing_;
  std::optional<Tint> tint_;  ///< Chosen by the first table that has the column.
};

}  // namespace biotope
