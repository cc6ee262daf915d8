#version 460
// Follows each mirrored ray across the picture. Where it meets something, that takes the place of
// the sky in the reflection.
#include "screen.glsl"
#include "lighting.glsl"

layout(binding = input_slot) uniform sampler2D scene;
layout(binding = input_slot + 1) uniform sampler2D depths;
layout(binding = input_slot + 2) uniform sampler2D normals;
layout(binding = input_slot + 3) uniform sampler2D reflectances;

const int steps = 48;

// In the picture, with its depth, which is linear there.
vec3 projected(vec3 from_eye) {
  const vec4 clip = frame.to_clip * vec4(from_eye, 1);
  return vec3(uv_of(clip), clip.z / clip.w);
}
float behind_by(vec3 point) { return textureLod(depths, point.xy, 0).r / point.z - 1; }

void main() {
  result = textureLod(scene, uv, 0);
  const vec4 surface = textureLod(normals, uv, 0);
  const float depth = textureLod(depths, uv, 0).r, ahead = distance_of(depth);
  const vec3 at = ray_through(uv) * ahead, view = normalize(at), way = reflect(view, surface.xyz);
  const float gloss = depth > 0 ? fade_out(0.2, 0.55, surface.w) : 0;

  // It is cut short of the eye, and then at the picture's edge.
  const float toward = -dot(way, frame.forward);
  const vec3 from = projected(at + surface.xyz * (2 * frame.pixel * ahead));
  vec3 line = projected(at + way * ahead * min(200, 0.9 / max(toward, 1e-6))) - from;
  const vec2 room = (step(0, line.xy) - from.xy) / (line.xy + 1e-9);
  line *= saturate(min(room.x, room.y));

  float low = 0, high = 0;
  const float start = dither(gl_FragCoord.xy);
  for (int taken = gloss > 0 ? 0 : steps; taken < steps && high == 0; ++taken) {
    const float share = pow((taken + 0.5 + 0.5 * start) / steps, 1.6);
    if (behind_by(from + line * share) > 0) high = share; else low = share;
  }
  for (int halving = high > 0 ? 0 : 6; halving < 6; ++halving) {
    const float middle = (low + high) / 2;
    if (behind_by(from + line * middle) > 0) high = middle; else low = middle;
  }
  const vec3 hit = from + line * high;
  const vec2 margin = min(hit.xy, 1 - hit.xy);
  const float sure = high > 0 ? gloss * fade_out(0.08, 0.2, behind_by(hit)) *
                                    smoothstep(0, 0.04, min(margin.x + 0.03, margin.y)) : 0;

  const vec3 share = mirroring(textureLod(reflectances, uv, 0).rgb, saturate(dot(-view, surface.xyz)), surface.w);
  const vec3 assumed = mirrored_sky(way, surface.w) * sky_share(levels_before(at, surface.xyz));
  if (sure > 0) {
    result.rgb += (share * textureLod(scene, hit.xy, 0).rgb - min(share * assumed, 0.95 * result.rgb)) * sure;
  }
}
