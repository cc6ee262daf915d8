#version 460
#include "frame.glsl"
#include "lighting.glsl"
#include "surface.glsl"

layout(location = 0) out vec4 result;

void main() {
  const vec4 base = base_colour();
  const float opacity = has(is_blended) ? base.a : 1;
  if (has(is_unlit)) {
    result = vec4(base.rgb / frame.exposure, 1) * opacity;
    return;
  }
  // Light comes through a leaf, so it is shaded as if it leant toward the sun.
  const float leaf = float(draw.sway > 0);
  const vec3 face = normalize(face_normal() + frame.light * (0.7 * leaf));
  const vec2 kind = metallic_roughness();
  Finish finish = Finish(base.rgb, kind.x, bumped(face), kind.y, draw.emissive, 1, 1 - 0.85 * leaf);
  if (has(is_textured)) {
    finish.emissive *= texture(emission_map, detail.xy).rgb;
    finish.occlusion = mix(1, texture(occlusion_map, detail.xy).r, draw.occlusion_strength);
  }
  finish.emissive += base.rgb * (16 * square(gloss.z * lamp_gain()));
  result = shaded(finish, opacity, from_eye, face, levels_before(from_eye, face));
}
