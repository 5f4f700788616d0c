#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/engine/world.hpp"
#include "sim/view/canvas.hpp"
#include "sim/view/gl_bridge.hpp"

namespace biotope {

/// Has a world paint its frames, and finds things in the last one. It makes no OpenGL call, and
/// lives on the world's thread.
class Painter {
 public:
  explicit Painter(World& world);

  /// The values that `look.colour` can take.
  [[nodiscard]] std::vector<std::string> colourings() const;

  /// Throws an InputError unless it is one of them, or empty.
  void check_colouring(const std::string& name) const;

  /// Paints across an open bridge, and waits until it is done.
  const Drawing& paint(GlBridge& bridge, const Look& look, const VisibleRegion& visible_region);

  /// Whether there was room for it.
  [[nodiscard]] bool fits() const { return drawing_.bytes <= memory_.size(); }

  // These read what was painted, so the bridge must still be open. A `table` limits the choice.
  [[nodiscard]] std::optional<Subject> pick(const PickRay& probe,
                                            const std::string& table = "") const;
  [[nodiscard]] std::optional<Ball> shape_of(const std::string& table, Index row) const;

  [[nodiscard]] std::optional<Rows> rows_of(const std::string& table) const;

  /// Nothing if it has died.
  [[nodiscard]] std::optional<Index> find(const Subject& subject) const;

  [[nodiscard]] TableQueries& queries() const { return *queries_; }

 private:
  [[nodiscard]] Hit pick(const Layer& layer, const PickRay& probe) const;

  World& world_;
  std::unique_ptr<TableQueries> queries_;
  Display display_;
  std::span<std::byte> memory_;
  Drawing drawing_;
};

}  // namespace biotope
