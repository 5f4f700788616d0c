// cuFFT, opened on first use, so that a package need not carry it.
#pragma once

#include <cuda_runtime_api.h>

#include <array>

namespace biotope {

/// A 3D transform of a real mesh and its inverse, neither normalised. Make it outside capture.
class CudaFft {
 public:
  /// `sides` runs along x, y and z, and x varies fastest. The spectrum has x / 2 + 1 waves along x.
  CudaFft(std::array<int, 3> sides, cudaStream_t stream);

  void forward(float* mesh, float2* spectrum) const;

  /// It overwrites the spectrum, which must be Hermitian.
  void backward(float2* spectrum, float* mesh) const;

 private:
  class Plan {
   public:
    Plan(std::array<int, 3> sides, bool forward);
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;
    ~Plan();

    [[nodiscard]] int handle() const { return handle_; }

   private:
    int handle_ = 0;
  };

  Plan forward_;
  Plan backward_;
};

}  // namespace biotope
