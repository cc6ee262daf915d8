// Convex polyhedra, with the faces and edges that separating-axis tests need.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "physics/linear.hpp"

namespace corrie {

struct Hull {
  static constexpr std::size_t most_vertices = 32;

  struct Face {
    Float3 normal;
    float offset = 0;
    std::vector<std::uint8_t> corners;  // anticlockwise from outside
  };
  struct Edge {
    Float3 from, to;
    Float3 left, right;  // at right angles to it, into the two faces that meet there
  };

  std::vector<Float3> vertices;
  std::vector<Face> faces;
  std::vector<Edge> edges;
};

// Adds the outermost points first, so a hull that would have too many loses its finest detail.
// None if the points are flat.
std::optional<Hull> hull_of(std::span<const Vec3> given);

using Triangle = std::array<Double3, 3>;

// Hulls that together come close to a closed surface, cut along its deepest hollows.
std::vector<Hull> convex_parts(std::vector<Triangle> surface);

}  // namespace corrie
