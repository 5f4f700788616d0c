#version 450 core
#extension GL_GOOGLE_include_directive : require
// Darkens what lies in a hollow, and keeps what is left of earlier frames.
#include "view.glsl"

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D depth;
layout(binding = 2) uniform sampler2D earlier;

layout(location = 0) uniform float trails;
layout(location = 1) uniform int occlusion_taps;

layout(location = 0) out vec4 result;

// Pairs of opposite taps, so that a slope, which is nearer on one side only, cancels out.
float hidden_within(float radius, float here, float first_angle, int taps) {
  float hidden = 0;
  for (int tap = 0; tap < taps; ++tap) {
    float angle = first_angle + 2.3999632 * tap;
    float reach = radius * resolution.y * (tap + 1.0) / taps;
    vec2 offset = reach * vec2(cos(angle), sin(angle));
    float around = textureLod(depth, (gl_FragCoord.xy + offset) / resolution, 0).r +
                   textureLod(depth, (gl_FragCoord.xy - offset) / resolution, 0).r;
    hidden += clamp((around / here - 2) / (4 * reach * pixel), 0.0, 1.0);
  }
  return hidden / taps;
}

// Once for the gaps between neighbours, and once for cavities, where noise hides the few taps.
float openness(ivec2 at) {
  float here = texelFetch(depth, at, 0).r;
  if (here <= 0) return 1.0;
  return (1 - 0.7 * hidden_within(0.022, here, 0.0, occlusion_taps)) *
         (1 - 0.85 * hidden_within(0.3, here, 2 * kPi * hash(at), 2 * occlusion_taps));
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  vec3 colour = texelFetch(scene, at, 0).rgb;
  // One overflowing pixel would otherwise bloom over the whole picture.
  colour = mix(min(colour, 200.0), vec3(0), isnan(colour));
  if (occlusion_taps > 0) colour *= openness(at);
  if (trails > 0) colour = max(colour, trails * texelFetch(earlier, at, 0).rgb);
  result = vec4(colour, 1);
}
