#include "render/history.hpp"

#include <algorithm>

namespace biotope {
namespace {

constexpr size_t kMostSamples = 1025;

void keep_every_other(std::vector<double>& values) {
  for (size_t i = 0; 2 * i < values.size(); ++i) values[i] = values[2 * i];
  values.resize((values.size() + 1) / 2);
}

}  // namespace

void History::add(uint64_t step, const Metrics& metrics) {
  // The last sample is always the latest. It stays only once it is far enough from the one before.
  const size_t held = steps_.size();
  const auto now = static_cast<double>(step);
  const bool replaces = (held > 0 && steps_.back() == now) ||
                        (held > 1 && steps_.back() - steps_[held - 2] < least_gap_);
  steps_.resize(replaces ? held : held + 1);
  steps_.back() = now;
  series_.resize(metrics.size());
  for (size_t i = 0; i < metrics.size(); ++i) {
    series_[i].name = metrics[i].name;
    series_[i].values.resize(steps_.size());
    series_[i].values.back() = metrics[i].number();
  }
  if (steps_.size() < kMostSamples) return;
  keep_every_other(steps_);
  for (Series& one : series_) keep_every_other(one.values);
  least_gap_ = (steps_.back() - steps_.front()) / static_cast<double>(steps_.size());
}

const History::Series* History::find(const std::string& name) const {
  const auto found = std::ranges::find(series_, name, &Series::name);
  return found == series_.end() ? nullptr : &*found;
}

}  // namespace biotope
