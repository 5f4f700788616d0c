#include "cuda/device.hpp"

#include <cstring>

#include <nvtx3/nvToolsExt.h>

namespace biotope {
namespace {

constexpr size_t kMostGraphs = 512;
constexpr size_t kStagingBytes = 4096;
constexpr size_t kMostTimedStages = 1024;

Owned<cudaEvent_t, cudaEventDestroy> make_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return Owned<cudaEvent_t, cudaEventDestroy>(event);
}

}  // namespace

CudaDevice::CudaDevice(int index) : index_(index) {
  make_current();
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index));
  name_ = properties.name;
  multiprocessors_ = static_cast<Index>(properties.multiProcessorCount);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  stream_.reset(stream);
  void* staging = nullptr;
  check(cudaMallocHost(&staging, kStagingBytes));
  staging_.reset(staging);
}

CudaDevice::~CudaDevice() = default;

size_t CudaDevice::free_bytes() const {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

void* CudaDevice::acquire(size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status);
  fill(memory, 0, bytes);
  return memory;
}

void CudaDevice::give_back(void* memory, size_t /*bytes*/) noexcept {
  // A failure here is sticky, and the next checked call reports it.
  cudaStreamSynchronize(stream());
  cudaFree(memory);
}

// A copy that involves pageable memory may or may not block, so each is waited for. A small one
// goes through pinned memory, which spares the driver a wait of its own.

void CudaDevice::upload(void* to, const void* host_from, size_t bytes) {
  if (bytes == 0) return;
  const void* from =
      bytes <= kStagingBytes ? std::memcpy(staging_.get(), host_from, bytes) : host_from;
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream()));
  queued_ = true;
  wait();
}

void CudaDevice::download(void* host_to, const void* from, size_t bytes) {
  if (bytes == 0) return;
  void* to = bytes <= kStagingBytes ? staging_.get() : host_to;
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream()));
  queued_ = true;
  wait();
  if (to != host_to) std::memcpy(host_to, to, bytes);
}

void CudaDevice::copy(void* to, const void* from, size_t bytes) {
  if (bytes == 0) return;
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()));
  queued_ = true;
}

void CudaDevice::fill(void* to, uint8_t byte, size_t bytes) {
  if (bytes == 0) return;
  check(cudaMemsetAsync(to, byte, bytes, stream()));
  queued_ = true;
}

void CudaDevice::launched() {
  check(cudaGetLastError());
  queued_ = true;
}

void CudaDevice::wait() {
  if (queued_) check(cudaStreamSynchronize(stream()));
  queued_ = false;
}

void CudaDevice::wait_for(void* other) {
  if (!other_stream_done_) other_stream_done_ = make_event(cudaEventDisableTiming);
  check(cudaEventRecord(other_stream_done_.get(), static_cast<cudaStream_t>(other)));
  check(cudaStreamWaitEvent(stream(), other_stream_done_.get(), 0));
  queued_ = true;
}

double CudaDevice::time(const std::function<void()>& queue) {
  const Event start = make_event();
  const Event end = make_event();
  check(cudaEventRecord(start.get(), stream()));
  queue();
  check(cudaEventRecord(end.get(), stream()));
  check(cudaEventSynchronize(end.get()));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
  return 1e-3 * milliseconds;
}

void CudaDevice::replay(const void* owner, uint64_t own_key, const std::function<void()>& work) {
  if (profiling()) return work();
  const std::pair key{owner, own_key};
  if (!graphs_.contains(key)) {
    // The first run sizes all scratch, and spares work that never comes again a capture.
    work();
    if (graphs_.size() >= kMostGraphs) forget_replays();
    graphs_[key] = nullptr;
    return;
  }
  if (!graphs_[key]) {
    Graph graph = capture(work);
    graphs_[key] = std::move(graph);
  }
  check(cudaGraphLaunch(graphs_[key].get(), stream()));
  queued_ = true;
}

CudaDevice::Graph CudaDevice::capture(const std::function<void()>& work) {
  using Recording = Owned<cudaGraph_t, cudaGraphDestroy>;
  cudaGraph_t recorded = nullptr;
  check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal));
  try {
    work();
  } catch (...) {
    cudaStreamEndCapture(stream(), &recorded);
    const Recording abandoned(recorded);
    throw;
  }
  check(cudaStreamEndCapture(stream(), &recorded));
  const Recording recording(recorded);
  cudaGraphExec_t graph = nullptr;
  check(cudaGraphInstantiate(&graph, recording.get(), 0));
  return Graph(graph);
}

void CudaDevice::begin_stage(const char* name) {
  timing_ = profiling();
  if (timing_) {
    if (timed_count_ == kMostTimedStages) settle_stages();
    if (timed_count_ == timed_.size()) timed_.push_back({name, make_event(), make_event()});
    timed_[timed_count_].name = name;
    check(cudaEventRecord(timed_[timed_count_].start.get(), stream()));
  }
  nvtxRangePushA(name);
}

void CudaDevice::end_stage() noexcept {
  nvtxRangePop();
  // If this fails, so does reading the event's time, which is checked.
  if (timing_) cudaEventRecord(timed_[timed_count_++].end.get(), stream());
}

void CudaDevice::settle_stages() {
  if (timed_count_ > 0) check(cudaEventSynchronize(timed_[timed_count_ - 1].end.get()));
  for (size_t i = 0; i < timed_count_; ++i) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, timed_[i].start.get(), timed_[i].end.get()));
    book_stage(timed_[i].name, 1e-3 * milliseconds);
  }
  timed_count_ = 0;
}

}  // namespace biotope
