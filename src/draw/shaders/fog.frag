#version 460
// Mist that thins with height, lit by lamps and by the sun wherever no shadow falls on it.
#include "veil.glsl"

const int steps = 24;

void main() {
  const vec4 line = sight();
  const float reach = frame.cascade_ends.z;
  const vec3 low = vec3(frame.eye.x - reach, frame.relief.x - frame.fog_height, frame.eye.z - reach);
  const vec2 span = through(line, low, low + vec3(2 * reach, 6 * frame.fog_height, 2 * reach));
  const float length = max(min(span.y, reach) - span.x, 0) / steps, start = dither(gl_FragCoord.xy);
  const vec3 sun = frame.sunlight * (phase(dot(line.xyz, frame.light), 0.45) * 0.14);
  result = vec4(0);
  for (int taken = 0; taken < steps; ++taken) {
    const vec3 from_eye = line.xyz * (span.x + (taken + start) * length), at = frame.eye + from_eye;
    const vec2 levels = light_levels(at);
    const vec3 light = sun * (unshadowed_air(from_eye) * unclouded(at)) +
                       open_ambient(vec3(0, 1, 0)) * (0.7 * sky_share(levels)) + 0.5 * lamplight(levels);
    const float density = frame.fog * exp(-max(at.y - frame.relief.x, 0) / frame.fog_height);
    gather(result, density * length, light);
  }
}
