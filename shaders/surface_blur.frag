#version 450 core
#extension GL_GOOGLE_include_directive : require
// One direction of a bilateral filter on spheres' colours and depths: screen-space fluid rendering,
// after van der Laan, Green and Sainz (2009). A depth of 0 is empty.
#include "view.glsl"

layout(binding = 1) uniform sampler2D spheres;

layout(location = 0) uniform vec2 direction;
layout(location = 1) uniform float reach;  // In the world.

layout(location = 0) out vec4 result;

void main() {
  const int kTaps = 8;
  vec4 here = result = texelFetch(spheres, ivec2(gl_FragCoord.xy), 0);
  if (here.a <= 0) return;
  vec2 stride = direction * min(reach / (pixel * here.a), 0.08 * resolution.y) / kTaps;
  vec4 sum = vec4(0);
  float weights = 0;
  for (int tap = -kTaps; tap <= kTaps; ++tap) {
    ivec2 at = clamp(ivec2(gl_FragCoord.xy + tap * stride), ivec2(0), ivec2(resolution) - 1);
    vec4 there = texelFetch(spheres, at, 0);
    vec2 gap = vec2(1.6 * tap / kTaps, 0.5 * (there.a - here.a) / reach);
    float weight = there.a > 0 ? exp(-dot(gap, gap)) : 0.0;
    sum += weight * there;
    weights += weight;
  }
  // Colours are blurred less, so that layers stay distinct.
  result = vec4(mix(here.rgb, sum.rgb / weights, 0.4), sum.a / weights);
}
