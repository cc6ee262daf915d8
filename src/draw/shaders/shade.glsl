// What keeps the light of the sun and the sky from a place: shadows, cloud and roofs.
layout(binding = shadow_slot) uniform sampler2DArrayShadow shadow_maps;
layout(binding = cloud_slot) uniform sampler3D cloud_table;
layout(binding = light_page_slot) uniform usampler3D light_pages;
layout(binding = light_brick_slot) uniform sampler3D light_bricks;

const float shadow_blur = 1.75;  // texels
const vec2 poisson[16] = {
    {0.2770745, 0.6951455},   {0.1874257, -0.0256159}, {-0.3381929, 0.8713168},
    {0.5867746, 0.1087471},   {-0.3078699, 0.188545},  {0.7993396, 0.4595091},
    {-0.0924255, 0.5260149},  {0.3657553, -0.5329605}, {-0.3829718, -0.2476171},
    {-0.0108511, -0.6966301}, {0.8404155, -0.3543923}, {-0.5186161, -0.7624033},
    {-0.8135794, 0.2328489},  {-0.784665, -0.2434929}, {0.9920505, 0.0855163},
    {-0.687256, 0.6711345}};

int cascade_of(vec3 from_eye) {
  const float ahead = dot(from_eye, frame.forward);
  return int(ahead > frame.cascade_ends.x) + int(ahead > frame.cascade_ends.y);
}

vec3 in_cascade(vec3 from_eye, int cascade) {
  const vec4 p = vec4(from_eye, 1);
  const vec4 at = cascade == 0   ? frame.to_shadow[0] * p
                  : cascade == 1 ? frame.to_shadow[1] * p
                                 : frame.to_shadow[2] * p;
  return vec3(at.xy * 0.5 + 0.5, at.z);
}

float unshadowed_air(vec3 from_eye) {
  if (!has(with_shadows)) return 1;
  const int cascade = cascade_of(from_eye);
  const vec3 at = in_cascade(from_eye, cascade);
  const float lit = textureGrad(shadow_maps, vec4(at.xy, cascade, at.z), vec2(0), vec2(0));
  return at.xy == clamp(at.xy, 0, 1) ? lit : 1;
}

// The point is lifted off its surface by as much as the filter's rim would sink into it.
float unshadowed(vec3 from_eye, vec3 normal, vec2 pixel) {
  if (!has(with_shadows)) return 1;
  const int cascade = cascade_of(from_eye);
  const vec3 texels = frame.shadow_texels.xyz;
  const float texel = cascade == 0 ? texels.x : (cascade == 1 ? texels.y : texels.z);
  const float tilt = sqrt(saturate(1 - square(dot(normal, frame.light))));
  const vec3 lift = normal * (shadow_blur + 1.5) * tilt + frame.light;
  const vec3 at = in_cascade(from_eye + lift * texel, cascade);
  const float angle = 2 * pi * dither(pixel);
  const vec2 turn = vec2(cos(angle), sin(angle)) * (shadow_blur / 2048);
  float lit = 0;
  [[unroll]] for (int tap = 0; tap < 16; ++tap) {
    const vec2 offset = mat2(turn.x, turn.y, -turn.y, turn.x) * poisson[tap];
    lit += texture(shadow_maps, vec4(at.xy + offset, cascade, at.z));
  }
  return at.xy == clamp(at.xy, 0, 1) ? lit / 16 : 1;
}

// How thick the cloud is, the share of the sun that comes through it, and how hard it rains.
vec3 weather_at(vec3 at) {
  return textureLod(cloud_table, (at - frame.realm_low) / frame.cloud_span, 0).rgb;
}
float unclouded(vec3 at) { return has(with_clouds) ? mix(0.22, 1, weather_at(at).g) : 1; }

// The levels of the sky's light and of lamps', from 0 to 1. Solid voxels have no weight.
vec2 light_levels(vec3 at) {
  if (!has(with_light_layer)) return vec2(1, 0);
  const vec3 voxel = (at - frame.light_low) / frame.voxel;
  const ivec3 chunk = ivec3(floor(voxel / 32));
  const ivec3 inside = clamp(chunk, ivec3(0), textureSize(light_pages, 0) - 1);
  const int brick = int(texelFetch(light_pages, inside, 0).r) - 1;
  const vec3 corner = vec3(brick % bricks_a_row, brick / bricks_a_row % bricks_a_row,
                           brick / (bricks_a_row * bricks_a_row));
  const vec3 texel = corner * brick_side + 1 + (voxel - chunk * 32);
  const vec3 light = textureLod(light_bricks, texel / textureSize(light_bricks, 0), 0).rgb;
  return brick < 0 || chunk != inside ? vec2(1, 0) : light.rg / max(light.b, 0.004);
}

// A level is a distance from the light, and not a brightness.
float sky_share(vec2 levels) { return mix(0.004, 1, levels.x * levels.x * levels.x); }
// The camera adapts to the sky alone, so what glows is turned down at night, or it would dazzle.
float lamp_gain() { return clamp(sqrt(frame.ambient[1].w / 0.2), 0.25, 1); }
vec3 lamplight(vec2 levels) {
  const float distance = 15 * (1 - levels.y);
  return vec3(1, 0.58, 0.3) * (3 * lamp_gain() * levels.y / (1 + square(distance / 2.6)));
}
