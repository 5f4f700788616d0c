#version 450 core
#extension GL_GOOGLE_include_directive : require
// One step down or up a pyramid of ever smaller pictures.

layout(binding = 0) uniform sampler2D source;

layout(location = 0) uniform float threshold;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  vec2 apart = 0.9 / vec2(textureSize(source, 0));
  vec3 mean = (texture(source, uv + apart).rgb + texture(source, uv - apart).rgb +
               texture(source, uv + vec2(apart.x, -apart.y)).rgb +
               texture(source, uv - vec2(apart.x, -apart.y)).rgb) / 4;
  float peak = max(mean.r, max(mean.g, mean.b));
  result = vec4(mean * peak * peak / (peak * peak + threshold * threshold + 1e-12), 1);
}
