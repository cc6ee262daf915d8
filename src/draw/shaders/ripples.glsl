// The small waves on water, and its foam, carried along by its flow.

// Two copies of a pattern drift out of step, and each is put back while the other shows.
struct Drift {
  vec3 velocity, first, second;
  float weight;  // of the second
};

Drift drift_in(vec2 flow) {
  const float share = fract(frame.time * 0.5);
  const vec3 velocity = vec3(flow.x, 0, flow.y) * 12;
  return Drift(velocity, velocity * (share - 0.5), velocity * (fract(share + 0.5) - 0.5), abs(2 * share - 1));
}

vec4 ripples(vec3 from_eye, Drift drift) {
  const vec3 at = (frame.eye + from_eye + frame.noise_origin) / frame.voxel;
  const float size = 0.5 / sqrt(sqrt(max(frame.voxel, 1)));
  const float pixel = length(from_eye) * frame.pixel / frame.voxel;
  const vec3 stir = vec3(0, frame.time * 0.4, 0);
  const vec4 a = noise((at - drift.first) / size + stir), b = noise((at - drift.second) / size + stir + 3.7);
  const vec4 small = mix(a, b, drift.weight) * fade_out(0.2, 1.2, pixel / size);
  const vec3 swell = noise(at / (4 * size) + stir * 0.5).xyz * fade_out(0.2, 1.2, pixel / (4 * size));
  return small + vec4(0.6 * swell, 0);
}

vec3 rippled(vec3 face, vec4 waves, vec2 flow) {
  const vec3 lean = waves.xyz * (0.06 + 0.7 * min(length(flow), 0.2)) * pow(max(frame.voxel, 1), -0.3);
  return normalize(face + lean - face * dot(face, lean));
}

// What a metre of water takes from the light, and the colour that it scatters back. Water in small
// voxels is murkier, so that a pond shows as well as a lake.
vec3 absorption() { return vec3(0.5, 0.17, 0.14) * (1.9 * pow(frame.voxel, -0.4)); }
const vec3 deep_water = vec3(0.014, 0.085, 0.115);

// Patches that are drawn out along the flow, with ragged rims. About 0, give or take a half.
float lace(vec3 at, vec3 way, float pixel) {
  const vec3 patches = (noise(at / 2.6 - way * 0.35).xyz + noise(at / 2.6 + way * 0.35).xyz) / 2;
  const vec3 bent = at + patches * 0.9;
  const float streaks = noise(bent / 0.55 - way * 0.6).x + noise(bent / 0.55).x + noise(bent / 0.55 + way * 0.6).x;
  return 0.8 * patches.x * fade_out(0.5, 4, pixel) + 0.24 * streaks * fade_out(0.3, 1.5, pixel / 0.55) -
         0.2 * noise(bent / 0.2).a * fade_out(0.3, 1.5, pixel / 0.2);
}

// The share of the surface that is foam. Churned water is milky between the patches too.
float froth(vec3 from_eye, Drift drift, float churn) {
  const float unit = min(frame.voxel, sqrt(frame.voxel));  // or a wide river would seem full of floes
  const vec3 at = (frame.eye + from_eye + frame.noise_origin) / unit;
  const float pixel = length(from_eye) * frame.pixel / unit;
  const vec3 way = drift.velocity / (length(drift.velocity) + 0.1);
  const float pattern = mix(lace(at - drift.first, way, pixel), lace(at - drift.second + 9.1, way, pixel), drift.weight) /
                        length(vec2(drift.weight, 1 - drift.weight));
  const float blur = 0.5 * smoothstep(0.3, 2, pixel);
  const float patches = smoothstep(-0.08 - blur, 0.32 + blur, pattern + 0.62 * min(churn, 1.2) - 0.5);
  return smoothstep(0, 0.25, churn) * min((0.85 - blur) * patches + 0.07 * churn, 0.92);
}
