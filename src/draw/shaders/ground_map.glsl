// The realm from above: the height of each column, its snow, the water on it, and its material.
layout(binding = ground_slot) uniform sampler2D ground_map;

vec2 ground_uv(vec3 at) { return (at.xz - frame.realm_low.xz) / frame.ground_span.xz; }
vec4 ground_under(vec3 at) { return textureLod(ground_map, ground_uv(at), 0); }
float height_of(vec4 ground) { return frame.realm_low.y + ground.r * frame.ground_span.y; }

const vec3 grass_colour = vec3(0.095, 0.165, 0.04);
const vec3 snow_colour = vec3(0.86, 0.89, 0.94);
