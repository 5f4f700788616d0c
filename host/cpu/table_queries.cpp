#include "host/cpu/backend.hpp"
#include "sim/view/table_queries_on.hpp"

namespace biotope {

std::unique_ptr<TableQueries> CpuBackend::make_queries() {
  return std::make_unique<TableQueriesOn<CpuBackend>>(*this);
}

}  // namespace biotope
