#version 450 core
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(location = 1) uniform bool is_outline;
layout(location = 2) uniform bool is_cell;

layout(location = 0) in vec3 centre;
layout(location = 1) in vec4 srgb;
layout(location = 2) in vec3 half_size;
layout(location = 3) in vec2 heading_and_pitch;

layout(location = 0) out vec3 corner;  // On a cube from -1 to 1.
layout(location = 1) out vec3 point;
layout(location = 2) flat out vec4 colour;
layout(location = 3) flat out vec4 turn;  // The cosines and sines of heading and pitch.
layout(location = 4) flat out float thickness;

// Corners, as bits for x, y and z: one strip of triangles over the faces, and one line through the
// edges.
const int kFaces[16] = int[](3, 2, 7, 6, 4, 2, 0, 3, 1, 7, 5, 4, 1, 0, 0, 0);
const int kEdges[16] = int[](0, 1, 3, 2, 0, 4, 5, 1, 5, 7, 3, 7, 6, 2, 6, 4);

#include "turned.glsl"

void main() {
  int bits = is_outline ? kEdges[gl_VertexID] : kFaces[gl_VertexID];
  corner = vec3(bits & 1, bits >> 1 & 1, bits >> 2) * 2 - 1;
  turn = vec4(cos(heading_and_pitch), sin(heading_and_pitch));
  point = centre + turned(corner * half_size, turn);
  colour = from_srgb(srgb);
  thickness = half_size.z;
  if (is_cell) {
    // Cells that are small on the screen would merge into a sheet. In depth, more of them overlap.
    float share = 2 * max(half_size.x, half_size.y) / (pixel_at(centre) * resolution.y);
    float least = space == kVolume ? 0.05 : 0.008;
    colour.a *= (space == kOutdoors ? 1.0 : glows ? 0.04 : 0.25) * smoothstep(least, 3 * least, share);
  }
  gl_Position = half_size.x > 0 && !(is_cell && colour.a == 0) ? project(point) : kNowhere;
}
