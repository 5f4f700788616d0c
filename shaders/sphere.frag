#version 450 core
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"

layout(location = 0) uniform int finish;
layout(location = 1) uniform bool for_surface;  // Then the colour is left unlit.

layout(location = 0) in vec3 corner;
layout(location = 1) flat in vec4 sphere;
layout(location = 2) flat in vec4 colour;

layout(location = 0) out vec4 result;
layout(depth_less) out float gl_FragDepth;

void main() {
  vec3 ray = normalize(sphere.xyz - eye + sphere.w * corner);
  vec3 nearest = corner - dot(corner, ray) * ray;
  float miss = length(nearest);
  if (miss > 1) discard;
  vec3 normal = nearest - sqrt(1 - miss * miss) * ray;
  vec3 point = sphere.xyz + sphere.w * normal;
  gl_FragDepth = min(depth_of(point), gl_FragCoord.z);
  if (for_surface) {
    result = vec4(colour.rgb, near / depth_of(point));
    return;
  }

  vec3 shade = lit(colour.rgb, point, normal, 0.55);
  if (finish == kGlowing) shade += colour.rgb * (1 - miss * miss);
  shade = hazed(shade, point);
  // With multisampling, opacity becomes coverage and smooths the outline.
  float coverage = clamp(0.5 + (1 - miss) * sphere.w / pixel_at(point), 0.0, 1.0);
  result = finish == kTranslucent ? vec4(shade, 1) * colour.a : vec4(shade, coverage);
}
