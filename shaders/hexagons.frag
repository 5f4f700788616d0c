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

float ellipse(vec2 at, vec2 centre, vec2 half_size) {
  return (length((at - centre) / half_size) - 1) * min(half_size.x, half_size.y);
}

// `code` is as `Hexagon::showing` makes it, and `at` is from the cell's centre.
vec3 with_figure(vec3 colour, int code, vec2 at, ivec2 cell) {
  const vec3 kSoil = vec3(0.014, 0.011, 0.008);
  if (code == 255) return colour;
  if (code < 8) {
    // A rosette of five leaves.
    float leaf = abs(sin(2.5 * atan(at.y, at.x) + 9 * hash(cell)));
    float outside = length(at) - 0.2 - 0.29 * sqrt(leaf);
    vec3 green = colour * (0.55 + 1.5 * length(at)) * (1 - 0.35 * smoothstep(0.97, 1.0, leaf));
    return mix(green, 0.15 * colour + kSoil, smoothstep(-pixel, pixel, outside));
  }
  float heading = (code & 7) * kPi / 3;
  at = mat2(cos(heading), -sin(heading), sin(heading), cos(heading)) * at;
  at.y = abs(at.y);
  float body;
  float marks;  // A rabbit's long ears are pink, and the tip of a fox's brush is white.
  if (code < 16) {
    body = min(ellipse(at, vec2(-0.12, 0), vec2(0.25, 0.21)), ellipse(at, vec2(0.26, 0), vec2(0.17, 0.12)));
    body = min(body, ellipse(at, vec2(-0.39, 0), vec2(0.08)));
    marks = ellipse(mat2(0.8, 0.6, -0.6, 0.8) * (at - vec2(0.08, 0.2)), vec2(0), vec2(0.2, 0.055));
  } else {
    float head = max(at.y - 0.62 * (0.48 - at.x), 0.2 - 0.5 * at.y - at.x);
    body = min(ellipse(at, vec2(0.02, 0), vec2(0.24, 0.14)), head);
    body = min(body, ellipse(at, vec2(-0.31, 0), vec2(0.19, 0.1)));
    marks = max(body, at.x + 0.37);
  }
  vec3 seen = mix(colour * (0.8 - 2.5 * body), kSoil, smoothstep(-pixel, pixel, body));
  seen = mix(code < 16 ? vec3(0.85, 0.42, 0.45) : vec3(0.9), seen, smoothstep(-pixel, pixel, marks));
  return seen * smoothstep(-pixel, pixel, distance(at, vec2(0.31, 0.06)) - 0.028);
}

vec4 up_close(vec2 point, float cell_pixels, bool shows_figures) {
  ivec2 cell = hexagon_at(point);
  if (any(lessThan(cell, ivec2(0))) || any(greaterThanEqual(cell, field))) return vec4(0);
  vec4 texel = texelFetch(samples, clamp(cell - first, ivec2(0), textureSize(samples, 0) - 1), 0);
  vec3 colour = texel.rgb;
  if (shows_figures) {
    vec3 figure = with_figure(colour, int(255 * texel.a + 0.5), point - centre_of(cell), cell);
    colour = mix(colour, figure, smoothstep(9.0, 14.0, cell_pixels));
  }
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
  float cell_pixels = 1 / (pixel * supersampling);
#ifdef FIGURES
  result = up_close(point, cell_pixels, true);  // They smooth their own edges.
#else
  float closeness = block == 1 ? smoothstep(1.5, 3.0, 1 / pixel) : 0.0;
  result = vec4(0);
  if (closeness < 1) result += (1 - closeness) * from_afar(point);
  for (int tap = 0; tap < 4 && closeness > 0; ++tap) {
    vec2 offset = mat2(0.25, 0.125, -0.125, 0.25) * quad_corner(tap) * pixel;
    result += closeness / 4 * up_close(point + offset, cell_pixels, false);
  }
#endif
}
