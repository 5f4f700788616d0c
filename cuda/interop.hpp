// From kernels to OpenGL. This header is the same with and without CUDA in the build.
#pragma once

#include <optional>
#include <string>

#include "sim/view/gl_bridge.hpp"

namespace biotope {

/// The GPU that draws for this thread's OpenGL context; nothing if that is no CUDA device.
std::optional<int> gpu_of_gl_context();

/// Bridges that let kernels on `gpu` write into the buffer itself. If the driver refuses, `notify`
/// hears why, once, and this and all later bridges copy through pinned memory.
BridgeMaker interop_bridges(int gpu, std::function<void(const std::string&)> notify);

/// Bridges that always copy through pinned memory.
BridgeMaker copying_bridges(int gpu);

}  // namespace biotope
