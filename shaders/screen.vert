#version 450 core
#extension GL_GOOGLE_include_directive : require
// One triangle that covers the target.

layout(location = 0) out vec2 uv;

void main() {
  uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(2 * uv - 1, 0, 1);
}
