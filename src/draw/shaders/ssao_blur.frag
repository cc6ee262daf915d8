#version 460
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D source;  // the openness, and the distance

void main() {
  const ivec2 pixel = ivec2(gl_FragCoord.xy);
  const float own = texelFetch(source, pixel, 0).g;
  vec2 sum = vec2(0);
  [[unroll]] for (int tap = 0; tap < 16; ++tap) {
    const vec2 near = texelFetch(source, within(pixel + ivec2(tap & 3, tap >> 2) - 2, source), 0).rg;
    sum += vec2(near.r, 1) * max(1 - abs(near.g / own - 1) * 16, 1e-3);
  }
  result = vec4(sum.x / sum.y);
}
