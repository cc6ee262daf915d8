// The start of a shader that marches through the air, for one pixel in each square of four.
#include "screen.glsl"
#include "shade.glsl"
#include "sky.glsl"

layout(binding = input_slot) uniform sampler2D depths;

// The way that the pixel looks, and how far it sees.
vec4 sight() {
  const ivec2 pixel = within(ivec2(gl_FragCoord.xy) * 2, depths);
  const vec3 ray = ray_through((pixel + 0.5) / frame.size);
  return vec4(normalize(ray), distance_of(texelFetch(depths, pixel, 0).r) * length(ray));
}

// From where to where it is inside a box. It misses if the first is not less.
vec2 through(vec4 line, vec3 low, vec3 high) {
  const vec3 inverse = 1 / (line.xyz + vec3(equal(line.xyz, vec3(0))) * 1e-9);
  const vec3 a = (low - frame.eye) * inverse, b = (high - frame.eye) * inverse;
  const vec3 enter = min(a, b), leave = max(a, b);
  return vec2(max(max(enter.x, enter.y), max(enter.z, 0)), min(min(leave.x, leave.y), min(leave.z, line.w)));
}

// Adds, behind what has been gathered, a stretch of air that takes that much and glows so.
void gather(inout vec4 sum, float thickness, vec3 glow) {
  sum += vec4(glow, 1) * ((1 - exp(-thickness)) * (1 - sum.a));
}
