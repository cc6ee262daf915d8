// The light that leaves a surface for the eye.
#include "brdf.glsl"
#include "shade.glsl"
#include "sky.glsl"

layout(binding = ssao_slot) uniform sampler2D ambient_occlusion;
layout(binding = reflection_slot) uniform sampler2DArray reflections;
layout(binding = brdf_slot) uniform sampler2D brdf_table;
layout(binding = probe_slot) uniform sampler2DArray probes;

struct Finish {
  vec3 colour;
  float metallic;
  vec3 normal;
  float roughness;
  vec3 emissive;
  float occlusion;
  float sheen;  // the share of its reflection that shows: pits and hairs hide most
};

vec3 ambient(vec3 at, vec3 normal) {
  if (!has(with_ibl) || !has(with_ground_map)) return open_ambient(normal);
  const vec2 uv = (at.xz - frame.realm_low.xz) / frame.ground_span.xz;
  const vec4 n = vec4(normal, 1);
  return max(vec3(dot(textureLod(probes, vec3(uv, 0), 0), n), dot(textureLod(probes, vec3(uv, 1), 0), n),
                  dot(textureLod(probes, vec3(uv, 2), 0), n)), 0);
}

// The sky as a surface of that roughness mirrors it.
vec3 mirrored_sky(vec3 way, float roughness) {
  if (!has(with_ibl)) return mix(surroundings(way), open_ambient(way), smoothstep(0.05, 0.75, roughness));
  const float layer = roughness * (reflection_layers - 1);
  const vec2 uv = sky_uv(way);
  return mix(textureLod(reflections, vec3(uv, floor(layer)), 0).rgb,
             textureLod(reflections, vec3(uv, ceil(layer)), 0).rgb, fract(layer));
}

// The share of an even sky that it mirrors.
vec3 mirroring(vec3 f0, float nv, float roughness) {
  const vec2 integral = textureLod(brdf_table, vec2(nv, roughness), 0).rg;
  return clamp(f0 * integral.x + integral.y, 0, 1);
}

struct Lit {
  vec3 diffuse, specular;
  vec3 mirrored;  // the share of light that never enters the surface
};

// `face` is the normal before any bumps were added.
vec2 levels_before(vec3 from_eye, vec3 face) { return light_levels(frame.eye + from_eye + face * (0.6 * frame.voxel)); }

Lit lit(Finish finish, vec3 from_eye, vec3 face, vec2 levels) {
  const vec2 pixel = gl_FragCoord.xy;
  const vec3 at = frame.eye + from_eye, n = finish.normal, v = -normalize(from_eye);
  const float nv = clamp(dot(n, v), 1e-3, 1);
  const vec3 f0 = mix(vec3(has(is_water) ? 0.03 : 0.04), finish.colour, finish.metallic);
  const vec3 mirrored = mirroring(f0, nv, finish.roughness);
  const vec3 body = finish.colour * (1 - finish.metallic) * (1 - mirrored);

  float open = finish.occlusion;
  if (has(with_ssao) && !has(is_blended | is_water)) {
    open *= textureLod(ambient_occlusion, pixel / frame.size, 0).r;
  }
  const vec3 lamps = lamplight(levels) * open;
  open *= sky_share(levels);

  const vec3 h = normalize(v + frame.light);
  const float nl = saturate(dot(n, frame.light));
  const float alpha = square(max(finish.roughness, 0.06));
  const vec3 sun = frame.sunlight * (nl * unshadowed(from_eye, face, pixel) * unclouded(at) *
                                     smoothstep(0, 0.2, levels.x) *
                                     smoothstep(-0.02, 0.08, dot(face, frame.light)));
  const vec3 glint = mix(f0, vec3(1), schlick(dot(v, h))) *
                     (ggx(saturate(dot(n, h)), alpha) * smith(nl, nv, alpha));

  const vec3 round = mirrored_sky(reflect(-v, n), finish.roughness) * open + lamps;
  return Lit(body * (sun * ((1 - schlick(nl)) / pi) + ambient(at, n) * open + lamps),
             (min(glint * sun, 40 / frame.exposure) + mirrored * round) * finish.sheen, mirrored);
}

// Premultiplied. A clear surface lets the scene through, but keeps all of its reflections.
vec4 shaded(Finish finish, float opacity, vec3 from_eye, vec3 face, vec2 levels) {
  // On an outline a pixel's middle may miss its triangle, whose values then run out of range.
  finish.colour = clamp(finish.colour, 0, 1);
  finish.roughness = saturate(finish.roughness);
  const Lit light = lit(finish, from_eye, face, levels);
  const float cover = mix(luminance(light.mirrored), 1, opacity);
  const vec3 colour = light.diffuse * opacity + light.specular + finish.emissive;
  return vec4(clamp(hazed(colour, from_eye, cover), 0, 3e4), cover);
}
