#include "host/cpu/backend.hpp"
#include "sim/core/surveyor_on.hpp"

namespace biotope {

std::unique_ptr<Surveyor> CpuBackend::make_surveyor() {
  return std::make_unique<SurveyorOn<CpuBackend>>(*this);
}

}  // namespace biotope
