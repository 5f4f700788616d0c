#include "cuda/backend.cuh"

#include <algorithm>

#include "cuda/probe.hpp"

namespace biotope {
namespace {

struct Enumerate {
  Index* indices;

  BIOTOPE_HD void operator()(Index i) const { indices[i] = i; }
};

/// By binary search, whose work is the same however the keys bunch together.
struct FindBucketStart {
  const uint32_t* sorted;
  Index count;
  Index* starts;

  BIOTOPE_HD void operator()(uint32_t bucket) const {
    Index low = 0;
    for (Index high = count; low < high;) {
      const Index middle = low + (high - low) / 2;
      const bool before = sorted[middle] < bucket;
      low = before ? middle + 1 : low;
      high = before ? high : middle;
    }
    starts[bucket] = low;
  }
};

struct GatherPlanes {
  static constexpr size_t kMost = 64;

  PlaneCopy planes[kMost];
  uint32_t size;
  const Index* order;

  BIOTOPE_HD void operator()(Index k) const {
    const Index row = order[k];
    for (uint32_t p = 0; p < size; ++p) {
      static_cast<uint32_t*>(planes[p].to)[k] = static_cast<const uint32_t*>(planes[p].from)[row];
    }
  }
};

}  // namespace

std::unique_ptr<Device> open_cuda(int index) { return std::make_unique<CudaBackend>(index); }

CudaBackend& as_cuda(Device& device) { return static_cast<CudaBackend&>(device); }

cudaError_t try_loading_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, for_each_kernel<Enumerate>);
}

const Index* CudaBackend::indices(Index count) {
  if (count > indices_.size()) for_each("sort", count, Enumerate{indices_.reserve(count)});
  return indices_.data();
}

void CudaBackend::bucket_starts(const uint32_t* sorted, Index count, Index* starts,
                                uint32_t buckets) {
  for_each("sort", buckets + 1, FindBucketStart{sorted, count, starts});
}

void CudaBackend::permute(std::span<const PlaneCopy> host_planes, const Index* order, Index count) {
  while (!host_planes.empty()) {
    const size_t size = std::min(host_planes.size(), GatherPlanes::kMost);
    GatherPlanes gather{{}, static_cast<uint32_t>(size), order};
    std::ranges::copy(host_planes.first(size), gather.planes);
    for_each("permute", count, gather);
    host_planes = host_planes.subspan(size);
  }
}

}  // namespace biotope
