#version 460
// Lottes's FXAA: find which way an edge runs, walk along it to its ends, and blend across it by
// how near this pixel is to the step.
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D source;

float luma(vec2 at) { return dot(textureLod(source, at, 0).rgb, vec3(0.299, 0.587, 0.114)); }

void main() {
  const vec2 texel = 1.0 / textureSize(source, 0);
  const float m = luma(uv), n = luma(uv - vec2(0, texel.y)), s = luma(uv + vec2(0, texel.y));
  const float w = luma(uv - vec2(texel.x, 0)), e = luma(uv + vec2(texel.x, 0));
  const float high = max(m, max(max(n, s), max(w, e))), low = min(m, min(min(n, s), min(w, e)));
  const bool is_edge = high - low > max(0.06, 0.166 * high);

  const bool level = abs(n + s - 2 * m) >= abs(w + e - 2 * m);
  const vec2 sides = level ? vec2(n, s) : vec2(w, e), along = level ? vec2(texel.x, 0) : vec2(0, texel.y);
  const bool first = abs(sides.x - m) >= abs(sides.y - m);
  const vec2 across = (texel - along) * (first ? -1 : 1);
  const float other = first ? sides.x : sides.y, on_edge = (m + other) / 2, enough = abs(other - m) / 4;

  vec2 reach = vec2(0), change = vec2(0);
  for (int taken = is_edge ? 0 : 8; taken < 8 && min(abs(change.x), abs(change.y)) < enough; ++taken) {
    reach += vec2(lessThan(abs(change), vec2(enough))) * (1 + taken / 3);
    change = vec2(luma(uv + across / 2 - along * reach.x), luma(uv + across / 2 + along * reach.y)) - on_edge;
  }
  const bool steps_here = ((reach.x < reach.y ? change.x : change.y) < 0) != (m < on_edge);
  const float shift = is_edge && steps_here ? 0.5 - min(reach.x, reach.y) / (reach.x + reach.y) : 0;
  // They are mixed as light, for which squares are near enough.
  const vec4 own = textureLod(source, uv, 0), beside = textureLod(source, uv + across, 0);
  result = sqrt(mix(own * own, beside * beside, shift));
}
