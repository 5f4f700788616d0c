#include "render/instance_buffer.hpp"

#include <algorithm>
#include <array>

#include <glm/common.hpp>

#include "render/painter.hpp"

namespace biotope {
namespace {

/// The CPU's bridge. Picking reads what was painted, so the mapping is readable too.
class MappedBuffer final : public GlBridge {
 public:
  static constexpr GLbitfield kAccess =
      GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;

  MappedBuffer(GLuint buffer, size_t bytes)
      : memory_(static_cast<std::byte*>(
                    glMapNamedBufferRange(buffer, 0, static_cast<GLsizeiptr>(bytes), kAccess)),
                bytes) {
    gl::check("mapping a frame");
  }

  [[nodiscard]] const char* name() const override { return "a mapped buffer"; }

  void open() override { glFinish(); }
  std::span<std::byte> begin() override { return memory_; }
  std::span<const std::byte> close() override { return {}; }

 private:
  std::span<std::byte> memory_;
};

}  // namespace

GlBridge& InstanceBuffer::open() {
  drawing_ = {};
  if (needed_ > capacity_) {
    const size_t bytes = needed_ + needed_ / 4;
    // Should there be no room, a small sheet can still bring word of a smaller world.
    needed_ = kLeastBytes;
    bridge_.reset();
    capacity_ = 0;
    buffer_ = gl::make_buffer();
    glNamedBufferStorage(buffer_, static_cast<GLsizeiptr>(bytes), nullptr,
                         bridges_ ? GL_DYNAMIC_STORAGE_BIT : MappedBuffer::kAccess);
    gl::check("making room for a frame");
    bridge_ = bridges_ ? bridges_(buffer_, bytes) : std::make_unique<MappedBuffer>(buffer_, bytes);
    capacity_ = bytes;
  }
  bridge_->open();
  return *bridge_;
}

bool InstanceBuffer::close(const Drawing& drawing) {
  const auto copy = bridge_->close();
  if (!copy.empty()) {
    glNamedBufferSubData(buffer_, 0, static_cast<GLsizeiptr>(copy.size()), copy.data());
  }
  needed_ = drawing.bytes;
  if (needed_ > capacity_) return false;
  drawing_ = drawing;
  return true;
}

void InstanceBuffer::paint(Painter& painter, const Look& look,
                           const VisibleRegion& visible_region) {
  while (!close(painter.paint(open(), look, visible_region))) {
  }
}

std::optional<float> InstanceBuffer::ground_at(Vec2 point) const {
  const auto layer = std::ranges::find(drawing_.layers, Shape::kTerrain, &Layer::shape);
  if (layer == drawing_.layers.end()) return std::nullopt;
  const Vec2 last(layer->patch.samples - 1U);
  const Vec2 at = (point - layer->low) / (layer->high - layer->low) * last;
  if (!(at.x >= 0 && at.y >= 0 && at.x < last.x && at.y < last.y)) return std::nullopt;

  // Through a small buffer, since a driver moves one that is read from out of the GPU's memory.
  std::array<Ground, 4> corners{};
  const gl::Object staging = gl::make_buffer();
  glNamedBufferStorage(staging, sizeof corners, nullptr, GL_CLIENT_STORAGE_BIT);
  const glm::uvec2 cell(at);
  constexpr GLsizeiptr kPair = 2 * sizeof(Ground);
  for (uint32_t row = 0; row < 2; ++row) {
    const size_t sample = size_t{cell.y + row} * layer->patch.samples.x + cell.x;
    const auto from = static_cast<GLintptr>(layer->offset + sample * sizeof(Ground));
    glCopyNamedBufferSubData(buffer_, staging, from, row * kPair, kPair);
  }
  glGetNamedBufferSubData(staging, 0, sizeof corners, corners.data());
  const Vec2 share = glm::fract(at);
  return glm::mix(glm::mix(corners[0].height, corners[1].height, share.x),
                  glm::mix(corners[2].height, corners[3].height, share.x), share.y);
}

}  // namespace biotope
