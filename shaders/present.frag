#version 450 core
#extension GL_GOOGLE_include_directive : require
// From light to pixels: averages the samples, adds the bloom and maps the tones.
#include "view.glsl"

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D bloom;

layout(location = 0) uniform float exposure;
layout(location = 1) uniform float bloom_strength;
layout(location = 2) uniform bool smooth_edges;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

// Leaves ordinary colours as they are, so that they match the legend, and turns glare white.
vec3 tone_mapped(vec3 colour) {
  const float knee = 0.75;
  float peak = max(colour.r, max(colour.g, colour.b));
  if (glows) {
    // Astronomers' asinh stretch (Lupton and others, 2004) shows faint tails beside bright cores.
    float stretched = 0.22 * asinh(30 * peak);
    colour = mix(colour * stretched / max(peak, 1e-9), vec3(stretched), smoothstep(0.4, 1.8, stretched));
    peak = stretched;
  }
  if (peak <= knee) return colour;
  float squeezed = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
  return mix(vec3(squeezed), colour * squeezed / peak, 1 / (1 + 0.18 * (peak - squeezed)));
}

float brightness(vec2 offset) {
  return sqrt(dot(textureLod(scene, uv + offset / resolution, 0).rgb, vec3(0.3, 0.55, 0.15)));
}

// Without multisampling, blurs along an edge and not across it.
vec3 along_edge() {
  float rising = brightness(vec2(0.5, 0.5)) - brightness(vec2(-0.5, -0.5));
  float falling = brightness(vec2(0.5, -0.5)) - brightness(vec2(-0.5, 0.5));
  vec2 edge = vec2(falling - rising, falling + rising);
  vec2 offset = 0.6 * edge / (length(edge) + 0.04) / resolution;
  return (textureLod(scene, uv + offset, 0).rgb + textureLod(scene, uv - offset, 0).rgb) / 2;
}

void main() {
  vec3 glow = bloom_strength > 0 ? bloom_strength * texture(bloom, uv).rgb : vec3(0);
  int side = int(supersampling);
  vec3 colour = vec3(0);
  for (int tap = 0; tap < side * side; ++tap) {
    ivec2 at = ivec2(gl_FragCoord.xy) * side + ivec2(tap % side, tap / side);
    vec3 seen = smooth_edges ? along_edge() : texelFetch(scene, at, 0).rgb;
    colour += tone_mapped(exposure * (seen + glow)) / (side * side);
  }
  vec3 srgb = mix(1.055 * pow(colour, vec3(1 / 2.4)) - 0.055, 12.92 * colour,
                  lessThan(colour, vec3(0.0031308)));
  // Dither, or the dark background would show bands.
  result = vec4(srgb + (hash(ivec2(gl_FragCoord.xy) & 15) - 0.5) / 255, 1);
}
