// The sky's table: across, the angle from the sun's bearing; down, the root of the elevation.
layout(binding = sky_slot) uniform sampler2D sky_table;

vec2 sky_uv(vec3 way) {
  const float bearing = dot(way.xz, frame.sun.xz) *
                        inversesqrt(dot(way.xz, way.xz) * dot(frame.sun.xz, frame.sun.xz) + 1e-12);
  return vec2(sqrt(saturate(0.5 - 0.5 * bearing)), 0.5 + 0.5 * sign(way.y) * sqrt(abs(way.y)));
}

vec3 way_at(vec2 uv) {
  const float y = sign(uv.y - 0.5) * square(2 * uv.y - 1);
  const float bearing = 1 - 2 * square(uv.x);
  const vec2 ahead = normalize(frame.sun.xz + vec2(1e-9, 0));
  const vec2 level = ahead * bearing + vec2(-ahead.y, ahead.x) * sqrt(saturate(1 - square(bearing)));
  return vec3(level.x, 0, level.y) * sqrt(saturate(1 - y * y)) + vec3(0, y, 0);
}

vec3 sky(vec3 way) { return textureLod(sky_table, sky_uv(way), 0).rgb; }

vec3 open_ambient(vec3 normal) {
  const vec4 n = vec4(normal, 1);
  return max(vec3(dot(frame.ambient[0], n), dot(frame.ambient[1], n), dot(frame.ambient[2], n)), 0);
}

// As things mirror it: with land below the horizon, in place of the backdrop.
vec3 surroundings(vec3 way) {
  return mix(sky(way), open_ambient(vec3(0, -1, 0)), fade_out(-0.2, -0.02, way.y));
}

// Distance turns things to the colour of the sky just above the horizon behind them.
vec3 hazed(vec3 colour, vec3 from_eye, float opacity) {
  const float lost = frame.haze * max(length(from_eye) - frame.haze_start, 0);
  const vec3 kept = exp(-lost * vec3(0.7, 1, 1.5));
  const vec3 air = textureLod(sky_table, vec2(sky_uv(from_eye).x, 0.62), 0).rgb;
  return colour * kept + air * (1 - kept) * opacity;
}

// Henyey and Greenstein's, as a multiple of even scattering.
float phase(float cosine, float g) { return (1 - g * g) / pow(1 + g * g - 2 * g * cosine, 1.5); }
