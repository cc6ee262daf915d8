#version 460
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D mask;

void main() {
  const vec2 size = textureSize(mask, 0);
  const vec2 reach = max(size.y / 300, 2) / size;
  float near = 0;
  [[unroll]] for (int tap = 0; tap < 12; ++tap) {
    near = max(near, textureLod(mask, uv + reach * vec2(cos(tap * pi / 6), sin(tap * pi / 6)), 0).r);
  }
  result = vec4(1, 0.62, 0.1, 1) * saturate(near - textureLod(mask, uv, 0).r);
}
