#version 460
#include "frame.glsl"
#include "lighting.glsl"
#include "ripples.glsl"
#define FLOW in
#include "piece.glsl"

layout(binding = input_slot) uniform sampler2D behind;
layout(binding = input_slot + 1) uniform sampler2D depths;
layout(location = 0) out vec4 result;

// Along the ray, from the surface to what lies behind it.
float thickness_at(vec2 uv) {
  const float own = dot(from_eye, frame.forward);
  return (distance_of(textureLod(depths, uv, 0).r) / own - 1) * length(from_eye);
}

void main() {
  const vec2 flow = detail.xy, uv = gl_FragCoord.xy / frame.size;
  const float depth = detail.z, frozen = detail.w;
  const vec3 face = normalize(gl_FrontFacing ? normal : -normal);
  const Drift drift = drift_in(flow);
  const vec4 waves = ripples(from_eye, drift);
  const vec3 n = rippled(face, waves * (1 - frozen), flow);

  // What is seen through it is shifted by the waves, unless that would fetch something in front.
  const float straight = clamp(thickness_at(uv), 0, 30 * frame.voxel);
  const vec3 shift = (face - n) * (0.9 * min(straight, 1.5 * frame.voxel));
  const vec2 bent = uv_of(frame.to_clip * vec4(from_eye + shift, 1));
  const float crooked = thickness_at(bent);
  const vec3 bed = textureLod(behind, crooked > 0 ? bent : uv, 0).rgb;
  const float path = gl_FrontFacing ? min(crooked > 0 ? crooked : straight, 30 * frame.voxel) : 0;
  // A pixel on an outline may have the depth of what stands in front, so its own is the least.
  const float sunk = thickness_at(uv) < 0 ? depth * frame.voxel : 0;
  const vec3 through = exp(-absorption() * max(path, sunk));

  const float speed = length(flow) * smoothstep(0.01, 0.12, depth);
  const float fall = smoothstep(0.002, 0.08, 1 - abs(face.y));
  const float churn = smoothstep(0.05, 0.26, speed) * (0.5 + 0.5 * fall) + 0.4 * fall * smoothstep(0.02, 0.1, speed);
  const float foam = froth(from_eye, drift, churn);
  const float white = max(foam, frozen);

  const vec3 body = mix(deep_water * (1 - through.b), frozen > 0 ? colour.rgb : vec3(0.85), white);
  const float far = smoothstep(0.02, 0.6, length(from_eye) * frame.pixel / frame.voxel);
  const Finish finish = Finish(body, 0, n, mix(0.08 + 0.1 * far, 0.5, white), vec3(0), 1, 1);
  const Lit light = lit(finish, from_eye, face, levels_before(from_eye, face));
  const vec3 seen = through * (1 - light.mirrored) * (1 - white);
  const vec3 whole = hazed(light.diffuse + light.specular, from_eye, 1 - luminance(seen)) + bed * seen;

  const float shore = max(smoothstep(0, 0.004 * frame.voxel, max(straight, sunk)), frozen);
  result = vec4(whole, 1) * (shore * smoothstep(0.15, 0.75, colour.a));
}
