#version 450 core
#extension GL_GOOGLE_include_directive : require
// A creature in 3D, as ellipsoids that each pixel's ray is tested against. The smaller it is on the
// screen, the fewer of them count.
#include "lighting.glsl"

layout(location = 0) in vec3 own;
layout(location = 1) flat in vec4 trunk;
layout(location = 2) flat in vec4 colour;
layout(location = 3) flat in vec4 form;
layout(location = 4) flat in vec3 facing;

layout(location = 0) out vec4 result;
layout(depth_less) out float gl_FragDepth;

const int kHead = 1;
const int kTail = 2;
const int kFirstEye = 3;
const int kFirstLeg = 5;
const int kFirstEar = 9;
const int kParts = 11;

struct Part {
  vec3 centre;
  vec3 half_size;
  float turn;  // About z.
};

// A hunter has a longer snout and taller ears.
Part part_of(int index, float phase) {
  float side = (index & 1) * 2 - 1;
  float hunter = form.y;
  float bob = 0.04 * sin(2 * phase);
  if (index == 0) return Part(vec3(-0.1, 0, 0.05 + bob), vec3(1.05, 0.82, 0.72), 0.0);
  if (index == kHead) return Part(vec3(0.85, 0, 0.42), vec3(0.6 + 0.22 * hunter, 0.55, 0.5), 0.0);
  if (index == kTail) {
    vec2 middle = vec2(-0.85, 0) - form.w * vec2(cos(form.x), sin(form.x));
    return Part(vec3(middle, 0.15), vec3(form.w + 0.1, 0.19, 0.19), form.x);
  }
  if (index < kFirstLeg) return Part(vec3(1.16, 0.3 * side, 0.66), vec3(0.14 + 0.16 * form.z), 0.0);
  if (index < kFirstEar) {
    // A trot: diagonal legs move together.
    float end = index < kFirstLeg + 2 ? 1.0 : -1.0;
    float swing = side * end * sin(phase);
    float lift = max(side * end * cos(phase), 0.0);
    return Part(vec3(0.52 * end + 0.3 * swing - 0.1, 0.52 * side, 0.12 * lift - 0.58),
                vec3(0.22, 0.2, 0.44), 0.0);
  }
  return Part(vec3(0.66, 0.36 * side, 0.92), vec3(0.1, 0.18, 0.2 + 0.25 * hunter), 0.0);
}

void main() {
  mat3 to_world = mat3(facing.xy, 0, -facing.y, facing.x, 0, 0, 0, 1);
  vec3 ray = casting ? -light * to_world : normalize(own - (eye - trunk.xyz) * to_world / trunk.w);
  // Not along the heading, or turning far from the origin would make the legs race.
  float phase = 2.2 * (trunk.x * sign(facing.x) + trunk.y * sign(facing.y)) / trunk.w;
  int parts = facing.z <= 1.5 ? 1 : facing.z < 4 || casting ? kFirstEye : kParts;

  float nearest = 1e9;
  int hit = -1;
  vec3 normal = vec3(0);
  for (int index = 0; index < parts; ++index) {
    Part part = part_of(index, phase);
    vec2 turn = index == kTail ? vec2(cos(part.turn), sin(part.turn)) : vec2(1, 0);
    mat3 axes = mat3(turn, 0, -turn.y, turn.x, 0, 0, 0, 1);
    vec3 from = (own - part.centre) * axes / part.half_size;
    vec3 way = ray * axes / part.half_size;
    float middle = -dot(from, way) / dot(way, way);
    float inside = 1 - dot(from + middle * way, from + middle * way);
    float range = middle - sqrt(max(inside, 0.0) / dot(way, way));
    if (inside <= 0 || range >= nearest) continue;
    nearest = range;
    hit = index;
    normal = normalize(axes * ((from + range * way) / part.half_size));
  }
  if (hit < 0) discard;
  vec3 point = trunk.xyz + trunk.w * (to_world * (own + nearest * ray));
  gl_FragDepth = min(depth_of(point), gl_FragCoord.z);
  result = vec4(0);
  if (casting) return;

  vec3 albedo = mix(colour.rgb, vec3(0.8), 0.5 * smoothstep(-0.1, -0.7, normal.z));
  bool is_eye = hit >= kFirstEye && hit < kFirstLeg;
  if (hit == kTail) albedo = vec3(0.68, 0.02, 0.012);
  if (hit == kHead && normal.x > 0.96) albedo = vec3(0.02);
  if (is_eye) albedo = normal.x > 0.72 ? vec3(0.005) : vec3(0.95);
  if (hit >= kFirstLeg) albedo = 0.45 * colour.rgb;
  result = vec4(hazed(lit(albedo, point, to_world * normal, is_eye ? 0.8 : 0.15), point), 1);
}
