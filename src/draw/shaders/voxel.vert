#version 460
#include "frame.glsl"
#include "instance.glsl"

layout(location = 8) in vec3 position;
layout(location = 9) in vec4 normal_and_smooth;
layout(location = 10) in uvec2 material_and_outward;

// By material: its colour and opacity, and then its roughness, glow, and whether grass grows on it.
layout(binding = palette_slot) uniform sampler2D palette;

void main() {
  const int material = int(material_and_outward.x), way = int(material_and_outward.y);
  const vec4 paint = texelFetch(palette, ivec2(material, 0), 0);
  const vec4 traits = texelFetch(palette, ivec2(material, 1), 0);
  normal = normalize(turned(normal_and_smooth.xyz));
  colour = vec4(linear_from_srgb(paint.rgb), paint.a);
  gloss = vec3(normal_and_smooth.w, traits.xy);  // no voxel is metal, so x says if it is smooth

  // A piece that broke off carries its pattern with it, and has neither snow nor streams.
  const bool is_piece = id_and_joints.xy != uvec2(0);
  const vec3 inside = position - normal_and_smooth.xyz * 0.002;
  detail = vec4(inside + (is_piece ? vec3(0) : vec3(row_x.w, row_y.w, row_z.w)), traits.z);

  const vec3 at = placed(position);
  // Each edge of a face moves out by a fiftieth of a pixel, which seals the T-junctions.
  const vec3 sight = normalize(at);
  const vec3 own_sight = sight.x * row_x.xyz + sight.y * row_y.xyz + sight.z * row_z.xyz;
  const float slant = max(abs(dot(normal, sight)), 0.05);
  const vec3 stretch = sqrt(own_sight * own_sight + slant * slant) / slant;
  const vec3 outward = turned((vec3(way % 3, way / 3 % 3, way / 9) - 1) * stretch);
  from_eye = at + outward * (0.02 * frame.pixel * square(dot(sight, frame.forward)) * length(at));
  if (!is_piece) segment = negative(material);
  gl_Position = draw.to_clip * vec4(from_eye, 1);
}
