#version 460
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D source;

void main() {
  const vec2 texel = 0.75 / textureSize(source, 0);
  result = vec4(0);
  [[unroll]] for (int tap = 0; tap < 4; ++tap) {
    result += textureLod(source, uv + texel * (vec2(tap & 1, tap >> 1) * 2 - 1), 0) * 0.22;
  }
}
