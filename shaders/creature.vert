#version 450 core
#extension GL_GOOGLE_include_directive : require
// A quadrilateral that covers a creature, or only its trunk if that is all that would show.
#include "view.glsl"

layout(location = 0) in vec4 ball;
layout(location = 1) in vec4 srgb;
layout(location = 2) in vec4 heading_sway_gape_eyes;
layout(location = 3) in float tail_length;

layout(location = 0) out vec3 own;  // From the centre, in radii, with x along the heading.
layout(location = 1) flat out vec4 trunk;
layout(location = 2) flat out vec4 colour;
layout(location = 3) flat out vec4 form;    // Sway, gape, and the sizes of eyes and tail.
layout(location = 4) flat out vec3 facing;  // And the pixels in a radius.

void main() {
  float size = casting ? shadow_texel * shadow_warp : pixel_at(ball.xyz);
  float radius = casting ? ball.w : max(ball.w, (space == kFlat ? 1.3 : 0.8) * size);
  vec2 ahead = vec2(cos(heading_sway_gape_eyes.x), sin(heading_sway_gape_eyes.x));
  mat3 to_world = mat3(ahead, 0, -ahead.y, ahead.x, 0, 0, 0, 1);
  float pixels = ball.w / (pixel_at(ball.xyz) * supersampling);
  bool whole = pixels > 1.5;
  vec2 corner = quad_corner(gl_VertexID);

  trunk = vec4(ball.xyz, radius);
  colour = vec4(from_srgb(srgb).rgb, ball.w / radius);
  form = vec4(heading_sway_gape_eyes.yzw, tail_length);
  facing = vec3(ahead, pixels);
  if (space == kFlat) {
    own = vec3(whole ? corner * vec2(2.35, 1.7) - vec2(1.1, 0) : corner, 0);
  } else {
    vec3 toward = casting ? light : normalize(eye - ball.xyz);
    vec3 right = normalize(cross(abs(toward.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0), toward));
    vec3 square = toward + corner.x * right + corner.y * cross(toward, right);
    own = whole ? 2.3 * square * to_world - vec3(0.6, 0, 0) : 1.1 * square * to_world;
  }
  gl_Position = ball.w > 0 ? project(ball.xyz + radius * (to_world * own)) : kNowhere;
}
