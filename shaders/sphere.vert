#version 450 core
#extension GL_GOOGLE_include_directive : require
// A square that just covers the sphere, touching it at the point nearest to the eye.
#include "view.glsl"

layout(location = 0) in vec4 ball;
layout(location = 1) in vec4 srgb;

layout(location = 0) out vec3 corner;  // From the centre, in radii.
layout(location = 1) flat out vec4 sphere;
layout(location = 2) flat out vec4 colour;

void main() {
  float true_radius = ball.w * ball_scale;
  float range = distance(eye, ball.xyz);
  // Anything smaller would sparkle. It is dimmed instead.
  float radius = casting ? true_radius : max(true_radius, 0.6 * pixel * range);
  vec3 toward = casting ? light : (eye - ball.xyz) / range;
  vec3 right = normalize(cross(abs(toward.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0), toward));
  float half_side = casting ? 1.0 : sqrt(max(range - radius, 0.0) / (range + radius));
  vec2 across = quad_corner(gl_VertexID) * half_side;

  corner = (casting ? vec3(0) : toward) + across.x * right + across.y * cross(toward, right);
  sphere = vec4(ball.xyz, radius);
  colour = from_srgb(srgb);
  colour.rgb *= mix(0.4, 1.0, true_radius / radius);
  gl_Position = ball.w > 0 ? project(ball.xyz + radius * corner) : kNowhere;
}
