#include "render/ui/pointer.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>
#include <glm/geometric.hpp>

#include "render/ui/widgets.hpp"

namespace biotope::ui {
namespace {

constexpr float kDegreesPerPicture = 200;
constexpr float kZoomPerNotch = 1.2F;
constexpr float kSpansPerSecond = 0.9F;
constexpr float kClickSlack = 8;
constexpr double kSecondsBetweenDabs = 0.06;

bool outdoors(const Desk& desk) { return desk.camera.space == Display::Space::kOutdoors; }

void draw_ring(const Area& picture, Vec2 centre, float radius, Colour colour) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(im(picture.low), im(picture.low + picture.size));
  list.AddCircle(im(centre), radius, IM_COL32(0, 0, 0, 140), 48, em() / 4);
  list.AddCircle(im(centre), radius, packed(colour), 48, em() / 9);
  list.PopClipRect();
}

}  // namespace

void Pointer::update(Desk& desk, const Window::Input& input, const Area& picture,
                     const Renderer& renderer) {
  const ImGuiIO& io = ImGui::GetIO();
  pixels_per_unit_ = desk.camera.size.y / picture.size.y;
  const Vec2 pixel = (vec(io.MousePos) - picture.low) * pixels_per_unit_;
  const bool over = !io.WantCaptureMouse && ImGui::IsMousePosValid();
  const bool flying = fly(desk, input);

  bool pressed = false;
  for (int button = 0; over && button_ < 0 && button < 3; ++button) {
    if (!ImGui::IsMouseClicked(button)) continue;
    button_ = button;
    pressed = true;
    dragged_ = false;
  }
  if (over && io.MouseWheel != 0) {
    desk.camera.zoom(std::pow(kZoomPerNotch, io.MouseWheel),
                     desk.follows ? desk.camera.size / 2.0F : pixel);
    desk.camera_is_scripted = false;
  }
  const bool dabs = desk.tool == Tool::kBrush || desk.tool == Tool::kErase;
  if (dabs && over) {
    draw_ring(picture, vec(io.MousePos), desk.brush_pixels,
              desk.tool == Tool::kErase ? kAlarm : desk.report.display.brushes[desk.brush].colour);
  }
  if (button_ < 0) return;

  const bool released = !ImGui::IsMouseDown(button_);
  const bool uses_tool = button_ == 0 && !io.KeyShift;
  dragged_ |= !pressed && ImGui::IsMouseDragging(button_, 3);
  const bool picks = desk.tool == Tool::kMove ? pressed : !dabs && released && !dragged_;
  if (uses_tool && picks) {
    if (desk.tool == Tool::kBond && desk.selection) desk.bond_from = desk.selection->subject;
    desk.deselect();
    desk.click = desk.camera.probe(pixel, kClickSlack * pixels_per_unit_);
    desk.click->ball_scale = desk.look().size;
  } else if (uses_tool && dabs) {
    if (!released) dab(desk, pixel, renderer, pressed);
  } else if (uses_tool && desk.tool == Tool::kMove) {
    if (dragged_ && (released || desk.caught_up())) move_selection(desk, pixel);
  } else if (dragged_) {
    drag_camera(desk, flying, vec(io.MouseDelta) * pixels_per_unit_);
  }
  if (released) button_ = -1;
}

bool Pointer::fly(Desk& desk, const Window::Input& input) const {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || desk.dialog != Dialog::kNone) return false;
  const auto axis = [&](int more, int less) {
    return static_cast<int>(input.held(more)) - static_cast<int>(input.held(less));
  };
  const Vec3 way(axis(GLFW_KEY_D, GLFW_KEY_A), axis(GLFW_KEY_W, GLFW_KEY_S),
                 axis(GLFW_KEY_E, GLFW_KEY_Q));
  if (way == Vec3(0)) return false;
  desk.camera.fly(way * kSpansPerSecond * std::min(io.DeltaTime, 0.1F) * (io.KeyShift ? 4.0F : 1));
  desk.camera_is_scripted = desk.follows = false;
  return true;
}

void Pointer::drag_camera(Desk& desk, bool flying, Vec2 moved) const {
  Camera& camera = desk.camera;
  const Vec2 degrees = Vec2(-moved.x, moved.y) * kDegreesPerPicture / camera.size.y;
  desk.camera_is_scripted = false;
  if (flying && !camera.flat()) {
    camera.look_around(degrees / 2.0F);
  } else if (camera.flat() || button_ == 2 || ImGui::GetIO().KeyShift) {
    camera.pan(moved);
    desk.follows = false;
  } else {
    camera.orbit(degrees);
  }
}

void Pointer::move_selection(Desk& desk, Vec2 pixel) const {
  if (!desk.selection || !desk.selection->shape) return;
  const Vec3 from = desk.selection->shape->centre;
  Vec3 to = desk.camera.point_at(pixel, from);
  if (outdoors(desk)) {
    // Across the ground, not up into the air.
    const Probe ray = desk.camera.probe(pixel, 0);
    const float reach = (from.z - ray.origin.z) / ray.direction.z;
    if (!(reach > 0 && reach < 20 * desk.camera.distance())) return;
    to = ray.origin + reach * ray.direction;
  }
  desk.edit({.kind = Edit::Kind::kMove, .at = to, .subject = desk.selection->subject});
}

void Pointer::dab(Desk& desk, Vec2 pixel, const Renderer& renderer, bool pressed) {
  // Dabs must not pile up behind a slow step.
  const bool due = desk.caught_up() && ImGui::GetTime() - dabbed_at_ >= kSecondsBetweenDabs;
  if (!pressed && !due) return;
  dabbed_at_ = ImGui::GetTime();

  const Camera& camera = desk.camera;
  const bool erases = desk.tool == Tool::kErase;
  // In open space a brush works at the depth of the target, or a stroke would grow toward the eye.
  const bool on_surface = outdoors(desk) || (erases && !camera.flat());
  const auto surface = on_surface ? renderer.point_at(camera, pixel) : std::nullopt;
  if (outdoors(desk) && !surface) return;
  const Vec3 at = surface.value_or(camera.point_at(pixel, camera.pose.target));
  desk.edit({.kind = erases ? Edit::Kind::kErase : Edit::Kind::kBrush,
             .at = at,
             .radius = desk.brush_pixels * pixels_per_unit_ * camera.pixel_size_at(at),
             .brush = desk.brush,
             .amount = static_cast<uint32_t>(desk.brush_amount)});
}

void mark_selection(const Desk& desk, const Area& picture) {
  if (!desk.selection || !desk.selection->shape) return;
  const auto ring = [&](const Ball& ball, float gap, Colour colour) {
    const auto pixel = desk.camera.pixel_of(ball.centre);
    if (!pixel) return;
    const float units_per_pixel = picture.size.y / desk.camera.size.y;
    const float radius = ball.radius * desk.look().size / desk.camera.pixel_size_at(ball.centre);
    draw_ring(picture, picture.low + *pixel * units_per_pixel, radius * units_per_pixel + gap,
              colour);
  };
  if (desk.whole_molecule) {
    for (const Ball& mark : desk.selection->inspection.marks) ring(mark, 0, kAccent);
  }
  ring(*desk.selection->shape, 0.4F * em(), rgb(0xFFFFFF));
}

}  // namespace biotope::ui
