#include "cuda/backend.cuh"
#include "sim/view/table_queries_on.hpp"

namespace biotope {

std::unique_ptr<TableQueries> CudaBackend::make_queries() {
  return std::make_unique<TableQueriesOn<CudaBackend>>(*this);
}

}  // namespace biotope
