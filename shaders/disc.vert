#version 450 core
#extension GL_GOOGLE_include_directive : require
// Discs and wedges. A disc is a wedge that spreads all the way round.
#include "view.glsl"

layout(location = 0) uniform int finish;
layout(location = 1) uniform bool is_wedge;

layout(location = 0) in vec4 ball;
layout(location = 1) in vec4 srgb;
layout(location = 2) in vec2 heading_and_spread;

layout(location = 0) out vec2 corner;  // In radii, with x along the heading.
layout(location = 1) flat out vec4 colour;
layout(location = 2) flat out vec3 pixels_spread_halo;

void main() {
  float true_radius = is_wedge ? ball.w : ball.w * ball_scale;
  float radius = max(true_radius, 0.7 * pixel_at(ball.xyz));
  float pixels = radius / pixel_at(ball.xyz);
  float halo = finish != kGlowing ? 1.0 : full_quality ? 2.6 : 1.8;
  float heading = is_wedge ? heading_and_spread.x : 0.0;

  corner = quad_corner(gl_VertexID) * max(halo, 1 + 0.5 / pixels);
  colour = from_srgb(srgb);
  if (finish != kTranslucent) colour.a = 1;
  colour.a *= max(true_radius * true_radius / (radius * radius), 0.12);
  pixels_spread_halo = vec3(pixels, is_wedge ? heading_and_spread.y : 2 * kPi, halo);
  vec2 offset = mat2(cos(heading), sin(heading), -sin(heading), cos(heading)) * corner * radius;
  gl_Position = ball.w > 0 ? project(ball.xyz + vec3(offset, 0)) : kNowhere;
}
