#version 450 core
#extension GL_GOOGLE_include_directive : require
// Lights the smoothed spheres as one surface.
#include "lighting.glsl"

layout(binding = 1) uniform sampler2D spheres;

layout(location = 1) uniform float reach;

layout(location = 0) out vec4 result;

vec3 point_at(vec2 fragment) {
  ivec2 at = clamp(ivec2(fragment), ivec2(0), ivec2(resolution) - 1);
  return ray_through(fragment) * texelFetch(spheres, at, 0).a;
}

// At an edge, from the side that is on the same surface.
vec3 tangent(vec3 here, vec2 along) {
  vec3 ahead = point_at(gl_FragCoord.xy + along) - here;
  vec3 behind = here - point_at(gl_FragCoord.xy - along);
  if (max(length(ahead), length(behind)) < 0.5 * reach) return ahead + behind;
  return length(ahead) < length(behind) ? ahead : behind;
}

void main() {
  vec4 seen = texelFetch(spheres, ivec2(gl_FragCoord.xy), 0);
  if (seen.a <= 0) discard;
  vec3 here = point_at(gl_FragCoord.xy);
  vec3 normal = normalize(cross(tangent(here, vec2(2, 0)), tangent(here, vec2(0, 2))) - 1e-12 * here);
  gl_FragDepth = near / seen.a;
  // Shadows are the spheres', so the surface is lifted clear of them.
  result = vec4(hazed(lit(seen.rgb, eye + here + 0.5 * reach * normal, normal, 0.5), eye + here), 1);
}
