#pragma once

#include <memory>

namespace biotope {

/// An OpenGL context with no window, through EGL. It is current on this thread while it lives.
class HeadlessContext {
 public:
  /// `cuda_gpu` is the GPU to prefer, so that interop works; -1 for any.
  explicit HeadlessContext(int cuda_gpu = -1);
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  bool open(unsigned platform, void* device);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace biotope
