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

bool outdoors(const ViewerState& state) {
  return state.view.camera.space == Display::Space::kOutdoors;
}

void draw_ring(const Area& picture, Vec2 centre, float radius, Colour colour) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(im(picture.low), im(picture.low + picture.size));
  list.AddCircle(im(centre), radius, IM_COL32(0, 0, 0, 140), 48, em() / 4);
  list.AddCircle(im(centre), radius, packed(colour), 48, em() / 9);
  list.PopClipRect();
}

}  // namespace

void Pointer::update(ViewerState& state, const Window::Input& input, const Area& picture,
                     const Renderer& renderer) {
  const ImGuiIO& io = ImGui::GetIO();
  pixels_per_unit_ = state.view.camera.size.y / picture.size.y;
  const Vec2 pixel = (vec(io.MousePos) - picture.low) * pixels_per_unit_;
  const bool over = !io.WantCaptureMouse && ImGui::IsMousePosValid();
  const bool flying = fly(state, input);

  bool pressed = false;
  for (int button = 0; over && button_ < 0 && button < 3; ++button) {
    if (!ImGui::IsMouseClicked(button)) continue;
    button_ = button;
    pressed = true;
    dragged_ = false;
  }
  if (over && io.MouseWheel != 0) {
    state.view.camera.zoom(std::pow(kZoomPerNotch, io.MouseWheel),
                           state.view.follows ? state.view.camera.size / 2.0F : pixel);
    state.view.camera_is_scripted = false;
  }
  const bool strokes = state.has_ring();
  if (strokes && over) {
    draw_ring(picture, vec(io.MousePos), state.tools.brush_pixels,
              state.tools.tool == Tool::kErase ? kAlarm
              : state.tools.tool == Tool::kForce
                  ? kAccent
                  : state.received.report.display.brushes[state.tools.brush].colour);
  }
  if (button_ < 0) return;

  const bool released = !ImGui::IsMouseDown(button_);
  const bool uses_tool = button_ == 0 && !io.KeyShift;
  dragged_ |= !pressed && ImGui::IsMouseDragging(button_, 3);
  const bool picks = state.tools.tool == Tool::kMove ? pressed : !strokes && released && !dragged_;
  if (uses_tool && picks) {
    if (state.tools.tool == Tool::kBond && state.tools.selection)
      state.tools.bond_from = state.tools.selection->subject;
    state.deselect();
    state.tools.click = state.view.camera.probe(pixel, kClickSlack * pixels_per_unit_);
    state.tools.click->ball_scale = state.look().size;
  } else if (uses_tool && strokes) {
    if (!released) stroke(state, pixel, renderer, pressed);
  } else if (uses_tool && state.tools.tool == Tool::kMove) {
    if (dragged_ && (released || state.caught_up())) move_selection(state, pixel);
  } else if (dragged_) {
    drag_camera(state, flying, vec(io.MouseDelta) * pixels_per_unit_);
  }
  if (released) button_ = -1;
}

bool Pointer::fly(ViewerState& state, const Window::Input& input) const {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || state.panels.dialog != Dialog::kNone) return false;
  const auto axis = [&](int more, int less) {
    return static_cast<int>(input.held(more)) - static_cast<int>(input.held(less));
  };
  const Vec3 way(axis(GLFW_KEY_D, GLFW_KEY_A), axis(GLFW_KEY_W, GLFW_KEY_S),
                 axis(GLFW_KEY_E, GLFW_KEY_Q));
  if (way == Vec3(0)) return false;
  state.view.camera.fly(way * kSpansPerSecond * std::min(io.DeltaTime, 0.1F) *
                        (io.KeyShift ? 4.0F : 1));
  state.view.camera_is_scripted = state.view.follows = false;
  return true;
}

void Pointer::drag_camera(ViewerState& state, bool flying, Vec2 moved) const {
  Camera& camera = state.view.camera;
  const Vec2 degrees = Vec2(-moved.x, moved.y) * kDegreesPerPicture / camera.size.y;
  state.view.camera_is_scripted = false;
  if (flying && !camera.flat()) {
    camera.look_around(degrees / 2.0F);
  } else if (camera.flat() || button_ == 2 || ImGui::GetIO().KeyShift) {
    camera.pan(moved);
    state.view.follows = false;
  } else {
    camera.orbit(degrees);
  }
}

void Pointer::move_selection(ViewerState& state, Vec2 pixel) const {
  if (!state.tools.selection || !state.tools.selection->shape) return;
  const Vec3 from = state.tools.selection->shape->centre;
  Vec3 to = state.view.camera.point_at(pixel, from);
  if (outdoors(state)) {
    // Across the ground, not up into the air.
    const PickRay ray = state.view.camera.probe(pixel, 0);
    const float reach = (from.z - ray.origin.z) / ray.direction.z;
    if (!(reach > 0 && reach < 20 * state.view.camera.distance())) return;
    to = ray.origin + reach * ray.direction;
  }
  state.edit({.kind = Edit::Kind::kMove, .at = to, .subject = state.tools.selection->subject});
}

void Pointer::stroke(ViewerState& state, Vec2 pixel, const Renderer& renderer, bool pressed) {
  // Dabs must not pile up behind a slow step.
  const bool due = state.caught_up() && ImGui::GetTime() - dabbed_at_ >= kSecondsBetweenDabs;
  if (!pressed && !due) return;
  dabbed_at_ = ImGui::GetTime();

  const Camera& camera = state.view.camera;
  const bool erases = state.tools.tool == Tool::kErase;
  // In open space a brush works at the depth of the target, or a stroke would grow toward the eye.
  const bool on_surface = outdoors(state) || (erases && !camera.flat());
  const auto surface = on_surface ? renderer.point_at(camera, pixel) : std::nullopt;
  if (outdoors(state) && !surface) return;
  const Vec3 at = surface.value_or(camera.point_at(pixel, camera.pose.target));
  Edit edit{.kind = erases ? Edit::Kind::kErase : Edit::Kind::kBrush,
            .at = at,
            .radius = state.tools.brush_pixels * pixels_per_unit_ * camera.pixel_size_at(at)};
  if (state.tools.tool == Tool::kForce) {
    edit.kind = state.tools.force;
    edit.speed = state.tools.force_strength * state.received.report.display.stirring_speed;
    edit.axis = camera.axes()[2];
  } else {
    edit.brush = state.tools.brush;
    edit.amount = static_cast<uint32_t>(state.tools.brush_amount);
  }
  state.edit(std::move(edit));
}

void mark_selection(const ViewerState& state, const Area& picture) {
  if (!state.tools.selection || !state.tools.selection->shape) return;
  const auto ring = [&](const Ball& ball, float gap, Colour colour) {
    const auto pixel = state.view.camera.pixel_of(ball.centre);
    if (!pixel) return;
    const float units_per_pixel = picture.size.y / state.view.camera.size.y;
    const float radius =
        ball.radius * state.look().size / state.view.camera.pixel_size_at(ball.centre);
    draw_ring(picture, picture.low + *pixel * units_per_pixel, radius * units_per_pixel + gap,
              colour);
  };
  if (state.tools.whole_molecule) {
    for (const Ball& mark : state.tools.selection->inspection.marks) ring(mark, 0, kAccent);
  }
  ring(*state.tools.selection->shape, 0.4F * em(), rgb(0xFFFFFF));
}

}  // namespace biotope::ui
