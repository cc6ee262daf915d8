#version 460
// A probe a little above the ground. It looks every way, at the sky or at the sunlit land that
// hides it, and keeps the first two bands of spherical harmonics, convolved with a cosine.
#include "screen.glsl"
#include "ground_map.glsl"
#include "sky.glsl"

layout(binding = palette_slot) uniform sampler2D palette;
layout(location = 1) out vec4 green;
layout(location = 2) out vec4 blue;

const int rays = 64, steps = 12;

vec3 land_at(vec3 at) {
  const ivec2 column = within(ivec2(ground_uv(at) * textureSize(ground_map, 0)), ground_map);
  const vec4 ground = texelFetch(ground_map, column, 0);
  const int material = int(ground.a * 65535 + 0.5);
  vec3 colour = linear_from_srgb(texelFetch(palette, ivec2(material, 0), 0).rgb);
  colour = mix(colour, grass_colour, texelFetch(palette, ivec2(material, 1), 0).z);
  colour = mix(colour, snow_colour, smoothstep(0.3, 0.42, ground.g));
  const vec2 d = vec2(frame.voxel, 0);
  const vec3 normal = normalize(vec3(height_of(ground_under(at - d.xyy)) - height_of(ground_under(at + d.xyy)), 2 * d.x,
                                     height_of(ground_under(at - d.yyx)) - height_of(ground_under(at + d.yyx))));
  return colour * (open_ambient(normal) + frame.sunlight * (saturate(dot(normal, frame.light)) / pi));
}

void main() {
  vec3 probe = frame.realm_low + vec3(uv.x, 0, uv.y) * frame.ground_span;
  probe.y = height_of(ground_under(probe)) + frame.voxel;
  result = green = blue = vec4(0);
  for (int ray = 0; ray < rays; ++ray) {
    const float y = 1 - (2 * ray + 1.0) / rays, angle = ray * 2.39996323;
    const vec3 way = vec3(sqrt(1 - y * y) * vec2(cos(angle), sin(angle)), y).xzy;
    vec3 at = probe;
    bool met = false;
    for (int taken = 0; taken < steps && !met; ++taken) {
      at = probe + way * (1.2 * frame.voxel * pow(1.5, taken));
      met = at.y < height_of(ground_under(at));
    }
    const vec3 light = met ? land_at(at) : 1.3 * sky(way);  // with the fill that open ambient light has
    const vec4 basis = vec4(2 * way, 1) / rays;
    result += basis * light.r;
    green += basis * light.g;
    blue += basis * light.b;
  }
}
