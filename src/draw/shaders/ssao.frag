#version 460
// How much of the hemisphere over a point is hidden by what the picture shows near it. Its reach is
// a share of the picture, so it suits a world of any size.
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D depths;
layout(binding = input_slot + 1) uniform sampler2D normals;

const int taps = 12;
const float reach = 0.045;  // of the picture's height

vec3 point_at(ivec2 pixel) {
  pixel = within(pixel, depths);
  return ray_through((pixel + 0.5) / frame.size) * distance_of(texelFetch(depths, pixel, 0).r);
}

void main() {
  const ivec2 pixel = ivec2(uv * frame.size);
  const vec3 at = point_at(pixel), normal = texelFetch(normals, within(pixel, normals), 0).xyz;
  const float pixels = reach * frame.size.y, ahead = dot(at, frame.forward);
  const float radius = pixels * frame.pixel * ahead;
  // The blur that follows is four pixels wide, and takes in each of these turns once.
  const ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
  const float turn = ((cell.x * 4 + cell.y) * 7 % 16) / 16.0;
  float hidden = 0;
  for (int tap = 0; tap < taps; ++tap) {
    const vec2 offset = spiral(tap, taps, turn);
    const vec3 to = point_at(pixel + ivec2(offset * (pixels * length(offset) + 2))) - at;
    const float far = length(to) + 1e-4 * radius;
    hidden += saturate(dot(to, normal) / far - 0.12) * fade_out(radius, 2 * radius, far);
  }
  result = vec4(saturate(1 - 2.3 * hidden / taps), min(ahead / frame.focus, 6e4), 0, 0);
}
