#version 450 core
#extension GL_GOOGLE_include_directive : require

layout(location = 0) uniform vec2 size;

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 glyph_uv;
layout(location = 2) in vec4 srgb;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 colour;

void main() {
  uv = glyph_uv;
  colour = srgb;
  gl_Position = vec4((2 * position / size - 1) * vec2(1, -1), 0.5, 1);
}
