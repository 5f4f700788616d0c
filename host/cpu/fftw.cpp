#include "host/cpu/fftw.hpp"

#include <fftw3.h>

#include <mutex>
#include <vector>

#include "biotope/error.hpp"
#include "sim/engine/shared_library.hpp"

namespace biotope {
namespace {

constexpr unsigned kFlags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;

struct Fftw {
  SharedLibrary library{"libfftw3f.so.3", "cutoff = \"ewald\" needs FFTW on the CPU",
                        "install it, as libfftw3-single3 on Debian and Ubuntu"};

  decltype(&fftwf_plan_guru_dft) plan_guru_dft = library.function("fftwf_plan_guru_dft");
  decltype(&fftwf_plan_guru_dft_r2c) plan_guru_dft_r2c =
      library.function("fftwf_plan_guru_dft_r2c");
  decltype(&fftwf_plan_guru_dft_c2r) plan_guru_dft_c2r =
      library.function("fftwf_plan_guru_dft_c2r");
  decltype(&fftwf_execute_dft) execute_dft = library.function("fftwf_execute_dft");
  decltype(&fftwf_execute_dft_r2c) execute_dft_r2c = library.function("fftwf_execute_dft_r2c");
  decltype(&fftwf_execute_dft_c2r) execute_dft_c2r = library.function("fftwf_execute_dft_c2r");
  decltype(&fftwf_destroy_plan) destroy_plan = library.function("fftwf_destroy_plan");

  std::mutex planning;  ///< Only running a plan is thread-safe.
};

Fftw& fftw() {
  static Fftw opened;
  return opened;
}

fftwf_iodim to_fftw(FftAxis axis) { return {axis.length, axis.in_stride, axis.out_stride}; }
fftwf_complex* to_fftw(FftPlan::Complex* values) {
  return reinterpret_cast<fftwf_complex*>(values);
}

std::vector<fftwf_iodim> to_fftw(std::span<const FftAxis> axes) {
  std::vector<fftwf_iodim> converted;
  for (const FftAxis axis : axes) converted.push_back(to_fftw(axis));
  return converted;
}

}  // namespace

FftPlan::FftPlan(fftwf_plan_s* plan) : plan_(plan) {
  if (plan == nullptr) throw RunError("FFTW cannot transform a mesh of this size");
}

FftPlan::~FftPlan() {
  const std::lock_guard lock(fftw().planning);
  fftw().destroy_plan(plan_);
}

FftPlan FftPlan::real_to_complex(std::span<const FftAxis> axes, float* in, Complex* out) {
  const std::lock_guard lock(fftw().planning);
  return FftPlan(fftw().plan_guru_dft_r2c(static_cast<int>(axes.size()), to_fftw(axes).data(), 0,
                                          nullptr, in, to_fftw(out), kFlags));
}

FftPlan FftPlan::complex_to_real(std::span<const FftAxis> axes, Complex* in, float* out) {
  const std::lock_guard lock(fftw().planning);
  return FftPlan(fftw().plan_guru_dft_c2r(static_cast<int>(axes.size()), to_fftw(axes).data(), 0,
                                          nullptr, to_fftw(in), out, kFlags));
}

FftPlan FftPlan::complex_to_complex(FftAxis axis, FftAxis repeats, bool forward, Complex* in,
                                    Complex* out) {
  const fftwf_iodim along = to_fftw(axis);
  const fftwf_iodim across = to_fftw(repeats);
  const std::lock_guard lock(fftw().planning);
  return FftPlan(fftw().plan_guru_dft(1, &along, 1, &across, to_fftw(in), to_fftw(out),
                                      forward ? FFTW_FORWARD : FFTW_BACKWARD, kFlags));
}

void FftPlan::run(float* in, Complex* out) const {
  fftw().execute_dft_r2c(plan_, in, to_fftw(out));
}
void FftPlan::run(Complex* in, float* out) const {
  fftw().execute_dft_c2r(plan_, to_fftw(in), out);
}
void FftPlan::run(Complex* in, Complex* out) const {
  fftw().execute_dft(plan_, to_fftw(in), to_fftw(out));
}

}  // namespace biotope
