#version 450 core
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

float cloud_cover(vec3 direction) {
  vec2 point = 1.6 * direction.xy / (direction.z + 0.12);
  float density = 0.55 * value_noise(point) + 0.3 * value_noise(2.3 * point) +
                  0.15 * value_noise(5.9 * point);
  return smoothstep(0.5, 0.85, density) * smoothstep(0.0, 0.15, direction.z);
}

void main() {
  vec2 screen = 2 * uv - 1;
  if (space != kOutdoors) {
    result = vec4(background + min(background, 0.011) * (0.5 - 0.5 * dot(screen, screen)), 1);
    return;
  }
  vec3 direction = normalize(vec3(screen / lens, -1) * mat3(to_camera));
  vec3 sky = clear_sky(direction);
  sky += 12 * sunlight() * smoothstep(0.9997, 0.99985, dot(direction, light));
  if (direction.z > 0) sky = mix(sky, 0.42 + 0.3 * sunlight(), 0.8 * cloud_cover(direction));
  result = vec4(sky, 1);
}
