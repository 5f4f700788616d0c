#version 450 core

layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec3 brightness;

layout(location = 0) out vec4 result;

void main() {
  float dome = max(1 - dot(corner, corner), 0.0);
  // With no opacity, it only adds.
  result = vec4(0.25 * brightness * dome * dome, 0);
}
