#version 460
// Halves a picture. The first halving, for which `given.x` is 1, keeps only what is bright.
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D source;

void main() {
  const vec2 texel = 1.0 / textureSize(source, 0);
  vec3 sum = vec3(0);
  [[unroll]] for (int tap = 0; tap < 4; ++tap) {
    sum += textureLod(source, uv + texel * (vec2(tap & 1, tap >> 1) * 2 - 1), 0).rgb / 4;
  }
  const float bright = luminance(sum) * frame.exposure;
  result = vec4(sum * mix(1, smoothstep(0.7, 3, bright) / (1 + bright / 30), given.x), 1);
}
