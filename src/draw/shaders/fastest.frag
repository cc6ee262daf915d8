#version 460
// The fastest motion in each square of `given.x` pixels, in pixels.
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D motions;

void main() {
  const int side = int(given.x);
  vec2 fastest = vec2(0);
  for (int y = 0; y < side; y += 2) {
    for (int x = 0; x < side; x += 2) {
      const ivec2 pixel = within(ivec2(gl_FragCoord.xy) * side + ivec2(x, y), motions);
      const vec2 motion = texelFetch(motions, pixel, 0).zw * frame.size;
      if (dot(motion, motion) > dot(fastest, fastest)) fastest = motion;
    }
  }
  result = vec4(fastest * min(2 * side / (length(fastest) + 1e-6), 1), 0, 0);
}
