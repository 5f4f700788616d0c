// Single-precision FFTW, opened on first use.
#pragma once

#include <complex>
#include <span>

struct fftwf_plan_s;

namespace biotope {

/// A transform's length along an axis, or its number of repeats, with the strides of the input and
/// of the output in their own elements.
struct FftAxis {
  int length;
  int in_stride;
  int out_stride;
};

/// One transform, not normalised, from one array to another. It is planned by estimate, never by
/// timing, so that its rounding is the same in every run. Any thread may run it, on any arrays that
/// start on a cache line.
class FftPlan {
 public:
  using Complex = std::complex<float>;

  static FftPlan real_to_complex(std::span<const FftAxis> axes, float* in, Complex* out);
  static FftPlan complex_to_real(std::span<const FftAxis> axes, Complex* in, float* out);
  static FftPlan complex_to_complex(FftAxis axis, FftAxis repeats, bool forward, Complex* in,
                                    Complex* out);

  FftPlan(const FftPlan&) = delete;
  FftPlan& operator=(const FftPlan&) = delete;
  ~FftPlan();

  // Each may overwrite its input.
  void run(float* in, Complex* out) const;
  void run(Complex* in, float* out) const;
  void run(Complex* in, Complex* out) const;

 private:
  explicit FftPlan(fftwf_plan_s* plan);

  fftwf_plan_s* plan_;
};

}  // namespace biotope
