// The attributes of an instance, which come before those of a vertex.
#define FLOW out
#include "piece.glsl"

layout(location = 0) in vec4 row_x;
layout(location = 1) in vec4 row_y;
layout(location = 2) in vec4 row_z;
layout(location = 5) in uvec3 id_and_joints;
layout(location = 6) in vec3 own_velocity;
layout(location = 7) in vec3 spin;

vec3 turned(vec3 v) { return vec3(dot(row_x.xyz, v), dot(row_y.xyz, v), dot(row_z.xyz, v)); }

// By the cofactors, which are the inverse transpose but for a scale.
vec3 turned_normal(vec3 n) {
  const vec3 x = row_x.xyz, y = row_y.xyz, z = row_z.xyz;
  const vec3 a = normalize(x), b = normalize(y), c = normalize(z);
  const vec3 sizes = vec3(length(x), length(y), length(z));
  const vec3 raw = vec3(dot(cross(b, c), n), dot(cross(c, a), n), dot(cross(a, b), n)) / sizes;
  return normalize(raw) * sign(dot(a, cross(b, c)));
}

// The sum is scaled last, so that chunks which share a vertex agree on it to the bit.
vec3 placed(vec3 position) {
  const vec3 arm = turned(position);
  velocity = own_velocity + cross(spin, arm * draw.unit);
  segment = id_and_joints.xy;
  precise const vec3 at = (arm + vec3(row_x.w, row_y.w, row_z.w)) * draw.unit - frame.eye;
  return at;
}

uvec2 negative(uint number) { return uvec2(0u - number, 0xffffffffu); }
