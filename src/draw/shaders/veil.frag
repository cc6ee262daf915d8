#version 460
// Enlarges what a march found, from those of its pixels that saw about as far as this one.
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D depths;
layout(binding = input_slot + 1) uniform sampler2D marched;

void main() {
  const ivec2 pixel = ivec2(gl_FragCoord.xy);
  const float own = texelFetch(depths, pixel, 0).r + 1e-12;
  float total = 0;
  result = vec4(0);
  [[unroll]] for (int tap = 0; tap < 9; ++tap) {
    const ivec2 near = within(pixel / 2 + ivec2(tap % 3, tap / 3) - 1, marched);
    const float other = texelFetch(depths, within(near * 2, depths), 0).r + 1e-12;
    const vec2 off = vec2(near * 2 - pixel);
    const float weight = exp(-0.24 * dot(off, off)) / (0.03 + abs(other - own) / max(other, own));
    result += texelFetch(marched, near, 0) * weight;
    total += weight;
  }
  result /= total;
}
