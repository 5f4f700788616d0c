#version 450 core
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"
#include "turned.glsl"

layout(location = 0) uniform int finish;
layout(location = 1) uniform bool is_outline;

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 point;
layout(location = 2) flat in vec4 colour;
layout(location = 3) flat in vec4 turn;
layout(location = 4) flat in float thickness;

layout(location = 0) out vec4 result;

// Light and shade, and a net of caustics that fades before it is too fine for the pixels.
float water_light(vec2 at) {
  float swell = value_noise(0.23 * at);
  float strength = 1 - smoothstep(0.02, 0.08, pixel / thickness);
  float light = 0.6 + 0.7 * swell;
  if (!full_quality || strength <= 0) return light;
  vec2 bent = mat2(0.8, 0.6, -0.6, 0.8) * at + 0.9 * vec2(value_noise(at + 7.3), swell);
  float ridge = 1 - abs(value_noise(bent) + value_noise(1.9 * bent.yx) - 1);
  return light + strength * 0.9 * swell * pow(ridge, 14.0);
}

void main() {
  vec3 shade = colour.rgb;
  if (finish == kWater) shade *= water_light(point.xy / thickness);
  if (space != kFlat && !is_outline) {
    // The normal bends near an edge, as if the edge were rounded.
    vec3 bevel = sign(corner) * clamp(abs(corner) - 0.8, 1e-6, 0.2);
    shade = lit(shade, point, turned(normalize(bevel), turn), 0.35);
    if (finish == kGlowing) shade = 0.55 * shade + 0.4 * colour.rgb;
  }
  if (space != kFlat) shade = hazed(shade, point);
  float opacity = finish >= kTranslucent ? colour.a : 1.0;
  if (is_outline) opacity = min(opacity * supersampling, 1.0);
  result = finished(shade, opacity, finish);
}
