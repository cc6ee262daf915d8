#version 460
// The second: what a surface mirrors of a white sky, by the angle of view and the roughness.
#include "screen.glsl"
#include "brdf.glsl"

const uint facets = 256;

void main() {
  const vec3 v = vec3(sqrt(1 - square(uv.x)), 0, uv.x);
  const float alpha = square(uv.y);
  result = vec4(0);
  for (uint at = 0; at < facets; ++at) {
    const vec3 h = facet(at, facets, alpha);
    const float nl = saturate(reflect(-v, h).z), vh = saturate(dot(v, h));
    const float weight = 4 * smith(nl, v.z, alpha) * nl * vh / h.z;
    result.xy += vec2(1 - schlick(vh), schlick(vh)) * (weight / facets);
  }
}
