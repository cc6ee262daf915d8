#version 460
// After McGuire and others, "A reconstruction filter for plausible motion blur": along the fastest
// motion nearby, a tap counts if it sweeps over this pixel, or if this pixel uncovers it.
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D scene;
layout(binding = input_slot + 1) uniform sampler2D motions;
layout(binding = input_slot + 2) uniform sampler2D depths;
layout(binding = input_slot + 3) uniform sampler2D fastest;

const int taps = 15;

float sweep_at(vec2 at) { return length(textureLod(motions, at, 0).zw * frame.size) / 2; }

void main() {
  vec2 way = vec2(0);
  [[unroll]] for (int tap = 0; tap < 9; ++tap) {
    const ivec2 square = ivec2(uv * frame.size / given.x) + ivec2(tap % 3, tap / 3) - 1;
    const vec2 motion = texelFetch(fastest, within(square, fastest), 0).xy;
    if (dot(motion, motion) > dot(way, way)) way = motion;
  }
  const vec4 own = textureLod(scene, uv, 0);
  const float own_depth = textureLod(depths, uv, 0).r, own_sweep = sweep_at(uv);
  const float start = dither(gl_FragCoord.xy);
  result = vec4(0);
  for (int tap = length(way) > 0.5 ? 0 : taps; tap < taps; ++tap) {
    const vec2 offset = way * ((tap + start) / taps - 0.5), at = uv + offset / frame.size;
    const bool in_front = textureLod(depths, at, 0).r > own_depth * 1.001;
    const float counts = saturate((in_front ? sweep_at(at) : own_sweep) - length(offset) + 0.5);
    result += vec4(textureLod(scene, at, 0).rgb, 1) * (counts / taps);
  }
  result = vec4(result.rgb + own.rgb * (1 - result.a), 1);
}
