// The rules behind `TableQueries`. Each back end instantiates them once.
#pragma once

#include <glm/geometric.hpp>

#include "sim/engine/atomics.hpp"
#include "sim/engine/reduction.hpp"
#include "sim/view/table_queries.hpp"

namespace biotope {

struct MeasureSpread {
  Occupancy in_use;
  ColumnReader reading;

  BIOTOPE_HD ColumnStatistics operator()(Index row) const {
    const float value = reading(row);
    if (!in_use(row) || !(fabsf(value) < HUGE_VALF)) return {};
    return {1, value, double{value} * value, value, value};
  }
};

struct CountIntoBins {
  Occupancy in_use;
  ColumnReader reading;
  float low;
  float span;
  uint32_t* bins;

  BIOTOPE_HD void operator()(Index row) const {
    if (!in_use(row)) return;
    const float bin = saturated((reading(row) - low) / span) * kHistogramBins;
    atomic_add(bins + min(static_cast<uint32_t>(bin), kHistogramBins - 1), 1);
  }
};

struct SamplePair {
  Occupancy in_use;
  ColumnReader x;
  ColumnReader y;
  Index rows;
  Index samples;
  Vec2* pairs;

  BIOTOPE_HD void operator()(Index k) const {
    const Index used = in_use.live == nullptr ? rows : min(rows, *in_use.live);
    const auto row = static_cast<Index>(uint64_t{k} * max(used, samples) / samples);
    pairs[k] = in_use(row) ? Vec2(x(row), y(row)) : Vec2(NAN);
  }
};

struct MatchId {
  Occupancy in_use;
  uint64_t id;

  BIOTOPE_HD Hit operator()(Index row) const {
    return in_use(row) && in_use.id(row) == id ? Hit{row, 0, 0} : Hit{};
  }
};

/// Takes every shape for a ball of about its size. Lines cannot be picked.
struct IntersectRay {
  Shape shape;
  const DrawCommand* command;
  PickRay probe;

  BIOTOPE_HD Hit operator()(Index row) const {
    if (row >= command->instances) return {};
    const Ball ball = as_ball(row);
    const Vec3 offset = ball.centre - probe.origin;
    const float distance = glm::dot(offset, probe.direction);
    const float gap = glm::length(offset - distance * probe.direction) - ball.radius;
    const float miss = max(gap, 0.0F) / (probe.slack + probe.slack_per_length * distance);
    return ball.radius > 0 && distance > 0 && miss <= 1 ? Hit{row, miss, distance} : Hit{};
  }

  [[nodiscard]] BIOTOPE_HD Ball as_ball(Index row) const {
    if (shape == Shape::kBox) {
      const Box box = reinterpret_cast<const Box*>(command + 1)[row];
      return {box.centre, 0.8F * glm::length(box.half_size)};
    }
    if (shape == Shape::kWedge) {
      const Wedge wedge = reinterpret_cast<const Wedge*>(command + 1)[row];
      return {wedge.centre, wedge.radius};
    }
    if (shape == Shape::kCreature) {
      const Creature creature = reinterpret_cast<const Creature*>(command + 1)[row];
      return {creature.centre, 1.2F * creature.radius};
    }
    if (shape != Shape::kBall) return {};
    const Ball ball = reinterpret_cast<const Ball*>(command + 1)[row];
    return {ball.centre, ball.radius * probe.ball_scale};
  }
};

template <class Backend>
class TableQueriesOn final : public TableQueries {
 public:
  explicit TableQueriesOn(Backend& backend)
      : backend_(backend), totals_(backend), bins_(backend, kHistogramBins), pairs_(backend) {}

  ColumnStatistics spread(const Rows& rows, const ColumnReader& reading) override {
    return totals_(backend_, rows.count, MeasureSpread{rows.occupancy(), reading});
  }

  Histogram histogram(const Rows& rows, const ColumnReader& reading, float low,
                      float high) override {
    bins_.fill_bytes(0);
    backend_.for_each("measure", rows.count,
                      CountIntoBins{rows.occupancy(), reading, low, high - low, bins_.data()});
    Histogram counts{};
    backend_.download(counts.data(), bins_.data(), sizeof counts);
    return counts;
  }

  std::vector<Vec2> sample(const Rows& rows, const ColumnReader& x, const ColumnReader& y,
                           Index most) override {
    const Index samples = min(most, rows.count);
    backend_.for_each(
        "measure", samples,
        SamplePair{rows.occupancy(), x, y, rows.count, samples, pairs_.reserve(samples)});
    std::vector<Vec2> pairs(samples);
    backend_.download(pairs.data(), pairs_.data(), samples * sizeof(Vec2));
    std::erase_if(pairs, [](Vec2 pair) { return !std::isfinite(pair.x + pair.y); });
    return pairs;
  }

  std::optional<Index> find(const Rows& rows, uint64_t id) override {
    const Occupancy in_use = rows.occupancy();
    if (in_use.ids.data == nullptr) {
      return id < rows.count ? std::optional(static_cast<Index>(id)) : std::nullopt;
    }
    const Hit hit = totals_(backend_, rows.count, MatchId{in_use, id});
    return hit.found() ? std::optional(hit.row) : std::nullopt;
  }

  Hit pick(Shape shape, const DrawCommand* command, Index capacity, const PickRay& probe) override {
    return totals_(backend_, capacity, IntersectRay{shape, command, probe});
  }

 private:
  Backend& backend_;
  Totals totals_;
  Buffer<uint32_t> bins_;
  Buffer<Vec2> pairs_;
};

}  // namespace biotope
