#version 450 core
#extension GL_GOOGLE_include_directive : require
// Each instance is a strip between two of the chosen rows. The first and last of the chosen lines
// are repeats, which hang down as the sides of a slab.
#include "view.glsl"

struct Ground {
  float height;
  uint srgb;
};

layout(std430, binding = 0) readonly buffer Samples { Ground samples[]; };
layout(std430, binding = 1) readonly buffer Chosen { int chosen[]; };  // Columns, then rows.

layout(location = 0) uniform ivec2 field;
layout(location = 1) uniform ivec2 chosen_count;
layout(location = 2) uniform vec2 low;
layout(location = 3) uniform vec2 spacing;
layout(location = 4) uniform float base;

layout(location = 0) out vec3 point;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 albedo;
layout(location = 3) out float below;

float height_at(ivec2 at) {
  at = clamp(at, ivec2(0), field - 1);
  return samples[at.y * field.x + at.x].height;
}

// The shadow map's warp bends what the rasteriser draws straight. Unless it is sunk by about that
// error, the ground shades itself in the middle of each triangle.
float warp_error(ivec2 line) {
  ivec2 last = chosen_count - 1;
  ivec2 before = max(line - 1, 0);
  ivec2 after = min(line + 1, last);
  vec2 side = 0.5 * spacing * vec2(chosen[after.x] - chosen[before.x],
                                   chosen[chosen_count.x + after.y] - chosen[chosen_count.x + before.y]);
  float from_middle = (length((to_sun * vec4(point, 1)).xy) + shadow_warp) / length(transpose(to_sun)[0].xyz);
  return 0.5 * dot(side, side) / from_middle;
}

void main() {
  ivec2 line = ivec2(gl_VertexID >> 1, gl_InstanceID + 1 - (gl_VertexID & 1));
  ivec2 at = ivec2(chosen[line.x], chosen[chosen_count.x + line.y]);
  Ground ground = samples[at.y * field.x + at.x];
  bool hangs = any(equal(line, ivec2(0))) || any(equal(line, chosen_count - 1));

  point = vec3(low + spacing * vec2(at), hangs ? base : ground.height);
  below = ground.height - point.z;
  vec2 rise = vec2(height_at(at + ivec2(1, 0)) - height_at(at - ivec2(1, 0)),
                   height_at(at + ivec2(0, 1)) - height_at(at - ivec2(0, 1)));
  normal = normalize(vec3(-rise / (2 * spacing), 1));
  albedo = from_srgb(unpackUnorm4x8(ground.srgb)).rgb;
  if (casting) point.z -= warp_error(line);
  gl_Position = project(point);
}
