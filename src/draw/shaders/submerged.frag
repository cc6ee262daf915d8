#version 460
#include "screen.glsl"
#include "ripples.glsl"
#include "sky.glsl"

layout(binding = input_slot) uniform sampler2D depths;

void main() {
  const float path = distance_of(textureLod(depths, uv, 0).r) * length(ray_through(uv));
  const vec3 light = open_ambient(vec3(0, 1, 0)) + frame.sunlight * saturate(frame.light.y) / pi;
  result = vec4(1.6 * deep_water * light, 1) * (1 - 0.8 * exp(-0.4 * absorption().g * path));
}
