#version 450 core
#extension GL_GOOGLE_include_directive : require
// A creature in a plane, from signed distances. From afar it is a spot of light, and spots add up.
#include "view.glsl"

layout(location = 0) in vec3 own;
layout(location = 1) flat in vec4 trunk;
layout(location = 2) flat in vec4 colour;
layout(location = 3) flat in vec4 form;
layout(location = 4) flat in vec3 facing;

layout(location = 0) out vec4 result;

float cover(float outside) { return clamp(0.5 - outside * facing.z * supersampling, 0.0, 1.0); }

vec4 over(vec4 below, vec3 paint, float opacity) { return mix(below, vec4(paint, 1), opacity); }

void main() {
  if (facing.z <= 1.5) {
    float dome = max(1 - dot(own.xy, own.xy), 0.0);
    result = vec4(1.6 * colour.rgb * dome * max(colour.a * colour.a, 0.1), 0);
    return;
  }
  // The body bends more and more toward the tail.
  float behind = max(-own.x, 0.0);
  vec2 at = vec2(own.x, abs(own.y + 0.22 * form.x * behind * behind));
  float tail_end = 2.0 + 1.3 * form.w;
  float along = behind / tail_end;

  float fin = max(at.y - 1.3 * (along - 0.55), behind - tail_end + 0.5 * (0.6 - at.y));
  vec2 from_flipper = mat2(0.6, 0.8, -0.8, 0.6) * (at - vec2(-0.25, 0.95));
  fin = min(fin, 0.25 * (length(from_flipper / vec2(0.55, 0.24)) - 1));
  float rays = 0.85 + 0.15 * sin(14 * at.y / max(along, 0.3));
  result = over(vec4(0), colour.rgb * rays, 0.5 * cover(fin));

  float half_width = 0.85 * (1 - smoothstep(0.0, 0.8, along)) + 0.05;
  float from_spine = own.x > 0 ? length(at / vec2(1.1, 0.9)) : at.y / half_width;
  float body = max((from_spine - 1) * half_width, behind - 0.8 * tail_end);
  float mouth = (0.03 + 0.7 * form.y) * (own.x - 0.45) - at.y;
  float round = sqrt(max(1 - from_spine * from_spine, 0.0));
  float stripes = 1 - 0.22 * smoothstep(0.2, 0.8, sin(7 * own.x - 3 * at.y)) * step(own.x, 0.0);
  result = over(result, colour.rgb * (0.4 + 0.75 * round) * stripes, cover(max(body, mouth)));

  float eye_radius = 0.16 + 0.2 * form.z;
  result = over(result, vec3(0.9), cover(distance(at, vec2(0.45, 0.52)) - eye_radius));
  result = over(result, vec3(0.005), cover(distance(at, vec2(0.52, 0.55)) - 0.6 * eye_radius));
}
