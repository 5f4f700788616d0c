#include "host/lib/render/drawing_options.hpp"

#include "cuda/interop.hpp"
#include "render/gl.hpp"

namespace biotope {

Quality choose_quality(const RenderOptions& options) {
  const bool draws_well = !gl::is_software() && !gl::is_compute_card(gl::renderer_name());
  return {options.quality == "auto" ? draws_well : options.quality == "full",
          options.supersampling};
}

BridgeMaker choose_bridges(const std::string& backend, int gpu, const RenderOptions& options,
                           std::function<void(const std::string&)> notify) {
  if (backend != "cuda") return {};
  return options.no_interop ? copying_bridges(gpu) : interop_bridges(gpu, std::move(notify));
}

}  // namespace biotope
