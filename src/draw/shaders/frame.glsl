// The frame, and small things that most shaders need.
#extension GL_EXT_control_flow_attributes : require
#include "uniforms.h"

layout(binding = 0) uniform Frame { Uniforms frame; };
layout(binding = noise_slot) uniform sampler3D noise_table;
layout(constant_id = 0) const uint variant = 0;

// Decided as the pipeline is compiled: a software driver runs both sides of any other branch.
#define has(bit) ((variant & (bit)) != 0u)

const float pi = 3.14159265;

float saturate(float x) { return clamp(x, 0, 1); }
float square(float x) { return x * x; }
// smoothstep() is undefined unless its edges rise.
float fade_out(float from, float to, float x) { return 1 - smoothstep(from, to, x); }
float luminance(vec3 colour) { return dot(colour, vec3(0.2126, 0.7152, 0.0722)); }

vec3 linear_from_srgb(vec3 c) {
  return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}
vec3 srgb_from_linear(vec3 c) {
  c = clamp(c, 0, 1);
  return mix(c * 12.92, 1.055 * pow(c, vec3(1 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

// From the eye through a point of the picture, one metre along the view axis.
vec3 ray_through(vec2 uv) {
  const vec2 clip = uv * 2 - 1 - frame.jitter;
  return frame.forward + frame.right * clip.x - frame.up * clip.y;
}
vec2 uv_of(vec4 clip) { return clip.xy / clip.w * 0.5 + 0.5; }

// Along the view axis. The sky is very far, and not endless.
float distance_of(float depth) { return frame.near / max(depth, 1e-12); }

// Jimenez's interleaved gradient noise, which is even over any few pixels.
float dither(vec2 pixel) {
  pixel += frame.jitter * frame.size * 37;
  return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}

// Jarzynski and Olano's pcg3d, in [0, 1).
vec3 random3(uvec3 v) {
  v = v * 1664525u + 1013904223u;
  v.x += v.y * v.z;
  v.y += v.z * v.x;
  v.z += v.x * v.y;
  v ^= v >> 16u;
  v.x += v.y * v.z;
  v.y += v.z * v.x;
  v.z += v.x * v.y;
  return vec3(v >> 8u) / 16777216.0;
}

// Three smooth noises and a cellular one, each from -1 to 1, with bumps about a unit apart.
vec4 noise(vec3 at) { return textureLod(noise_table, at / 8, 0) * 2 - 1; }

// The nth of some points spread evenly over the unit disc.
vec2 spiral(int n, int count, float turn) {
  const float angle = n * 2.39996323 + turn * 2 * pi;
  return sqrt((n + 0.5) / count) * vec2(cos(angle), sin(angle));
}
