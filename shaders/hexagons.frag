#version 450 core
#extension GL_GOOGLE_include_directive : require
// Each pixel finds its own hexagon, so the cost does not depend on how many there are.
#include "view.glsl"

layout(binding = 1) uniform sampler2D samples;

layout(location = 0) uniform ivec2 field;
layout(location = 1) uniform ivec2 first;
layout(location = 2) uniform int block;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

const float kRowPitch = 0.8660254;

vec2 centre_of(ivec2 cell) {
  return vec2(cell.x + ((cell.y & 1) != 0 ? 1.0 : 0.5), (cell.y + 0.5) * kRowPitch);
}

ivec2 nearest_in(int row, vec2 point) { return ivec2(floor(point.x - 0.5 * (row & 1)), row); }

ivec2 hexagon_at(vec2 point) {
  ivec2 below = nearest_in(int(floor(point.y / kRowPitch - 0.5)), point);
  ivec2 above = nearest_in(below.y + 1, point);
  return distance(point, centre_of(below)) <= distance(point, centre_of(above)) ? below : above;
}

vec4 up_close(vec2 point, float cell_pixels) {
  ivec2 cell = hexagon_at(point);
  if (any(lessThan(cell, ivec2(0))) || any(greaterThanEqual(cell, field))) return vec4(0);
  vec3 colour = texelFetch(samples, clamp(cell - first, ivec2(0), textureSize(samples, 0) - 1), 0).rgb;
  vec2 offset = abs(point - centre_of(cell));
  float to_edge = 0.5 - max(offset.x, dot(offset, vec2(0.5, kRowPitch)));
  // The seams fade in only once they are too wide to make moire.
  float seam = (1 - smoothstep(0.025 - pixel, 0.025 + pixel, to_edge)) *
               smoothstep(4.0, 10.0, cell_pixels);
  return vec4(colour * (1 - 0.65 * seam), 1);
}

vec4 from_afar(vec2 point) {
  vec2 cell = vec2(point.x - 0.25, point.y / kRowPitch);
  vec2 inside = clamp(0.5 + min(cell, vec2(field) - cell) / pixel, 0.0, 1.0);
  vec2 at = (cell - vec2(first)) / vec2(block * textureSize(samples, 0));
  return vec4(textureLod(samples, at, log2(pixel / block)).rgb, 1) * inside.x * inside.y;
}

void main() {
  vec2 point = eye.xy + (2 * uv - 1) / lens;
  float closeness = block == 1 ? smoothstep(1.5, 3.0, 1 / pixel) : 0.0;
  result = vec4(0);
  if (closeness < 1) result += (1 - closeness) * from_afar(point);
  for (int tap = 0; tap < 4 && closeness > 0; ++tap) {
    vec2 offset = mat2(0.25, 0.125, -0.125, 0.25) * quad_corner(tap) * pixel;
    result += closeness / 4 * up_close(point + offset, 1 / (pixel * supersampling));
  }
}
