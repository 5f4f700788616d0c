// Questions about a table or a batch, answered on the device so that only the answer comes back.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sim/view/column_reader.hpp"
#include "sim/view/shapes.hpp"

namespace biotope {

/// Of the finite values in the rows in use.
struct ColumnStatistics {
  double count = 0;
  double sum = 0;
  double squares = 0;
  float least = HUGE_VALF;
  float most = -HUGE_VALF;

  BIOTOPE_HD void merge(const ColumnStatistics& other) {
    count += other.count;
    sum += other.sum;
    squares += other.squares;
    least = min(least, other.least);
    most = max(most, other.most);
  }
};

inline constexpr uint32_t kHistogramBins = 32;
using Histogram = std::array<uint32_t, kHistogramBins>;

/// What is under the cursor: a ray, with the few pixels by which a click may miss.
struct PickRay {
  Vec3 origin{};
  Vec3 direction{};  ///< Of length 1.
  float slack = 0;   ///< At the origin.
  float slack_per_length = 0;
  float ball_scale = 1;
};

struct Hit {
  Index row = ~0U;
  float miss = HUGE_VALF;  ///< As a share of the slack; 0 if the ray goes through it.
  float distance = HUGE_VALF;

  [[nodiscard]] BIOTOPE_HD bool found() const { return row != ~0U; }

  [[nodiscard]] BIOTOPE_HD bool beats(const Hit& other) const {
    if (miss != other.miss) return miss < other.miss;
    return distance != other.distance ? distance < other.distance : row < other.row;
  }

  BIOTOPE_HD void merge(const Hit& other) {
    if (other.beats(*this)) *this = other;
  }
};

class TableQueries {
 public:
  TableQueries() = default;
  TableQueries(const TableQueries&) = delete;
  TableQueries& operator=(const TableQueries&) = delete;
  virtual ~TableQueries() = default;

  virtual ColumnStatistics spread(const Rows& rows, const ColumnReader& reading) = 0;
  virtual Histogram histogram(const Rows& rows, const ColumnReader& reading, float low,
                              float high) = 0;

  /// Pairs of values from up to `most` rows, spaced evenly through the table.
  virtual std::vector<Vec2> sample(const Rows& rows, const ColumnReader& x, const ColumnReader& y,
                                   Index most) = 0;

  /// The row that has this id, if any does.
  virtual std::optional<Index> find(const Rows& rows, uint64_t id) = 0;

  /// `command` is followed by up to `capacity` instances of a shape, as a canvas lays them out.
  virtual Hit pick(Shape shape, const DrawCommand* command, Index capacity,
                   const PickRay& probe) = 0;
};

}  // namespace biotope
