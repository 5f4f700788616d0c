#version 450 core
#extension GL_GOOGLE_include_directive : require
// A ball as a soft spot of light. One too small to draw is widened, and keeps its total light.
#include "view.glsl"

layout(location = 0) in vec4 ball;
layout(location = 1) in vec4 srgb;

layout(location = 0) out vec2 corner;
layout(location = 1) flat out vec3 brightness;

void main() {
  float true_radius = ball.w * ball_scale;
  float radius = max(true_radius, 1.5 * pixel_at(ball.xyz));
  corner = quad_corner(gl_VertexID);
  brightness = from_srgb(srgb).rgb * (true_radius * true_radius / (radius * radius));
  vec3 across = space == kFlat ? vec3(corner, 0) : vec3(corner, 0) * mat3(to_camera);
  gl_Position = ball.w > 0 ? project(ball.xyz + radius * across) : kNowhere;
}
