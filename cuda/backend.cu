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

struct PlaneGroup {
  static constexpr uint32_t kMost = 32;

  uint32_t* planes[kMost];
  uint32_t size;
  uint32_t* moved;
  size_t stride;
};

struct GatherPlanes {
  PlaneGroup group;
  const Index* order;

  BIOTOPE_HD void operator()(Index k) const {
    const Index from = order[k];
    if (from == k) return;
    for (uint32_t p = 0; p < group.size; ++p) {
      group.moved[p * group.stride + k] = group.planes[p][from];
    }
  }
};

struct StorePlanes {
  PlaneGroup group;
  const Index* order;

  BIOTOPE_HD void operator()(Index k) const {
    if (order[k] == k) return;
    for (uint32_t p = 0; p < group.size; ++p) {
      group.planes[p][k] = group.moved[p * group.stride + k];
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

/// The planes cannot be swapped with their copies, since graphs and users' views hold their
/// addresses.
void CudaBackend::permute(std::span<void* const> host_planes, const Index* order, Index count) {
  while (!host_planes.empty()) {
    PlaneGroup group{};
    group.size = static_cast<uint32_t>(std::min<size_t>(host_planes.size(), PlaneGroup::kMost));
    for (uint32_t p = 0; p < group.size; ++p) {
      group.planes[p] = static_cast<uint32_t*>(host_planes[p]);
    }
    group.stride = round_up<size_t>(count, kWarp);
    group.moved =
        reinterpret_cast<uint32_t*>(scratch(group.size * group.stride * sizeof(uint32_t)));
    for_each("permute", count, GatherPlanes{group, order});
    for_each("permute", count, StorePlanes{group, order});
    host_planes = host_planes.subspan(group.size);
  }
}

}  // namespace biotope
