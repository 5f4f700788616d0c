// The camera and the light: `View` in render/view.hpp. Depth is reversed, so 1 is nearest.

const int kFlat = 0;
const int kVolume = 1;
const int kOutdoors = 2;

const int kSolid = 0;
const int kGlowing = 1;
const int kWater = 2;
const int kTranslucent = 3;

const float kPi = 3.14159265;

layout(std140, binding = 0) uniform View {
  mat4 to_camera;  // A rotation.
  mat4 to_sun;
  vec3 eye;
  float near;
  vec3 light;  // Toward it.
  float shadow_warp;
  vec2 lens;
  vec2 resolution;
  float pixel;  // Its size in the world: in 3D, at a distance of 1.
  float supersampling;
  float haze_start;
  float haze_rate;
  float shadow_texel;  // Its size in the world, were the map not warped.
  float ball_scale;
  int space;
  bool casting;  // Whether the shadow map is being drawn.
  bool full_quality;
  bool glows;  // Whether the scene is light that adds up, over a wide range.
  bool has_shadows;
  float focus;  // The distance to the camera's target.
  vec3 background;
};

// `LayerDrawer` compiles a program for each case, since a software rasteriser runs both sides of
// a branch.
#ifdef SPACE
#define space SPACE
#define casting CASTING
#define full_quality FULL_QUALITY
#define has_shadows HAS_SHADOWS
#endif

// One map covers the whole world, with most of its texels near the camera.
vec3 in_shadow_map(vec3 point) {
  vec3 seen = (to_sun * vec4(point, 1)).xyz;
  return vec3(seen.xy * (1 + shadow_warp) / (length(seen.xy) + shadow_warp), seen.z);
}

vec4 project(vec3 point) {
  if (casting) return vec4(in_shadow_map(point), 1);
  if (space == kFlat) return vec4((point.xy - eye.xy) * lens, 0.5, 1);
  vec3 seen = mat3(to_camera) * (point - eye);
  return vec4(seen.xy * lens, near, -seen.z);
}

float pixel_at(vec3 point) { return space == kFlat ? pixel : pixel * distance(point, eye); }

// What a pixel of the picture looks along, with a depth of 1.
vec3 ray_through(vec2 fragment) {
  return vec3((2 * fragment / resolution - 1) / lens, -1) * mat3(to_camera);
}

float depth_of(vec3 point) {
  return casting ? in_shadow_map(point).z : near / -(mat3(to_camera) * (point - eye)).z;
}

// Outside the clip volume: where the vertices of a vacant row go.
const vec4 kNowhere = vec4(2, 2, 2, 1);

vec2 quad_corner(int vertex) { return vec2(vertex & 1, vertex >> 1) * 2 - 1; }

vec4 from_srgb(vec4 colour) {
  vec3 curve = pow((colour.rgb + 0.055) / 1.055, vec3(2.4));
  return vec4(mix(curve, colour.rgb / 12.92, lessThan(colour.rgb, vec3(0.04045))), colour.a);
}

float hash(ivec2 cell) {
  uint bits = uint(cell.x) * 0x9E3779B1u ^ uint(cell.y) * 0x85EBCA77u;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
  return float((bits ^ bits >> 13) * 0x297A2D39u >> 8) / 16777216.0;
}

// Smooth, from 0 to 1.
float value_noise(vec2 point) {
  ivec2 cell = ivec2(floor(point));
  vec2 along = smoothstep(0.0, 1.0, fract(point));
  return mix(mix(hash(cell), hash(cell + ivec2(1, 0)), along.x),
             mix(hash(cell + ivec2(0, 1)), hash(cell + ivec2(1, 1)), along.x), along.y);
}
