#include "render/camera.hpp"

#include <algorithm>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace biotope {
namespace {

constexpr float kMargin = 1.06F;

/// Depth does not matter in a plane, but a ray has to start somewhere.
constexpr float kHeightAbovePlane = 1000;

float half_height(const Camera& camera) { return std::tan(glm::radians(camera.field_of_view) / 2); }

/// The least span that shows every corner of the world, looking at its middle.
float span_that_fits(const Camera& camera) {
  const Vec3 half = (camera.high - camera.low) / 2.0F;
  const float aspect = camera.size.x / camera.size.y;
  float span = 1e-6F;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 side = 2.0F * Vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 1.0F;
    const Vec3 seen = (half * side) * camera.axes();
    const float reach = kMargin * std::max(std::abs(seen.x) / aspect, std::abs(seen.y));
    span = std::max(span, 2 * (reach + (camera.flat() ? 0 : seen.z * half_height(camera))));
  }
  return span;
}

/// `turning` fits the world from every side, so that an orbit keeps its distance.
Pose pose_of(Camera camera, const PoseSettings& settings, bool turning) {
  Pose pose{(camera.low + camera.high) / 2.0F, settings.span, settings.azimuth, settings.elevation};
  for (size_t axis = 0; axis < settings.target.size(); ++axis) {
    pose.target[static_cast<int>(axis)] = static_cast<float>(settings.target[axis]);
  }
  camera.pose = pose;
  for (int side = 0; settings.span == 0 && side < (turning ? 12 : 1); ++side) {
    pose.span = std::max(pose.span, span_that_fits(camera));
    camera.pose.azimuth += 15;
  }
  pose.span /= settings.zoom;
  return pose;
}

/// A Catmull-Rom spline that starts and ends at rest. Spans blend as ratios, so zooms look steady.
Pose pose_between(const Camera& camera, const std::vector<CameraSettings::Keyframe>& keyframes,
                  float time) {
  const auto after = std::ranges::upper_bound(keyframes, time, {}, &CameraSettings::Keyframe::time);
  if (after == keyframes.begin()) return pose_of(camera, keyframes.front().pose, false);
  if (after == keyframes.end()) return pose_of(camera, keyframes.back().pose, false);

  const auto before = after - 1;
  const float length = after->time - before->time;
  const float t = (time - before->time) / length;
  Pose sum{.span = 0};
  const auto add = [&](auto keyframe, float weight) {
    const Pose pose = pose_of(camera, keyframe->pose, false);
    sum.target += weight * pose.target;
    sum.span += weight * std::log(pose.span);
    sum.azimuth += weight * pose.azimuth;
    sum.elevation += weight * pose.elevation;
  };
  const auto add_slope = [&](auto keyframe, float weight) {
    if (keyframe == keyframes.begin() || keyframe + 1 == keyframes.end()) return;
    const float share = weight * length / (keyframe[1].time - keyframe[-1].time);
    add(keyframe + 1, share);
    add(keyframe - 1, -share);
  };
  add(before, 1 - t * t * (3 - 2 * t));
  add(after, t * t * (3 - 2 * t));
  add_slope(before, t * (1 - t) * (1 - t));
  add_slope(after, t * t * (t - 1));
  return {sum.target, std::exp(sum.span), sum.azimuth, std::clamp(sum.elevation, -89.0F, 89.0F)};
}

}  // namespace

Camera Camera::of_scene(const Display& display, const CameraSettings& settings, Vec2 size,
                        double seconds) {
  using Motion = CameraSettings::Motion;
  Camera camera{display.space, display.low, display.high, size, settings.field_of_view};
  const bool orbits = settings.motion == Motion::kOrbit;
  camera.pose = settings.motion == Motion::kKeyframes
                    ? pose_between(camera, settings.keyframes, static_cast<float>(seconds))
                    : pose_of(camera, settings.pose, orbits);
  if (orbits) camera.orbit({std::fmod(settings.orbit_speed * seconds, 360), 0});
  return camera;
}

