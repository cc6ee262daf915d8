#version 460
// The first of the split sums (Karis, "Real shading in Unreal Engine 4"): the sky, as blurred by a
// roughness of `given.x`.
#include "screen.glsl"
#include "brdf.glsl"
#include "sky.glsl"

const uint facets = 96;

void main() {
  const vec3 n = way_at(uv), tangent = normalize(cross(n, abs(n.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
  const mat3 frame_of_n = mat3(tangent, cross(n, tangent), n);
  result = vec4(0);
  for (uint at = 0; at < facets; ++at) {
    const vec3 way = reflect(-n, frame_of_n * facet(at, facets, square(given.x)));
    result += vec4(surroundings(way), 1) * saturate(dot(way, n));
  }
  result /= result.a;
}
