#version 460
#include "frame.glsl"
#include "instance.glsl"

layout(location = 8) in vec3 position;
layout(location = 9) in vec4 normal_and_presence;
layout(location = 10) in vec4 flow_depth_and_frozen;

const uint water_segment = 4096, ice_segment = 4097;

void main() {
  const bool frozen = flow_depth_and_frozen.w > 0;
  from_eye = placed(position);
  normal = normal_and_presence.xyz;
  colour = vec4(frozen ? vec3(0.8, 0.87, 0.94) : vec3(0.04, 0.24, 0.5), normal_and_presence.w);
  gloss = vec3(0, frozen ? 0.45 : 0.08, 0);
  detail = flow_depth_and_frozen;
  segment = negative(frozen ? ice_segment : water_segment);
  gl_Position = draw.to_clip * vec4(from_eye, 1);
}
