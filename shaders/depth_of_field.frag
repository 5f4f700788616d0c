#version 450 core
#extension GL_GOOGLE_include_directive : require
// Each pixel gathers those whose circles of confusion cover it.
#include "view.glsl"

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D depth;

layout(location = 0) uniform float aperture;

layout(location = 0) out vec4 result;

// In pixels, and negative behind the focus.
float confusion(vec2 uv, float widest) {
  float nearness = focus * textureLod(depth, uv, 0).r / near - 1;
  return widest * clamp(2 * nearness, -1.0, 1.0);
}

void main() {
  const int kTaps = 48;
  vec2 uv = gl_FragCoord.xy / resolution;
  float widest = 0.012 * aperture * resolution.y;
  float own = confusion(uv, widest);
  vec4 sum = vec4(textureLod(scene, uv, 0).rgb, 1);
  for (int tap = 1; tap <= kTaps; ++tap) {
    float reach = widest * sqrt(float(tap) / kTaps);
    vec2 at = uv + reach * vec2(cos(2.3999632 * tap), sin(2.3999632 * tap)) / resolution;
    float theirs = confusion(at, widest);
    // What is behind must not spread over what is sharp.
    float spread = theirs < own ? min(abs(theirs), 2 * abs(own)) : abs(theirs);
    float covers = smoothstep(max(reach - 0.5, 0.3), reach + 0.5, spread);
    sum += vec4(mix(sum.rgb / sum.a, textureLod(scene, at, 0).rgb, covers), 1);
  }
  result = vec4(sum.rgb / sum.a, 1);
}
