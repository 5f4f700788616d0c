// How what a back end paints gets into an OpenGL buffer. The thread that owns the context and the
// thread that owns the world may differ, and take turns: open, begin, end, close.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

namespace biotope {

class GlBridge {
 public:
  GlBridge() = default;
  GlBridge(const GlBridge&) = delete;
  GlBridge& operator=(const GlBridge&) = delete;
  virtual ~GlBridge() = default;

  /// For the user: "CUDA-OpenGL interop".
  [[nodiscard]] virtual const char* name() const = 0;

  /// On the context's thread: takes the buffer from OpenGL.
  virtual void open() = 0;

  /// On the world's thread: the memory to paint in, once OpenGL has done with it.
  virtual std::span<std::byte> begin() = 0;

  /// On the world's thread, once the device has written the first `bytes` of it.
  virtual void end(size_t /*bytes*/) {}

  /// On the context's thread: gives the buffer back. Returns what has yet to be copied into it.
  virtual std::span<const std::byte> close() = 0;
};

/// Makes a bridge to the OpenGL buffer of this name and size, on the context's thread.
using BridgeMaker = std::function<std::unique_ptr<GlBridge>(unsigned buffer, size_t bytes)>;

}  // namespace biotope
