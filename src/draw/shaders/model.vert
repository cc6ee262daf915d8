#version 460
#include "frame.glsl"
#include "instance.glsl"

layout(location = 3) in vec4 tint;
layout(location = 4) in vec4 own_gloss;
layout(location = 8) in vec3 position;
layout(location = 9) in vec4 own_normal;
layout(location = 10) in vec2 uv;
layout(location = 11) in vec4 own_colour;
layout(location = 12) in uvec4 bones;
layout(location = 13) in vec4 weights;

layout(binding = joint_slot) readonly buffer Joints { mat4 joints[]; };

void main() {
  vec3 at = position, facing = own_normal.xyz;
  if (has(is_skinned)) {
    mat4 skin = mat4(0);
    [[unroll]] for (int bone = 0; bone < 4; ++bone) {
      skin += joints[id_and_joints.z + bones[bone]] * weights[bone];
    }
    const vec4 moved = skin * vec4(at, 1);
    at = moved.xyz / moved.w;
    facing = mat3(skin) * facing;
  }
  const float gust = sin(frame.time * 1.7 + row_x.w * 0.6 + row_z.w * 0.45);
  const vec3 bend = vec3(0.9, 0, 0.4) * (draw.sway * gust * at.y * turned(vec3(0, at.y, 0)).y);
  from_eye = placed(at) + bend;
  normal = turned_normal(facing);
  colour = own_colour * draw.colour * vec4(linear_from_srgb(tint.rgb), tint.a);
  gloss = own_gloss.xyz * vec3(draw.metallic, draw.roughness, 1);
  detail = vec4(uv, 0, 0);
  gl_Position = draw.to_clip * vec4(from_eye, 1);
}
