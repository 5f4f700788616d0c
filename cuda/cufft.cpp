#include "cuda/cufft.hpp"

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/shared_library.hpp"

namespace biotope {
namespace {

// From cufft.h, which a toolkit without its libraries lacks.
constexpr int kRealToComplex = 0x2A;
constexpr int kComplexToReal = 0x2C;
constexpr int kAllocationFailed = 2;

struct Cufft {
  // The version that came with this runtime needs no newer driver than the runtime does.
  SharedLibrary library{
      CUDART_VERSION >= 13000 ? "libcufft.so.12" : "libcufft.so.11",
      "cutoff = \"ewald\" needs cuFFT on a GPU",
      "install the CUDA toolkit's libcufft and put its folder in LD_LIBRARY_PATH, "
      "or use --backend cpu"};

  int (*plan_3d)(int*, int, int, int, int) = library.function("cufftPlan3d");
  int (*set_stream)(int, cudaStream_t) = library.function("cufftSetStream");
  int (*real_to_complex)(int, float*, float2*) = library.function("cufftExecR2C");
  int (*complex_to_real)(int, float2*, float*) = library.function("cufftExecC2R");
  int (*destroy)(int) = library.function("cufftDestroy");
};

const Cufft& cufft() {
  static const Cufft kOpened;
  return kOpened;
}

void check_cufft(int result, const char* action) {
  if (result == 0) return;
  throw RunError(
      result == kAllocationFailed
          ? "the GPU has too little memory left for Ewald's mesh; raise accuracy, or lower count"
          : fmt::format("cuFFT could not {} (cufftResult {})", action, result));
}

}  // namespace

CudaFft::Plan::Plan(std::array<int, 3> sides, bool forward) {
  check_cufft(cufft().plan_3d(&handle_, sides[2], sides[1], sides[0],
                              forward ? kRealToComplex : kComplexToReal),
              "plan a transform");
}

// A failure here is sticky, and the next checked call reports it.
CudaFft::Plan::~Plan() { cufft().destroy(handle_); }

CudaFft::CudaFft(std::array<int, 3> sides, cudaStream_t stream)
    : forward_(sides, true), backward_(sides, false) {
  for (const Plan* plan : {&forward_, &backward_}) {
    check_cufft(cufft().set_stream(plan->handle(), stream), "take the stream");
  }
}

void CudaFft::forward(float* mesh, float2* spectrum) const {
  check_cufft(cufft().real_to_complex(forward_.handle(), mesh, spectrum), "transform the charges");
}

void CudaFft::backward(float2* spectrum, float* mesh) const {
  check_cufft(cufft().complex_to_real(backward_.handle(), spectrum, mesh),
              "transform the potential");
}

}  // namespace biotope
