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

layout(location = 0) out vec4 result;

void main() {
  vec3 shade = colour.rgb;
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
