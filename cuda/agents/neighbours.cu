#include "cuda/agents/cell_sort.cuh"
#include "sim/agents/nearest.hpp"

namespace biotope {

void resort(CudaBackend& backend, const Resorting& resorting) {
  sort_into_cells(backend, CellSort<AsMoved>{resorting, {resorting.plane.sites}});
}

void find_nearest(CudaBackend& backend, const NearestSearch& search) {
  backend.for_each_counted("nearest", search.count, search.most, search);
}

void flag_contacts(CudaBackend& backend, const ContactSearch& search) {
  const PlaneView& queries = search.queries;
  backend.for_each_counted("collide", queries.starts + queries.buckets, queries.capacity, search);
}

}  // namespace biotope
