#version 460
#include "frame.glsl"
#include "shade.glsl"
#include "sky.glsl"

// The fields of a Sprite.
layout(location = 0) in vec4 position_and_radius;
layout(location = 1) in vec4 stretch_and_glow;
layout(location = 2) in vec4 own_colour;

layout(location = 0) out vec2 corner;
layout(location = 1) out vec4 colour;

const vec2 corners[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};

void main() {
  corner = corners[gl_VertexIndex];
  const vec3 at = position_and_radius.xyz, from_eye = at - frame.eye, away = normalize(from_eye);
  // What would be thinner than a pixel is fainter instead.
  const float own = position_and_radius.w, radius = max(own, frame.pixel * length(from_eye));
  const vec3 streak = stretch_and_glow.xyz - away * dot(away, stretch_and_glow.xyz);
  const vec3 across = normalize(cross(away, streak + normalize(frame.up) * (1e-3 * radius)));
  const vec3 along = cross(across, away) * (length(streak) / 2 + radius);

  const vec2 levels = light_levels(at);
  const vec3 sun = frame.sunlight * (0.2 * unshadowed_air(from_eye) * unclouded(at));
  const vec3 light = (open_ambient(vec3(0, 1, 0)) + sun) * sky_share(levels) + lamplight(levels);
  const float opacity = own_colour.a * pow(own / radius, 0.7);
  const float glow = stretch_and_glow.w;
  colour = vec4(own_colour.rgb * (light + glow), 1 / (1 + glow)) * opacity;
  gl_Position = frame.to_clip * vec4(from_eye + across * (radius * corner.x) + along * corner.y, 1);
}
