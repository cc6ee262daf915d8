#version 460
// The farthest depth in each square of eight pixels.
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D depths;

void main() {
  float farthest = 1;
  for (int y = 0; y < 8; ++y) {
    [[unroll]] for (int x = 0; x < 8; ++x) {
      const ivec2 pixel = within(ivec2(gl_FragCoord.xy) * 8 + ivec2(x, y), depths);
      farthest = min(farthest, texelFetch(depths, pixel, 0).r);
    }
  }
  result = vec4(farthest);
}
