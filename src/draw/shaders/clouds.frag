#version 460
// The world says where cloud is, four voxels at a time. Noise carves billows into that.
#include "veil.glsl"

// In a voxel of dense cloud. Over a small world, cloud is no more than a mist, unless there is no
// land for it to hide.
float extinction() {
  if (frame.relief.y <= frame.realm_low.y) return 0.8;
  return 0.8 * pow(min(frame.voxel / 12, 1), 1.3) * mix(0.3, 1, smoothstep(1, 6, frame.voxel));
}

float billows(vec3 at, float body, bool fine) {
  const vec3 p = (at + frame.noise_origin) / frame.voxel - vec3(0.9, -0.3, 0.35) * (frame.time * 0.5);
  const vec4 large = noise(p / 13);
  float carved = 0.3 - 0.3 * large.a + 0.16 * large.x;
  if (fine) carved += 0.04 - 0.15 * noise(p / 4.3 + large.xyz * 0.3).a - 0.08 * noise(p / 1.6).a;
  return smoothstep(0, 0.13, body * 1.15 - max(carved, 0.02));
}

vec4 cloud_along(vec4 line, float start) {
  const vec3 low = vec3(frame.realm_low.x, frame.cloud_layer.x, frame.realm_low.z);
  const vec3 high = vec3(low.x + frame.cloud_span.x, frame.cloud_layer.y, low.z + frame.cloud_span.z);
  const vec2 span = through(line, low, high);
  const float cosine = dot(line.xyz, frame.light);
  const vec3 sun = frame.sunlight * mix(phase(cosine, -0.1), phase(cosine, 0.6), 0.25) / pi;
  const float stride = 3 * frame.voxel, step = 0.9 * frame.voxel;
  // From above only the lit tops show, and they are dimmed so as to keep their billows.
  vec4 sum = vec4(0);
  float t = span.x + start * step;
  for (int taken = 0; taken < 72 && t < span.y && sum.a < 0.985; ++taken) {
    while (t < span.y && weather_at(frame.eye + line.xyz * (t + stride)).r < 0.02 &&
           weather_at(frame.eye + line.xyz * t).r < 0.02) {
      t += stride;
    }
    const vec3 at = frame.eye + line.xyz * t;
    const float length = step * (1 + taken / 24.0);
    const float density = t < span.y ? billows(at, weather_at(at).r, true) : 0;

    const vec3 near = at + frame.light * (1.6 * frame.voxel), far = at + frame.light * (5 * frame.voxel);
    const vec3 beyond = weather_at(far);
    const float shade = 1.1 * billows(near, weather_at(near).r, true) + 1.3 * billows(far, beyond.r, false);
    const float depth = extinction() * shade;
    const float lit = (0.8 * exp(-1.6 * depth) + 0.2 * exp(-0.4 * depth)) * mix(0.3, 1, sqrt(beyond.g));
    const float height = saturate((at.y - low.y) / (high.y - low.y));
    const vec3 round = mix(open_ambient(vec3(0, -1, 0)), open_ambient(vec3(0, 1, 0)), 0.6 + 0.4 * height) *
                       (0.95 - 0.3 * weather_at(at + vec3(0, 4 * frame.voxel, 0)).r + 0.3 * noise(at / (7 * frame.voxel)).a);
    gather(sum, density * extinction() * length / frame.voxel, hazed(mix(1.6, 1.05, saturate(-3 * line.y)) * sun * lit + 0.8 * round, line.xyz * t, 1));
    t += length;
  }
  return sum;
}

// From afar, rain is a grey veil that hangs under its cloud.
vec4 rain_along(vec4 line, float start) {
  const int steps = 14;
  const vec3 high = frame.realm_low + frame.cloud_span;
  const vec2 span = through(line, frame.realm_low, vec3(high.x, frame.cloud_layer.y, high.z));
  const float length = max(span.y - span.x, 0) / steps;
  vec4 sum = vec4(0);
  for (int taken = 0; taken < steps; ++taken) {
    const vec3 at = frame.eye + line.xyz * (span.x + (taken + start) * length);
    const vec3 weather = weather_at(at);
    const float streaks = 1 + noise(at / frame.voxel * vec3(0.25, 0.015, 0.25)).x;
    const vec3 light = open_ambient(vec3(0, 1, 0)) + frame.sunlight * (0.03 + 0.1 * weather.g);
    gather(sum, 0.0025 * weather.b * streaks * length / frame.voxel, light);
  }
  return sum;
}

void main() {
  const vec4 line = sight();
  const float start = dither(gl_FragCoord.xy);
  const vec4 cloud = has(with_clouds) ? cloud_along(line, start) : vec4(0);
  const vec4 rain = has(with_rain) ? rain_along(line, start) : vec4(0);
  result = frame.eye.y < frame.cloud_layer.x ? rain + cloud * (1 - rain.a) : cloud + rain * (1 - cloud.a);
}
