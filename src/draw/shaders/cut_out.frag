#version 460
// The shape of a mesh, less what its mask cuts away.
#include "frame.glsl"
#include "surface.glsl"

void main() { base_colour(); }
