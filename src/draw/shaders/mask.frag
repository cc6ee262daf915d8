#version 460
#include "frame.glsl"
#include "surface.glsl"

layout(location = 0) out vec4 covered;

void main() {
  base_colour();
  covered = vec4(1);
}
