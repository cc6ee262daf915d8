#version 460
#include "screen.glsl"

layout(binding = input_slot) uniform sampler2D source;

void main() { result = textureLod(source, uv, 0); }
