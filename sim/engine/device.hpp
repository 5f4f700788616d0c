// What a back end offers a world. Besides these virtual functions it has three templates:
//
//   backend.for_each("stage", count, rule)        calls rule(i) for each i, in any order
//   backend.reduce("stage", count, rule, result)  merges rule(i) into *result, in a fixed order
//   backend.for_each_counted("stage", count, most, rule)  for_each, up to a count on the device
//
// A kernel that each back end tunes for itself is a function with an overload for each, declared
// beside its argument: `think(CpuBackend&, ...)` and `think(CudaBackend&, ...)`.
//
// Pointers are to the device's memory unless a name says "host". Work is queued in order, and only
// `upload`, `download` and `wait` wait for it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/engine/portable.hpp"

namespace biotope {

class CpuBackend;
class CudaBackend;
class TableQueries;

struct StageTime {
  std::string name;
  double seconds = 0;
  uint64_t calls = 0;
};

struct PlaneCopy {
  const void* from;
  void* to;
};

class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// "cpu" or "cuda".
  [[nodiscard]] virtual std::string backend() const = 0;
  [[nodiscard]] virtual std::string name() const = 0;

  /// The device must outlive it.
  virtual std::unique_ptr<TableQueries> make_queries() = 0;

  /// Call before using the device on a thread that has used another since, or none.
  virtual void make_current() const {}

  [[nodiscard]] virtual size_t free_bytes() const = 0;
  [[nodiscard]] size_t used_bytes() const { return used_bytes_; }
  [[nodiscard]] size_t peak_bytes() const { return peak_bytes_; }

  /// Zeroed, and aligned for any vector load. Worlds use `Buffer` and `Table` instead.
  void* allocate(size_t bytes);
  void release(void* memory, size_t bytes) noexcept;

  virtual void upload(void* to, const void* host_from, size_t bytes) = 0;
  virtual void download(void* host_to, const void* from, size_t bytes) = 0;
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  virtual void fill(void* to, uint8_t byte, size_t bytes) = 0;
  virtual void wait() = 0;

  /// Holds back later work until that which is queued on another program's CUDA stream is done.
  virtual void wait_for(void* /*stream*/) {}

  template <class T>
  T read(const T* from) {
    T value;
    download(&value, from, sizeof value);
    return value;
  }

  /// A stable sort of keys that fit in `bits` bits. `order[k]` is where `sorted[k]` came from.
  virtual void sort(const uint32_t* keys, uint32_t* sorted, Index* order, Index count,
                    int bits) = 0;

  /// `sums[i]` is the sum of the values before i.
  virtual void exclusive_scan(const uint32_t* values, uint32_t* sums, Index count) = 0;

  /// Lists, in rising order, the indices whose flag is not zero, and writes how many there are.
  virtual void select(const uint8_t* flags, Index* chosen, Index* chosen_count, Index count) = 0;

  /// `starts[b]`, for b up to and including `buckets`, is how many sorted keys are less than b.
  virtual void bucket_starts(const uint32_t* sorted, Index count, Index* starts,
                             uint32_t buckets) = 0;

  /// For each plane of 32-bit values: to[k] = from[order[k]].
  virtual void permute(std::span<const PlaneCopy> host_planes, const Index* order, Index count) = 0;

  /// Whether `permute` can write a plane where it reads it.
  [[nodiscard]] virtual bool permutes_in_place() const = 0;

  /// Runs `work`, which only queues. On CUDA a key that comes again is replayed as a graph, with
  /// the arguments frozen: the key must stand for all that the host decides in `work`. Each
  /// `owner` has keys of its own.
  virtual void replay(const void* owner, uint64_t key, const std::function<void()>& work) = 0;

  /// Call when a frozen argument changes. Releasing memory and retuning a world do so already.
  virtual void forget_replays() noexcept = 0;

  /// Names the work queued while it lives, for `--profile` and Nsight. Only the outermost counts.
  class ProfileScope {
   public:
    ProfileScope(Device& device, const char* name);
    ProfileScope(const ProfileScope&) = delete;
    ProfileScope& operator=(const ProfileScope&) = delete;
    ~ProfileScope();

   private:
    Device& device_;
  };

  /// While profiling, CUDA launches kernels one by one. Results are the same.
  void set_profiling(bool on) { profiling_ = on; }
  [[nodiscard]] bool profiling() const { return profiling_; }

  /// The time spent in each stage since the last call, in order of first appearance.
  std::vector<StageTime> take_stage_times();

 protected:
  /// Null if there is no room.
  virtual void* acquire(size_t bytes) = 0;
  virtual void give_back(void* memory, size_t bytes) noexcept = 0;

  virtual void begin_stage(const char* name) = 0;
  virtual void end_stage() noexcept = 0;

  /// Books the stages that have ended but whose times are not yet known.
  virtual void settle_stages() {}
  void book_stage(const char* name, double seconds);

 private:
  size_t used_bytes_ = 0;
  size_t peak_bytes_ = 0;
  int stage_depth_ = 0;
  bool profiling_ = false;
  std::vector<StageTime> stage_times_;
};

}  // namespace biotope
