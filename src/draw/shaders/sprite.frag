#version 460
layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 colour;
layout(location = 0) out vec4 result;

void main() { result = colour * (1 - smoothstep(0.1, 1, length(corner))); }
