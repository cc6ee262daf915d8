#version 460
// Adds this frame's jittered samples to what earlier frames saw of the same surfaces. The history
// may have more pixels than the frame, and its alpha is the weight that each has gathered.
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D scene;
layout(binding = input_slot + 1) uniform sampler2D history;
layout(binding = input_slot + 2) uniform sampler2D motions;
layout(binding = input_slot + 3) uniform sampler2D depths;

// Averaging is done on tamed colours, or one glint would outweigh a whole pixel.
vec3 tamed(vec3 c) { return c / (1 + luminance(c) * frame.exposure); }
vec3 wild(vec3 c) { return c / max(1 - luminance(c) * frame.exposure, 1e-3); }

// Catmull-Rom, from five taps, so that moving history does not blur.
vec4 sharp_history(vec2 at) {
  const vec2 size = textureSize(history, 0), centre = floor(at * size - 0.5) + 0.5, f = at * size - centre;
  const vec2 w0 = f * (-0.5 + f * (1 - 0.5 * f)), w3 = f * f * (0.5 * f - 0.5), w12 = 1 - w0 - w3;
  const vec2 middle = (centre + f * (0.5 + f * (2 - 1.5 * f)) / w12) / size;
  const vec2 before = (centre - 1) / size, after = (centre + 2) / size;
  const vec4 rim = vec4(w0.x * w12.y, w3.x * w12.y, w0.y * w12.x, w3.y * w12.x);
  const vec4 sum = textureLod(history, middle, 0) * (w12.x * w12.y) +
                   textureLod(history, vec2(before.x, middle.y), 0) * rim.x +
                   textureLod(history, vec2(after.x, middle.y), 0) * rim.y +
                   textureLod(history, vec2(middle.x, before.y), 0) * rim.z +
                   textureLod(history, vec2(middle.x, after.y), 0) * rim.w;
  return max(sum / (w12.x * w12.y + dot(rim, vec4(1))), 0);
}

void main() {
  const bool has_history = given.x > 0, is_still = given.y > 0;
  const vec2 at = (uv + frame.jitter / 2) * frame.size;
  const float zoom = textureSize(history, 0).y / frame.size.y;
  vec4 fresh = vec4(0);
  vec3 low = vec3(1e9), high = vec3(0);
  float nearest = -1;
  ivec2 front = ivec2(0);
  [[unroll]] for (int tap = 0; tap < 9; ++tap) {
    const ivec2 pixel = within(ivec2(at) + ivec2(tap % 3, tap / 3) - 1, scene);
    const vec3 colour = tamed(texelFetch(scene, pixel, 0).rgb);
    const vec2 off = (pixel + 0.5 - at) * zoom;
    fresh += vec4(colour, 1) * (exp(-5 * dot(off, off)) + 1e-5);
    low = min(low, colour);
    high = max(high, colour);
    const float depth = texelFetch(depths, pixel, 0).r;
    front = depth > nearest ? pixel : front;
    nearest = max(depth, nearest);
  }

  const vec2 of_sky = uv_of(frame.to_earlier_clip * vec4(ray_through(uv + frame.jitter / 2), 0));
  const vec2 earlier = is_still ? uv : (nearest > 0 ? uv - texelFetch(motions, front, 0).xy : of_sky);
  vec4 past = vec4(0);
  if (has_history && earlier == clamp(earlier, 0, 1)) {
    past = sharp_history(earlier);
    past.rgb = tamed(past.rgb);
    // History that is unlike anything near this pixel is of something that has gone.
    if (!is_still) past = vec4(clamp(past.rgb, low, high), min(past.a, 5));
  }
  const float weight = past.a + fresh.a;
  result = vec4(wild((past.rgb * past.a + fresh.rgb) / weight), weight);
}
