#include "render/ui/reporter.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace biotope::ui {
namespace {

using namespace std::chrono_literals;

constexpr Index kScatterPoints = 400;
constexpr uint32_t kWidestShown = 8;

std::string value_text(Device& device, const Table& table, const Table::Column& column,
                       uint32_t plane, Index row) {
  return with_type(column.shape.type, [&]<class T>(T value) -> std::string {
    device.download(&value, column.bytes->data() + (plane * table.stride() + row) * sizeof(T),
                    sizeof(T));
    if constexpr (std::is_floating_point_v<T>) {
      return fmt::format("{:.4g}", value);
    } else {
      const auto code = static_cast<size_t>(value);
      if (code < column.shape.labels.size()) return column.shape.labels[code];
      const bool is_no_id = std::is_unsigned_v<T> && sizeof(T) >= 4 && value == kNoId<T>;
      return is_no_id ? "none" : fmt::to_string(value);
    }
  });
}

Inspection inspect_row(World& world, const Table& table, Index row) {
  Inspection inspection;
  for (const Table::Column& column : table.columns()) {
    const ColumnShape& shape = column.shape;
    if (!column.saved || shape.role != Role::kState || shape.width > kWidestShown) continue;
    std::vector<std::string> values(shape.width);
    for (uint32_t plane = 0; plane < shape.width; ++plane) {
      values[plane] = value_text(world.device(), table, column, plane, row);
    }
    inspection.facts.emplace_back(shape.name, fmt::to_string(fmt::join(values, ", ")));
  }
  Inspection own = world.inspect(table, row);
  inspection.facts.insert(inspection.facts.end(), own.facts.begin(), own.facts.end());
  inspection.network = std::move(own.network);
  inspection.marks = std::move(own.marks);
  return inspection;
}

}  // namespace

template <class Work>
void Reporter::now_and_then(Clock::time_point& due, std::chrono::milliseconds least,
                            const Work& work) {
  const auto start = Clock::now();
  if (start < due && !at_rest_) return;
  work();
  due = start + std::max<Clock::duration>(least, 10 * (Clock::now() - start));
}

void Reporter::fill(const FrameRequest& order, bool at_rest, Report& report) {
  at_rest_ = at_rest;
  Device& device = world_.device();
  report.step = world_.step();
  report.time = world_.time();
  report.used_bytes = device.used_bytes();
  report.display = world_.display();
  report.drawing = painter_.paint(*order.bridge, order.look, order.visible_region);

  report.answers_click = order.click && painter_.fits();
  const auto subject = report.answers_click ? painter_.pick(*order.click) : order.subject;
  if (subject) report.selection = describe(*subject);

  now_and_then(metrics_due_, 50ms, [&] { report.metrics = world_.measure(); });
  if (order.wants_charts) {
    now_and_then(charts_due_, 300ms, [&] {
      std::vector<ChartData>& charts = report.charts.emplace();
      for (const Chart& chart : report.display.charts) {
        const auto axes = order.scatter_axes.find(charts.size());
        charts.push_back(chart_data(
            chart, axes == order.scatter_axes.end() ? std::array<size_t, 2>{0, 1} : axes->second));
      }
    });
  }
  if (device.profiling()) {
    ++timed_frames_;
    now_and_then(stages_due_, 500ms, [&] { report.stages = stages_per_frame(); });
  }
  device.set_profiling(order.wants_stages);
}

std::optional<Selection> Reporter::describe(const Subject& subject) {
  const auto row = painter_.find(subject);
  if (!row) return std::nullopt;
  if (subject.table != selection_.subject.table || subject.id != selection_.subject.id) {
    selection_ = {subject};
    inspection_due_ = {};
  }
  selection_.shape = painter_.shape_of(subject.table, *row);
  now_and_then(inspection_due_, 100ms, [&] {
    selection_.inspection = inspect_row(world_, *painter_.rows_of(subject.table)->table, *row);
  });
  return selection_;
}

ChartData Reporter::chart_data(const Chart& chart, std::array<size_t, 2> axes) {
  ChartData chart_data;
  const auto rows = painter_.rows_of(chart.table);
  if (!rows) return chart_data;
  std::vector<ColumnReader> readings;
  for (const std::string& name : chart.names) {
    const auto quantity = find_quantity(*rows->table, name);
    if (!quantity) return chart_data;
    readings.push_back(quantity->reading);
  }
  TableQueries& queries = painter_.queries();
  if (chart.kind == Chart::Kind::kScatter && std::max(axes[0], axes[1]) < readings.size()) {
    chart_data.points = queries.sample(*rows, readings[axes[0]], readings[axes[1]], kScatterPoints);
  }
  if (chart.kind != Chart::Kind::kHistograms) return chart_data;
  for (const ColumnReader& reading : readings) {
    const ColumnStatistics spread = queries.spread(*rows, reading);
    chart_data.distributions.push_back(
        {queries.histogram(*rows, reading, spread.least, spread.most), spread});
  }
  return chart_data;
}

std::vector<StageTime> Reporter::stages_per_frame() {
  std::vector<StageTime> stages = world_.device().take_stage_times();
  for (StageTime& stage : stages) stage.seconds /= static_cast<double>(timed_frames_);
  timed_frames_ = 0;
  return stages;
}

}  // namespace biotope::ui
