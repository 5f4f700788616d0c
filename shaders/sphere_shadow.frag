#version 450 core
#extension GL_GOOGLE_include_directive : require

layout(location = 0) in vec3 corner;

void main() {
  if (dot(corner, corner) > 1) discard;
}
