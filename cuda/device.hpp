#pragma once

#include <map>
#include <string>
#include <vector>

#include "cuda/check.hpp"
#include "sim/engine/buffer.hpp"
#include "sim/engine/device.hpp"

namespace biotope {

/// Memory, the stream, graphs and timing: all of the CUDA back end that is not a template.
class CudaDevice : public Device {
 public:
  explicit CudaDevice(int index);
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;
  ~CudaDevice() override;

  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] Index multiprocessors() const { return multiprocessors_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  [[nodiscard]] std::string backend() const override { return "cuda"; }
  [[nodiscard]] std::string name() const override { return name_; }
  void make_current() const final { check(cudaSetDevice(index_)); }
  [[nodiscard]] size_t free_bytes() const override;

  void upload(void* to, const void* host_from, size_t bytes) override;
  void download(void* host_to, const void* from, size_t bytes) override;
  void copy(void* to, const void* from, size_t bytes) override;
  void fill(void* to, uint8_t byte, size_t bytes) override;
  void wait() override;
  void wait_for(void* other) override;

  /// The seconds that the GPU takes over the work that `queue` gives it.
  double time(const std::function<void()>& queue);

  void replay(const void* owner, uint64_t key, const std::function<void()>& work) override;
  void forget_replays() noexcept override { graphs_.clear(); }

 protected:
  /// Memory for one call's own use. It grows the first time that a key is run, outside capture.
  std::byte* scratch(size_t bytes) { return scratch_.reserve(bytes); }

  /// Call after each launch.
  void launched();

 private:
  using Event = Owned<cudaEvent_t, cudaEventDestroy>;
  using Graph = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

  struct TimedStage {
    const char* name;
    Event start;
    Event end;
  };

  void* acquire(size_t bytes) final;
  void give_back(void* memory, size_t bytes) noexcept final;
  void begin_stage(const char* name) final;
  void end_stage() noexcept final;
  void settle_stages() final;

  Graph capture(const std::function<void()>& work);

  int index_;
  Index multiprocessors_ = 0;
  std::string name_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  Owned<void*, cudaFreeHost> staging_;
  bool queued_ = false;  ///< Whether there is anything to wait for.
  /// Null for a key that has been run only once.
  std::map<std::pair<const void*, uint64_t>, Graph> graphs_;
  Event other_stream_done_;
  std::vector<TimedStage> timed_;
  size_t timed_count_ = 0;
  bool timing_ = false;
  Buffer<std::byte> scratch_{*this};
};

/// Succeeds if this build has code that the current GPU can run.
cudaError_t try_loading_kernels();

}  // namespace biotope
