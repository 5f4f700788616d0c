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
float openness(ivec2 at) {
  float here = texelFetch(depth, at, 0).r;
  if (here <= 0) return 1.0;
  float radius = 0.022 * resolution.y;
  float hidden = 0;
  for (int tap = 0; tap < occlusion_taps; ++tap) {
    float angle = 2.3999632 * tap;
    float reach = radius * (tap + 1.0) / occlusion_taps;
    vec2 offset = reach * vec2(cos(angle), sin(angle));
    float around = textureLod(depth, (gl_FragCoord.xy + offset) / resolution, 0).r +
                   textureLod(depth, (gl_FragCoord.xy - offset) / resolution, 0).r;
    hidden += clamp((around / here - 2) / (4 * reach * pixel), 0.0, 1.0);
  }
  return 1 - 0.7 * hidden / occlusion_taps;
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
