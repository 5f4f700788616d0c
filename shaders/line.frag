#version 450 core
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"

layout(location = 0) uniform int finish;

layout(location = 0) in vec3 point;
layout(location = 1) in vec2 across_and_pixels;
layout(location = 2) flat in vec4 colour;
layout(location = 3) flat in vec3 side;

layout(location = 0) out vec4 result;

void main() {
  float across = clamp(across_and_pixels.x, -1.0, 1.0);
  float cover = clamp(0.5 + (1 - abs(across_and_pixels.x)) * across_and_pixels.y, 0.0, 1.0);
  vec3 shade = colour.rgb;
  if (space != kFlat) {
    // One that is wide enough to show it is lit as a stick.
    vec3 normal = across * side + sqrt(1 - across * across) * normalize(eye - point);
    float stick = smoothstep(1.0, 2.0, across_and_pixels.y / supersampling);
    shade = hazed(mix(shade, lit(shade, point, normal, 0.3), stick), point);
  }
  result = finished(shade, finish >= kTranslucent ? cover * colour.a : cover, finish);
}
