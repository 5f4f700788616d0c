#include "cuda/backend.cuh"
#include "sim/core/surveyor_on.hpp"

namespace biotope {

std::unique_ptr<Surveyor> CudaBackend::make_surveyor() {
  return std::make_unique<SurveyorOn<CudaBackend>>(*this);
}

}  // namespace biotope
