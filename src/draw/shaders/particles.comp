#version 460
// Each thread is one particle, born again and again. It is flown from its last birth to now, so a
// picture depends on the time alone, and a film may be played backward.
#include "frame.glsl"
#include "ground_map.glsl"
#include "sprite.glsl"

layout(local_size_x = 64) in;

struct Fountain {
  vec3 position;
  float lifetime;
  vec3 velocity;
  float spread;
  vec4 colour;
  float radius, growth, gravity, drag;
  float glow;
  uint seed, first, count;
};

layout(binding = fountain_slot) readonly buffer Fountains { Fountain fountains[]; };
layout(binding = particle_slot) writeonly buffer Sprites { Sprite sprites[]; };
layout(push_constant) uniform Counts { uint fountain_count, particle_count; };

const int steps = 24;

Fountain fountain_of(uint particle) {
  uint low = 0, high = fountain_count;
  while (high - low > 1) {
    const uint middle = (low + high) / 2;
    if (fountains[middle].first <= particle) low = middle; else high = middle;
  }
  return fountains[low];
}

void main() {
  const uint particle = gl_GlobalInvocationID.x;
  if (particle >= particle_count) return;
  const Fountain from = fountain_of(particle);
  const uint own = particle - from.first;
  const float lives = frame.time / from.lifetime + float(own) / from.count;
  const float age = fract(lives), dt = age * from.lifetime / steps;

  const vec3 dice = random3(uvec3(from.seed, own, uint(lives)));
  const float y = 2 * dice.x - 1, angle = 2 * pi * dice.y;
  const vec3 way = vec3(sqrt(1 - y * y) * vec2(cos(angle), sin(angle)), y).xzy;
  vec3 at = from.position, velocity = from.velocity + way * (from.spread * pow(dice.z, 1.0 / 3));
  const vec3 wind = vec3(frame.wind.x, 0, frame.wind.y);
  for (int step = 0; step < steps; ++step) {
    const vec3 before = velocity;
    velocity = mix(wind, velocity, exp(-from.drag * dt)) - vec3(0, from.gravity * dt, 0);
    const vec3 next = at + (before + velocity) * (dt / 2);
    const float floor_height = has(with_ground_map) ? height_of(ground_under(next)) : -1e30;
    const bool lands = next.y < floor_height && at.y >= floor_height;
    velocity *= lands ? vec3(0.6, -0.35, 0.6) : vec3(1);
    at = lands ? vec3(next.x, floor_height, next.z) : next;
  }
  const float fade = smoothstep(0, 0.06, age) * fade_out(0.55, 1, age);
  sprites[particle] = Sprite(at, from.radius * mix(1, from.growth, age), velocity * frame.shutter,
                             from.glow * (1 - 0.8 * age), vec4(from.colour.rgb, from.colour.a * fade));
}
