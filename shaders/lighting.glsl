// How surfaces are lit and fade with distance. Colours are linear.
#include "view.glsl"

layout(binding = 0) uniform sampler2DShadow shadow_map;

vec3 sunlight() { return mix(vec3(1.9, 1.0, 0.45), vec3(1.75, 1.55, 1.25), sqrt(light.z)); }

// The sky without its clouds, which is also the colour of haze.
vec3 clear_sky(vec3 direction) {
  float glare = max(dot(direction, light), 0.0);
  float height = 1 - exp(-4.5 * max(direction.z, 0.0));
  vec3 sky = mix(vec3(0.60, 0.70, 0.80), vec3(0.11, 0.27, 0.64), height);
  sky = mix(sky, vec3(0.30, 0.41, 0.56), smoothstep(0.0, 0.7, -direction.z));
  return sky + sunlight() * (0.08 * glare * glare * glare + 0.12 * pow(glare, 40.0));
}

float sun_seen_from(vec3 point, vec3 normal) {
  float reach = length((to_sun * vec4(point, 1)).xy) + shadow_warp;
  float texel = shadow_texel * reach * reach / (shadow_warp * (1 + shadow_warp));
  vec3 seen = in_shadow_map(point + (1.6 * normal + light) * texel);
  seen.xy = 0.5 * seen.xy + 0.5;
  if (!full_quality) return textureLod(shadow_map, seen, 0);
  float apart = (space == kVolume ? 1.1 : 0.8) / float(textureSize(shadow_map, 0).x);
  float sum = 0;
  for (int tap = 0; tap < 4; ++tap) {
    sum += textureLod(shadow_map, seen + vec3(quad_corner(tap) * apart, 0), 0);
  }
  return sum / 4;
}

vec3 lit(vec3 albedo, vec3 point, vec3 normal, float gloss) {
  vec3 to_eye = normalize(eye - point);
  float facing = dot(normal, light);
  float highlight = gloss * pow(max(dot(normal, normalize(light + to_eye)), 0.0), 48.0);
  if (space == kOutdoors) {
    vec3 ambient = mix(vec3(0.20, 0.18, 0.13), vec3(0.27, 0.35, 0.50), 0.5 + 0.5 * normal.z);
    vec3 direct = sunlight() * max(facing, 0.0) * sun_seen_from(point, normal);
    return albedo * (ambient + direct) + highlight * direct;
  }
  float grazing = 1 - clamp(dot(normal, to_eye), 0.0, 1.0);
  float wrapped = max(0.8 * facing + 0.2, 0.0);
  vec3 fill = vec3(0.10, 0.13, 0.20) * (1 + 3 * grazing * grazing * grazing);
  float sun = has_shadows ? sun_seen_from(point, normal) : 1.0;
  float key = has_shadows ? mix(0.3, 1.25, sun) : 1.0;
  return albedo * (fill + vec3(1.2, 1.14, 1.05) * wrapped * wrapped * key) + highlight * sun;
}

vec3 hazed(vec3 colour, vec3 point) {
  vec3 offset = point - eye;
  float range = length(offset);
  float clear = exp(-haze_rate * max(range - haze_start, 0.0));
  return mix(space == kOutdoors ? clear_sky(offset / range) : background, colour, clear);
}

// For blending, with the colour multiplied by its opacity.
vec4 finished(vec3 colour, float opacity, int finish) {
  if (finish == kGlowing) return vec4(1.6 * colour * opacity, space == kFlat ? 0.0 : opacity);
  return vec4(colour * opacity, opacity);
}
