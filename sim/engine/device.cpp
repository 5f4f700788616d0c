#include "sim/engine/device.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/text.hpp"

namespace biotope {

void* Device::allocate(size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = acquire(bytes);
  if (memory == nullptr) {
    throw RunError(
        fmt::format("out of memory on {}: {} more is needed, with {} in use and {} free; make the "
                    "scene smaller",
                    name(), format_bytes(static_cast<double>(bytes)),
                    format_bytes(static_cast<double>(used_bytes_)),
                    format_bytes(static_cast<double>(free_bytes()))));
  }
  used_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, used_bytes_);
  return memory;
}

void Device::release(void* memory, size_t bytes) noexcept {
  if (memory == nullptr) return;
  forget_replays();
  give_back(memory, bytes);
  used_bytes_ -= bytes;
}

Device::ProfileScope::ProfileScope(Device& device, const char* name) : device_(device) {
  if (device_.stage_depth_ == 0) device_.begin_stage(name);
  ++device_.stage_depth_;
}

Device::ProfileScope::~ProfileScope() {
  if (--device_.stage_depth_ == 0) device_.end_stage();
}

void Device::book_stage(const char* name, double seconds) {
  auto stage = std::ranges::find(stage_times_, name, &StageTime::name);
  if (stage == stage_times_.end()) stage = stage_times_.insert(stage, {name});
  stage->seconds += seconds;
  ++stage->calls;
}

std::vector<StageTime> Device::take_stage_times() {
  settle_stages();
  return std::exchange(stage_times_, {});
}

}  // namespace biotope
