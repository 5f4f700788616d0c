#pragma once

#include <functional>
#include <string>

#include "biotope/options.hpp"
#include "render/view.hpp"
#include "sim/view/gl_bridge.hpp"

namespace biotope {

/// "auto" is light on a software rasteriser or a data-centre GPU. Needs a context.
Quality choose_quality(const RenderOptions& options);

/// How frames get from this back end to OpenGL.
BridgeMaker choose_bridges(const std::string& backend, int gpu, const RenderOptions& options,
                           std::function<void(const std::string&)> notify);

}  // namespace biotope
