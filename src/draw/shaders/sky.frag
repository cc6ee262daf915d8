#version 460
#include "screen.glsl"
#include "sky.glsl"

float disc(vec3 way, vec3 centre, float radius) {
  return fade_out(radius - frame.pixel, radius + frame.pixel, distance(way, centre));
}

float starlight(vec3 way) {
  const vec3 at = way * 90;
  const vec3 star = random3(uvec3(ivec3(floor(at))));
  const float size = max(0.05, 70 * frame.pixel);
  const float off = distance(fract(at), 0.25 + 0.5 * star.yzx) / size;
  return exp(-2 * off * off) * pow(fract(star.x * 61 + star.y * 17), 12) * min(0.1 / size, 1);
}

void main() {
  const vec3 way = normalize(ray_through(uv));
  const float above = smoothstep(-0.005, 0.02, way.y);
  const vec3 orb = frame.sunlight * (disc(way, frame.light, 0.011) * 14 +
                                     0.05 * exp(-distance(way, frame.light) * 22));
  const vec3 stars = vec3(0.8, 0.85, 1) * (starlight(way) * frame.stars * smoothstep(0, 0.2, way.y));
  result = vec4(sky(way) + (orb + stars) * above, 1);
}
