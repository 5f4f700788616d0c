// What a drawing is made of. Lengths are the world's own, angles are in radians, z is up, and a
// flat world lies in the plane z = 0. A shape made with {} has no size and is not drawn: that is
// what a rule returns for a vacant row.
#pragma once

#include "sim/view/colour.hpp"

namespace biotope {

enum class Shape : uint8_t { kBall, kBox, kLine, kWedge, kCreature, kTerrain, kHexagons };

/// A lit sphere in 3D, and a disc in 2D.
struct Ball {
  static constexpr Shape kShape = Shape::kBall;

  Vec3 centre{};
  float radius = 0;
  Colour colour{};
};

/// A lit box in 3D, and a rectangle in 2D. Its own x axis points forward.
struct Box {
  static constexpr Shape kShape = Shape::kBox;

  Vec3 centre{};
  Vec3 half_size{};
  float heading = 0;  ///< About z, from x toward y.
  float pitch = 0;    ///< Nose up.
  Colour colour{};
};

/// At least a pixel wide.
struct Line {
  static constexpr Shape kShape = Shape::kLine;

  Vec3 from{};
  Vec3 to{};
  float width = 0;
  Colour colour{};
};

/// A slice of a flat disc: a sensor's cone or, with a spread near pi, a body with a mouth behind.
struct Wedge {
  static constexpr Shape kShape = Shape::kWedge;

  Vec3 centre{};
  float radius = 0;
  float heading = 0;
  float spread = 0;  ///< To either side of the heading.
  Colour colour{};
};

/// An animal with a front, eyes and a tail: a swimmer in 2D, and in 3D one that walks, in step with
/// how far it has come. From afar it is a spot.
struct Creature {
  static constexpr Shape kShape = Shape::kCreature;

  Vec3 centre{};
  float radius = 0;  ///< Of its trunk.
  float heading = 0;
  float sway = 0;  ///< Of the tail, anticlockwise from straight behind.
  float gape = 0;  ///< From 0 to 1, as are the next two.
  float eye_size = 0.5F;
  float tail_length = 0.5F;
  Colour colour{};
};

/// One sample of a height field.
struct Ground {
  float height = 0;
  Colour colour{};
};

/// A field of hexagons stands on their points, with centres 1 apart. Row 0 is at the bottom, and
/// odd rows are shifted half a cell toward +x.
struct Hexagon {
  static constexpr float kRowPitch = 0.8660254F;

  int column = 0;
  int row = 0;

  /// What stands on a cell, seen up close. It travels in place of the cell's opacity.
  enum class Figure : uint8_t { kPlant, kGrazer, kHunter };

  /// `heading` is in sixths of a turn from +x.
  BIOTOPE_HD static Colour showing(Figure figure, uint32_t heading, Colour colour) {
    colour.opacity = static_cast<uint8_t>(static_cast<uint32_t>(figure) * 8 + heading);
    return colour;
  }

  [[nodiscard]] BIOTOPE_HD Vec2 centre() const {
    return {static_cast<float>(column) + ((row & 1) != 0 ? 1.0F : 0.5F),
            (static_cast<float>(row) + 0.5F) * kRowPitch};
  }

  /// The hexagon that holds a point, which may be outside the field.
  BIOTOPE_HD static Hexagon at(Vec2 point) {
    const auto nearest_in = [point](int in_row) {
      return Hexagon{static_cast<int>(floorf(point.x - ((in_row & 1) != 0 ? 0.5F : 0))), in_row};
    };
    const Hexagon below = nearest_in(static_cast<int>(floorf(point.y / kRowPitch - 0.5F)));
    const Hexagon above = nearest_in(below.row + 1);
    const Vec2 down = point - below.centre();
    const Vec2 up = point - above.centre();
    return down.x * down.x + down.y * down.y <= up.x * up.x + up.y * up.y ? below : above;
  }

  /// The far corner of a field, whose near one is the origin.
  static Vec3 extent(Index columns, Index rows) {
    return {static_cast<float>(columns) + 0.5F, static_cast<float>(rows) * kRowPitch, 0};
  }
};

/// What OpenGL reads to draw a batch. A kernel writes it, so the live count stays on the device.
struct DrawCommand {
  uint32_t vertices = 0;
  uint32_t instances = 0;
  uint32_t first_vertex = 0;
  uint32_t first_instance = 0;
};

/// Each instance is one strip of triangles or, for the outline of a box, of lines.
BIOTOPE_HD constexpr uint32_t vertices_of(Shape shape) { return shape == Shape::kBox ? 16 : 4; }

}  // namespace biotope
