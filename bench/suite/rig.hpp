// What the suite needs of a device besides its worlds: a clock, and kernels that find its ceilings.
#pragma once

#include <functional>
#include <memory>

#include "sim/engine/spatial_hash.hpp"

namespace biotope::bench {

class Rig {
 public:
  Rig() = default;
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  virtual ~Rig() = default;

  /// The device must outlive it.
  static std::unique_ptr<Rig> on(Device& device);

  /// How long the device takes over the work that `queue` gives it: by CUDA events on a GPU.
  virtual double seconds(const std::function<void()>& queue) = 0;

  /// Of the last level.
  [[nodiscard]] virtual size_t cache_bytes() const = 0;

  virtual void copy(Point* to, const Point* from, Index count) = 0;

  /// Applies x = x * kFactor + kOffset, `kRounds` times, to each of `count` values.
  virtual void multiply_add(float* values, Index count) = 0;
  static constexpr float kFactor = 0.999F;
  static constexpr float kOffset = 0.001F;
  static constexpr int kRounds = 2048;

  /// `count` must be a multiple of this.
  static constexpr Index kChains = 192;

  virtual void build_hash(SpatialHash& hash, const Point* points, Index count) = 0;
};

struct CopyPoint {
  Point* to;
  const Point* from;

  BIOTOPE_HD void operator()(Index i) const { to[i] = from[i]; }
};

struct LocatePoint {
  const Point* points;

  BIOTOPE_HD Located operator()(Index i) const { return {points[i]}; }
};

/// The parts that are the same on either back end.
template <class Backend>
class RigOn : public Rig {
 public:
  explicit RigOn(Device& device) : backend(static_cast<Backend&>(device)) {}

  void copy(Point* to, const Point* from, Index count) override {
    backend.for_each("copy", count, CopyPoint{to, from});
  }

  void build_hash(SpatialHash& hash, const Point* points, Index count) override {
    hash.build(backend, count, LocatePoint{points});
  }

 protected:
  Backend& backend;
};

std::unique_ptr<Rig> make_cuda_rig(Device& device);

}  // namespace biotope::bench
