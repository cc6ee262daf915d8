#version 460
// Depth of field. A tap counts if its own circle of confusion reaches this pixel, but what lies
// behind a sharp thing does not spill over it.
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D scene;
layout(binding = input_slot + 1) uniform sampler2D depths;

const int taps = 64;

// As a share of the picture's height, and below zero in front of the focus.
float confusion(vec2 at) {
  return frame.aperture * clamp(1 - frame.focus / distance_of(textureLod(depths, at, 0).r), -1.5, 1);
}

void main() {
  const float own = confusion(uv), pixel = 1.0 / textureSize(scene, 0).y;
  const float turn = dither(gl_FragCoord.xy);
  vec4 sum = vec4(textureLod(scene, uv, 0).rgb, 1);
  for (int tap = 0; tap < taps; ++tap) {
    const vec2 offset = spiral(tap, taps, turn) * (1.5 * frame.aperture);
    const vec2 at = uv + offset * vec2(frame.size.y / frame.size.x, 1);
    const float other = confusion(at);
    const float reach = other > own ? min(abs(other), 2 * abs(own)) : abs(other);
    const float counts = smoothstep(-pixel / 2, pixel / 2, reach - length(offset));
    sum += vec4(mix(sum.rgb / sum.a, textureLod(scene, at, 0).rgb, counts), 1);
  }
  result = sum / sum.a;
}
