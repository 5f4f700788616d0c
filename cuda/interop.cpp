#include "cuda/interop.hpp"

#include <fmt/format.h>

#include "cuda/check.hpp"

// As in cuda_gl_interop.h, which would make the back end need OpenGL's headers.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource,
                                                    unsigned buffer, unsigned flags);
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" cudaError_t cudaGLGetDevices(unsigned* count, int* devices, unsigned room, int which);

namespace biotope {
namespace {

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Resource = Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>;

/// A bridge cannot use the world's stream, which another thread may be capturing.
Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

/// A driver may register a buffer and only then find that it cannot map it.
cudaError_t try_mapping(cudaGraphicsResource_t resource) {
  const Stream stream = make_stream();
  const cudaError_t status = cudaGraphicsMapResources(1, &resource, stream.get());
  return status != cudaSuccess ? status : cudaGraphicsUnmapResources(1, &resource, stream.get());
}

class SharedBuffer final : public GlBridge {
 public:
  explicit SharedBuffer(Resource resource) : resource_(std::move(resource)) {}
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;

  /// The window may close while a frame is on order, and OpenGL must get its buffer back.
  ~SharedBuffer() override {
    cudaGraphicsResource_t resource = resource_.get();
    if (mapped_) static_cast<void>(cudaGraphicsUnmapResources(1, &resource, stream_.get()));
  }

  [[nodiscard]] const char* name() const override { return "CUDA-OpenGL interop"; }

  void open() override {
    cudaGraphicsResource_t resource = resource_.get();
    if (!mapped_) check(cudaGraphicsMapResources(1, &resource, stream_.get()));
    mapped_ = true;
    void* memory = nullptr;
    size_t bytes = 0;
    check(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource));
    memory_ = {static_cast<std::byte*>(memory), bytes};
  }

  std::span<std::byte> begin() override {
    check(cudaStreamSynchronize(stream_.get()));
    return memory_;
  }

  std::span<const std::byte> close() override {
    cudaGraphicsResource_t resource = resource_.get();
    mapped_ = false;
    check(cudaGraphicsUnmapResources(1, &resource, stream_.get()));
    return {};
  }

 private:
  Stream stream_ = make_stream();
  Resource resource_;
  std::span<std::byte> memory_;
  bool mapped_ = false;
};

class PinnedCopy final : public GlBridge {
 public:
  explicit PinnedCopy(size_t bytes) : capacity_(bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    on_device_.reset(static_cast<std::byte*>(memory));
    check(cudaMallocHost(&memory, bytes));
    pinned_.reset(static_cast<std::byte*>(memory));
  }

  [[nodiscard]] const char* name() const override { return "a copy through pinned memory"; }

  void open() override { painted_ = 0; }
  std::span<std::byte> begin() override { return {on_device_.get(), capacity_}; }

  void end(size_t bytes) override {
    check(cudaMemcpyAsync(pinned_.get(), on_device_.get(), bytes, cudaMemcpyDeviceToHost,
                          stream_.get()));
    check(cudaStreamSynchronize(stream_.get()));
    painted_ = bytes;
  }

  std::span<const std::byte> close() override { return {pinned_.get(), painted_}; }

 private:
  Stream stream_ = make_stream();
  Owned<std::byte*, cudaFree> on_device_;
  Owned<std::byte*, cudaFreeHost> pinned_;
  size_t capacity_;
  size_t painted_ = 0;
};

}  // namespace

std::optional<int> gpu_of_gl_context() {
  constexpr int kAllDevices = 1;
  unsigned count = 0;
  int gpu = 0;
  if (cudaGLGetDevices(&count, &gpu, 1, kAllDevices) == cudaSuccess && count > 0) return gpu;
  cudaGetLastError();
  return std::nullopt;
}

BridgeMaker copying_bridges(int gpu) {
  return [gpu](unsigned /*buffer*/, size_t bytes) {
    check(cudaSetDevice(gpu));
    return std::make_unique<PinnedCopy>(bytes);
  };
}

BridgeMaker interop_bridges(int gpu, std::function<void(const std::string&)> notify) {
  return [gpu, notify = std::move(notify), refused = std::make_shared<bool>(false)](
             unsigned buffer, size_t bytes) -> std::unique_ptr<GlBridge> {
    if (*refused) return copying_bridges(gpu)(buffer, bytes);
    check(cudaSetDevice(gpu));
    cudaGraphicsResource_t resource = nullptr;
    // Not WriteDiscard, which promises not to read: picking reads what was painted.
    cudaError_t status =
        cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone);
    if (status == cudaSuccess) {
      Resource registered(resource);
      status = try_mapping(resource);
      if (status == cudaSuccess) return std::make_unique<SharedBuffer>(std::move(registered));
    }

    cudaGetLastError();
    *refused = true;
    notify(fmt::format(
        "CUDA cannot share memory with OpenGL here ({}), so each frame is copied through pinned "
        "memory; on a hybrid laptop, start biotope with __NV_PRIME_RENDER_OFFLOAD=1 "
        "__GLX_VENDOR_LIBRARY_NAME=nvidia",
        cudaGetErrorName(status)));
    return copying_bridges(gpu)(buffer, bytes);
  };
}

}  // namespace biotope
