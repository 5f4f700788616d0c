#include "host/lib/render/offscreen.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace biotope {
namespace {

/// OpenGL's function pointers and Dear ImGui's current context are the whole process's.
std::mutex drawing_mutex;

}  // namespace

OffscreenRenderer& OffscreenRenderer::of(Simulation::State& state, glm::ivec2 size,
                                         const RenderOptions& options) {
  constexpr int kLongestSide = 16384;
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > kLongestSide) {
    throw InputError(fmt::format("a picture's sides must be from 1 to {} pixels", kLongestSide));
  }
  if (options.quality != "auto" && options.quality != "light" && options.quality != "full") {
    throw InputError(
        fmt::format("the quality must be auto, light or full, not '{}'", options.quality));
  }
  if (options.supersampling < 1 || options.supersampling > 4)
    throw InputError("the supersampling must be from 1 to 4");
  auto& kept = state.renderer;
  if (!kept || kept->size_ != size || kept->options_ != options) {
    kept.reset();
    kept = std::make_shared<OffscreenRenderer>(state, size, options);
  }
  const auto look = read_settings<Look>(state.world().scene());
  kept->painter_.check_colouring(look.colour);
  if (!look.plot.empty()) check_plot(look.plot, state.world().display(), state.world().measure());
  return *kept;
}

OffscreenRenderer::OffscreenRenderer(Simulation::State& state, glm::ivec2 size,
                                     RenderOptions options)
    : world_(state.world()), size_(size), options_(std::move(options)), painter_(world_) {
  const std::lock_guard lock(drawing_mutex);
  const CurrentContext restore;
  context_.emplace(state.shared->gpu);
  const auto notify = [&state](const std::string& notice) { state.run.notices.push_back(notice); };
  const Vec2 share = Vec2(size) / Vec2(1280, 720);
  gl_.reset(new GlObjects{
      choose_quality(options_),
      InstanceBuffer(choose_bridges(state.device().backend(), state.shared->gpu, options_, notify)),
      Overlay(std::max(std::min(share.x, share.y), 0.8F))});
}

OffscreenRenderer::~OffscreenRenderer() {
  const std::lock_guard lock(drawing_mutex);
  const CurrentContext restore;
  if (context_) context_->make_current();
  gl_.reset();
  context_.reset();
}

Image OffscreenRenderer::draw(double seconds) {
  const std::lock_guard lock(drawing_mutex);
  const CurrentContext restore;
  if (!context_ || !context_->make_current()) throw RunError("the OpenGL context has been lost");
  const auto look = read_settings<Look>(world_.scene());
  const auto settings = read_settings<CameraSettings>(world_.scene());
  const Display display = world_.display();
  Camera camera = Camera::of_scene(display, settings, size_, seconds);
  paint(look, settings.follows, camera);
  keep_above_ground(camera, gl_->instance_buffer);
  gl_->renderer.draw(gl_->instance_buffer, camera, look, gl_->quality);
  sample_metrics();
  gl_->overlay.caption({look, gl_->instance_buffer.drawing().legend, camera, display, history_,
                        world_.step(), world_.time()},
                       gl_->renderer.picture());
  description_ =
      fmt::format("drawn by {} from {}", gl::renderer_name(), gl_->instance_buffer.route());
  return read_image(gl_->renderer.picture(), size_);
}

void OffscreenRenderer::sample_metrics() {
  if (!read_settings<Look>(world_.scene()).plot.empty())
    history_.add(world_.step(), world_.measure());
}

void OffscreenRenderer::paint(const Look& look, bool follows, Camera& camera) {
  InstanceBuffer& buffer = gl_->instance_buffer;
  if (!follows) return buffer.paint(painter_, look, camera.visible_region());
  camera.pose.target = followed_target_.value_or(camera.pose.target);
  for (bool fitted = false; !fitted;) {
    const Drawing& drawing = painter_.paint(buffer.open(), look, camera.visible_region());
    if (painter_.fits()) follow(camera);
    fitted = buffer.close(drawing);
  }
  camera.pose.target = followed_target_.value_or(camera.pose.target);
}

/// When its subject dies, the camera takes the nearest.
void OffscreenRenderer::follow(const Camera& camera) {
  const std::vector<Rows> tables = world_.shown_tables();
  if (tables.empty()) return;
  if (!followed_ || !painter_.find(*followed_))
    followed_ = painter_.pick(camera.probe(camera.size / 2.0F, 1e6F), tables.front().table->name());
  const auto row = followed_ ? painter_.find(*followed_) : std::nullopt;
  const auto shape = row && followed_ ? painter_.shape_of(followed_->table, *row) : std::nullopt;
  if (!shape) return;
  // It glides, unless the subject has gone round the world's edge.
  const Vec3 from = followed_target_.value_or(shape->centre);
  const bool jumps = glm::distance(from, shape->centre) > 2 * camera.pose.span;
  followed_target_ = glm::mix(from, shape->centre, jumps ? 1 : 0.2F);
}

Image Simulation::render(int width, int height, const RenderOptions& options, double seconds) {
  const auto lock = state().shared->lock();
  if (!std::isfinite(seconds)) throw InputError("the camera's time must be finite");
  return OffscreenRenderer::of(*state_, {width, height}, options).draw(seconds);
}

}  // namespace biotope
