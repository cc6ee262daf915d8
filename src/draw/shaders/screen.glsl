// The start of a shader that runs once for each pixel of its target.
#include "frame.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(push_constant) uniform Pass { vec4 given; };

ivec2 within(ivec2 pixel, sampler2D picture) {
  return clamp(pixel, ivec2(0), textureSize(picture, 0) - 1);
}
