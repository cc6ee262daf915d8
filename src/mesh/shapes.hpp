// Simple solids, centred on the origin, and the joining of meshes.
#pragma once

#include "mesh/model.hpp"

namespace corrie::mesh {

Mesh box(vec3 size);
// Along y, with `height` from tip to tip. At twice the radius it is a sphere.
Mesh capsule(float radius, float height, int sides = 24);
// Along y, and closed. With no radius at the top it is a cone.
Mesh cylinder(float bottom_radius, float top_radius, float height, int sides = 20);

// A flat, convex face, anticlockwise from outside.
void add_face(Mesh& mesh, std::span<const vec3> corners);
// The colour is linear. The frame may stretch the part, but not mirror it.
void add_part(Mesh& mesh, const Mesh& part, const mat4& frame, vec3 colour = vec3(1));

std::array<std::uint16_t, 4> vertex_colour(vec4 linear);

}  // namespace corrie::mesh
