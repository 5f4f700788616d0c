// The only file that instantiates CUB, which is slow to compile.
#include <thrust/iterator/counting_iterator.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "cuda/backend.cuh"

namespace biotope {

void CudaBackend::sort(const uint32_t* keys, uint32_t* sorted, Index* order, Index count,
                       int bits) {
  if (count == 0) return;
  const Index* unsorted = indices(count);
  run_cub("sort", [&](void* memory, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(memory, bytes, keys, sorted, unsorted, order, count, 0,
                                           max(bits, 1), stream());
  });
}

void CudaBackend::exclusive_scan(const uint32_t* values, uint32_t* sums, Index count) {
  if (count == 0) return;
  run_cub("scan", [&](void* memory, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(memory, bytes, values, sums, static_cast<int>(count),
                                         stream());
  });
}

void CudaBackend::select(const uint8_t* flags, Index* chosen, Index* chosen_count, Index count) {
  if (count == 0) return fill(chosen_count, 0, sizeof(Index));
  const thrust::counting_iterator<Index> all(0);
  run_cub("select", [&](void* memory, size_t& bytes) {
    return cub::DeviceSelect::Flagged(memory, bytes, all, flags, chosen, chosen_count,
                                      static_cast<int>(count), stream());
  });
}

}  // namespace biotope