float Camera::distance() const {
  return flat() ? kHeightAbovePlane : pose.span / 2 / half_height(*this);
}

Vec3 Camera::eye() const { return pose.target + distance() * axes()[2]; }

glm::mat3 Camera::axes() const {
  if (flat()) return glm::mat3(1.0F);
  const float azimuth = glm::radians(pose.azimuth);
  const float elevation = glm::radians(pose.elevation);
  const Vec3 right(std::cos(azimuth), std::sin(azimuth), 0);
  const Vec3 backward(std::cos(elevation) * Vec2(right.y, -right.x), std::sin(elevation));
  return {right, glm::cross(backward, right), backward};
}

Vec2 Camera::lens() const {
  return Vec2(size.y / size.x, 1) / (flat() ? pose.span / 2 : half_height(*this));
}

VisibleRegion Camera::visible_region() const {
  const auto pixels = static_cast<uint32_t>(size.x * size.y);
  if (!flat()) return {.pixels = pixels};
  return {Vec2(pose.target) - 1.0F / lens(), Vec2(pose.target) + 1.0F / lens(), pixels};
}

PickRay Camera::probe(Vec2 pixel, float slack_pixels) const {
  const Vec2 offset = (2.0F * pixel / size - 1.0F) * Vec2(1, -1) / lens();
  const float slack = slack_pixels * 2 / (lens().y * size.y);
  if (flat()) return {eye() + Vec3(offset, 0), {0, 0, -1}, slack, 0};
  return {eye(), glm::normalize(axes() * Vec3(offset, -1)), 0, slack};
}

std::optional<Vec2> Camera::pixel_of(Vec3 point) const {
  const Vec3 seen = (point - eye()) * axes();
  if (!flat() && seen.z >= 0) return std::nullopt;
  return (Vec2(seen) * lens() * Vec2(1, -1) / (flat() ? 1 : -seen.z) + 1.0F) * size / 2.0F;
}

float Camera::pixel_size_at(Vec3 point) const {
  return (flat() ? 1 : glm::distance(point, eye())) * 2 / (lens().y * size.y);
}

Vec3 Camera::point_at(Vec2 pixel, Vec3 anchor) const {
  const PickRay ray = probe(pixel, 0);
  if (flat()) return {Vec2(ray.origin), anchor.z};
  const Vec3 backward = axes()[2];
  return ray.origin + ray.direction * (glm::dot(anchor - ray.origin, backward) /
                                       glm::dot(ray.direction, backward));
}

void Camera::frame_all() {
  pose.target = (low + high) / 2.0F;
  pose.span = span_that_fits(*this);
}

void Camera::pan(Vec2 pixels) {
  pose.target += axes() * Vec3(-pixels.x, pixels.y, 0) * (pose.span / size.y);
}

void Camera::zoom(float factor, Vec2 pixel) {
  // Closer than this, float32 could no longer place things smoothly.
  const float whole = glm::distance(low, high);
  const float span = std::clamp(pose.span / factor, 5e-5F * whole, 50 * whole);
  pose.target = glm::mix(point_at(pixel, pose.target), pose.target, span / pose.span);
  pose.span = span;
}

void Camera::orbit(Vec2 degrees) {
  pose.azimuth += degrees.x;
  pose.elevation = std::clamp(pose.elevation + degrees.y, -89.0F, 89.0F);
}

void Camera::look_around(Vec2 degrees) {
  const Vec3 before = eye();
  orbit(degrees);
  pose.target += before - eye();
}

void Camera::fly(Vec3 spans) {
  const Vec3 way = flat() ? Vec3(spans.x, spans.y, 0)
                          : axes() * Vec3(spans.x, 0, -spans.y) + Vec3(0, 0, spans.z);
  pose.target += way * pose.span;
}

}  // namespace biotope
