#version 450 core
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"

layout(location = 3) uniform vec2 spacing;

layout(location = 0) in vec3 point;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 albedo;
layout(location = 3) in float below;

layout(location = 0) out vec4 result;

// From -0.5 to 0.5, fading out before it is too fine for the pixels.
float mottle(float size, float footprint) {
  float strength = 1 - smoothstep(0.2, 0.7, footprint / size);
  return strength > 0 ? strength * (value_noise(point.xy / size) - 0.5) : 0.0;
}

void main() {
  vec3 face = normalize(cross(dFdx(point), dFdy(point)));
  float footprint = length(fwidth(point.xy));
  vec3 shade;
  if (below > 0) {
    float strata = value_noise(vec2(point.x + point.y, 30 * below) / (40 * spacing.x));
    shade = lit(vec3(0.17, 0.11, 0.07) * (0.7 + 0.6 * strata), point, face, 0);
  } else {
    float detail = 0.22 * mottle(3.1 * spacing.x, footprint) +
                   0.2 * mottle(0.43 * spacing.x, footprint);
    if (full_quality) {
      detail += 0.3 * mottle(0.09 * spacing.x, footprint) + 0.45 * mottle(0.025 * spacing.x, footprint);
    }
    shade = lit(albedo * (1 + detail), point, normalize(normal), 0);
  }
  result = vec4(hazed(shade, point), 1);
}
