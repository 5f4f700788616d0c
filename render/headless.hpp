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

  /// On this thread, once it is current on no other. False if that fails.
  bool make_current() const noexcept;  // NOLINT(modernize-use-nodiscard)

 private:
  bool open(unsigned platform, void* device);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

/// When it ends, the EGL context that was current on this thread at its start, if any, is so again.
class CurrentContext {
 public:
  CurrentContext();
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;
  ~CurrentContext();

 private:
  void* display_;
  void* draw_;
  void* read_;
  void* context_;
};

}  // namespace biotope
