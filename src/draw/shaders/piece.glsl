// What the vertex shader of any kind of mesh hands on, and the constants of one draw.
// The file that includes it defines FLOW, as `in` or `out`.

layout(location = 0) FLOW vec3 from_eye;
layout(location = 1) FLOW vec3 normal;
layout(location = 2) FLOW vec4 colour;
layout(location = 3) FLOW vec3 gloss;   // metallic, roughness and glow
layout(location = 4) FLOW vec4 detail;  // each kind has its own use for it
layout(location = 5) flat FLOW uvec2 segment;
layout(location = 6) FLOW vec3 velocity;

layout(push_constant) uniform Draw {
  mat4 to_clip;
  vec4 colour;
  vec3 emissive;
  float unit;  // metres in one of the mesh's and the instance's
  float metallic, roughness, normal_scale, occlusion_strength;
  float cutoff, sway;
} draw;
