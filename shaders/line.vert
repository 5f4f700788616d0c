#version 450 core
#extension GL_GOOGLE_include_directive : require
// A ribbon that faces the eye.
#include "view.glsl"

layout(location = 0) in vec3 from;
layout(location = 1) in vec4 srgb;
layout(location = 2) in vec4 to_and_width;

layout(location = 0) out vec3 point;
layout(location = 1) out vec2 across_and_pixels;  // In half widths; in a half width.
layout(location = 2) flat out vec4 colour;
layout(location = 3) flat out vec3 side;

void main() {
  vec2 corner = quad_corner(gl_VertexID);
  vec3 end = corner.x < 0 ? from : to_and_width.xyz;
  vec3 square = cross(space == kFlat ? vec3(0, 0, 1) : eye - from, to_and_width.xyz - from);
  float half_width = max(to_and_width.w, supersampling * pixel_at(end)) / 2;
  float pixels = half_width / pixel_at(end);

  side = normalize(square);
  across_and_pixels = vec2(corner.y * (1 + 0.5 / pixels), pixels);
  point = end + side * half_width * across_and_pixels.x;
  colour = from_srgb(srgb);
  gl_Position = dot(square, square) > 0 ? project(point) : kNowhere;
}
