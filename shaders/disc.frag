#version 450 core
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"

layout(location = 0) uniform int finish;

layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec4 colour;
layout(location = 2) flat in vec3 pixels_spread_halo;

layout(location = 0) out vec4 result;

void main() {
  float from_centre = length(corner);
  float inside = 1 - from_centre;
  float spread = pixels_spread_halo.y;
  if (spread < kPi) {
    float within = spread - abs(atan(corner.y, corner.x));
    inside = min(inside, from_centre * sin(clamp(within, -kPi / 2, kPi / 2)));
  }
  float cover = clamp(0.5 + inside * pixels_spread_halo.x, 0.0, 1.0);
  float dome = max(1 - from_centre * from_centre, 0.0);

  vec3 shade = colour.rgb;
  if (finish == kGlowing) {
    float fade = max(1 - from_centre / pixels_spread_halo.z, 0.0);
    cover = cover * (0.3 + 0.4 * dome) + 0.3 * fade * fade;
  } else if (finish == kSolid) {
    shade *= 0.55 + 0.45 * sqrt(dome);
  }
  if (cover <= 0) discard;
  result = finished(shade, cover * colour.a, finish);
}
