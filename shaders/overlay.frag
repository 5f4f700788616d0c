#version 450 core
#extension GL_GOOGLE_include_directive : require

layout(binding = 0) uniform sampler2D glyphs;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 colour;
layout(location = 0) out vec4 result;

void main() {
  vec4 seen = colour * texture(glyphs, uv);
  result = vec4(seen.rgb, 1) * seen.a;
}
