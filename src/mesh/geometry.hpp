// Triangles as the renderer takes them, and the vectors that it shares with its shaders.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <cstddef>
#include <limits>
#include <memory>
#include <numbers>
#include <span>

#include "corrie/meshes.hpp"

namespace corrie::mesh {

using glm::dvec3, glm::ivec2, glm::ivec3, glm::mat3, glm::mat4, glm::vec2, glm::vec3, glm::vec4;
using Bytes4 = std::array<std::uint8_t, 4>;

inline constexpr float pi = std::numbers::pi_v<float>;

// Of a square of ground, as (x, z), anticlockwise from above. Edge n runs from corner n to the
// next.
inline constexpr std::array<ivec2, 4> square_corners = {{{0, 0}, {0, 1}, {1, 1}, {1, 0}}};
inline ivec2 beyond_edge(int edge) {
  return square_corners[edge] + square_corners[(edge + 1) % 4] - 1;
}

inline dvec3 from(Vec3 v) {
  return {v.x, v.y, v.z};
}

// A box along the axes. It begins empty.
struct Aabb {
  vec3 low{std::numeric_limits<float>::max()}, high{std::numeric_limits<float>::lowest()};

  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] vec3 centre() const { return (low + high) * 0.5F; }
  [[nodiscard]] vec3 half() const { return (high - low) * 0.5F; }
  [[nodiscard]] vec3 corner(int which) const {
    return {which & 1 ? high.x : low.x, which & 2 ? high.y : low.y, which & 4 ? high.z : low.z};
  }
  [[nodiscard]] float distance_to(vec3 point) const {
    return glm::length(glm::max(glm::max(low - point, point - high), 0.F));
  }
  // The least box round it, once it has been moved.
  [[nodiscard]] Aabb in(const mat4& frame) const {
    const vec3 h = half();
    const vec3 reach = glm::abs(vec3(frame[0])) * h.x + glm::abs(vec3(frame[1])) * h.y +
                       glm::abs(vec3(frame[2])) * h.z;
    const vec3 middle = frame * vec4(centre(), 1);
    return {middle - reach, middle + reach};
  }
  void include(vec3 point) { include({point, point}); }
  void include(const Aabb& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
};

// A mesh with any kind of vertex, which never changes.
struct Geometry {
  std::span<const std::byte> vertices;
  std::uint32_t stride = 0;
  std::span<const std::uint32_t> indices;
  Aabb bounds;
  std::shared_ptr<const void> owner;

  template <class Vertex>
  [[nodiscard]] std::span<const Vertex> as() const {
    return {reinterpret_cast<const Vertex*>(vertices.data()), vertices.size() / sizeof(Vertex)};
  }
};

using GeometryPtr = std::shared_ptr<const Geometry>;

// Null if it has no triangles.
template <class Vertex>
GeometryPtr share(TriangleMesh<Vertex> mesh) {
  if (mesh.indices.empty()) return nullptr;
  const auto kept = std::make_shared<const TriangleMesh<Vertex>>(std::move(mesh));
  Aabb bounds;
  for (const Vertex& vertex : kept->vertices) {
    bounds.include({vertex.position[0], vertex.position[1], vertex.position[2]});
  }
  return std::make_shared<const Geometry>(Geometry{std::as_bytes(std::span(kept->vertices)),
                                                   sizeof(Vertex), kept->indices, bounds, kept});
}

// Two triangles, of four vertices in a row.
constexpr std::array<std::uint32_t, 6> quad_from(std::uint32_t first) {
  return {first, first + 1, first + 2, first, first + 2, first + 3};
}

// Those of the last four.
template <class Vertex>
void close_quad(TriangleMesh<Vertex>& mesh) {
  const std::array indices = quad_from(static_cast<std::uint32_t>(mesh.vertices.size() - 4));
  mesh.indices.insert(mesh.indices.end(), indices.begin(), indices.end());
}

// A vector of length 1, in signed integers that use all their range.
template <class T>
std::array<T, 3> packed(vec3 unit) {
  const vec3 scaled = unit * static_cast<float>(std::numeric_limits<T>::max());
  return {static_cast<T>(scaled.x), static_cast<T>(scaled.y), static_cast<T>(scaled.z)};
}

inline float linear_from_srgb(std::uint8_t value) {
  const float share = static_cast<float>(value) / 255;
  return share <= 0.04045F ? share / 12.92F : std::pow((share + 0.055F) / 1.055F, 2.4F);
}

}  // namespace corrie::mesh
