#version 460
// From radiance to what a screen shows.
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D scene;
layout(binding = input_slot + 1) uniform sampler2D bloom;

// Stephen Hill's fit of the ACES reference and sRGB output transforms.
vec3 aces(vec3 c) {
  c = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777) * c;
  c = (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.4329510) + 0.238081);
  return mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602) * c;
}

// A little more colour, with cool shadows that are lifted, and warm lights.
vec3 graded(vec3 c) {
  const float light = luminance(c);
  c = max(mix(vec3(light), c, 1.05), 0) * pow(min(light / 0.3, 1) + 0.01, -0.13);
  return c * mix(vec3(0.96, 1, 1.06), vec3(1.035, 1, 0.95), smoothstep(0, 0.6, light));
}

void main() {
  vec3 c = textureLod(scene, uv, 0).rgb;
  if (has(with_bloom)) c += 0.07 * textureLod(bloom, uv, 0).rgb;
  c *= frame.exposure;
  if (has(with_vignette)) c *= 1 - 0.62 * square(length(uv - 0.5));
  if (has(with_grading)) c = graded(c);
  if (has(with_aces)) c = aces(c * 1.9);
  const float grain = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  result = vec4(srgb_from_linear(c) + grain / 270, 1);
}
