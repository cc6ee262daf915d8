#include "mesh/shapes.hpp"

#include <glm/matrix.hpp>

namespace corrie::mesh {
namespace {

// A point of an outline, as (distance from the axis, height).
struct Ring {
  vec2 at, normal;
};

// Turns an outline, given from the bottom up, about y.
Mesh lathe(std::span<const Ring> rings, int sides) {
  Mesh mesh;
  for (const Ring& ring : rings) {
    for (int side = 0; side < sides; ++side) {
      const float angle = 2 * pi * static_cast<float>(side) / static_cast<float>(sides);
      const auto turned = [&](vec2 v) {
        return vec3(v.x * std::sin(angle), v.y, v.x * std::cos(angle));
      };
      mesh.vertices.push_back({turned(ring.at), packed<std::int16_t>(turned(ring.normal))});
    }
  }
  const auto count = static_cast<std::uint32_t>(sides);
  for (std::uint32_t ring = 0; ring + 1 < rings.size(); ++ring) {
    if (rings[ring].at == rings[ring + 1].at) continue;
    for (std::uint32_t side = 0; side < count; ++side) {
      const std::uint32_t a = ring * count + side, b = ring * count + (side + 1) % count;
      if (rings[ring].at.x > 0) mesh.indices.insert(mesh.indices.end(), {a, b, b + count});
      if (rings[ring + 1].at.x > 0) {
        mesh.indices.insert(mesh.indices.end(), {a, b + count, a + count});
      }
    }
  }
  return mesh;
}

}  // namespace

Mesh box(vec3 size) {
  Mesh mesh;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float sign : {-0.5F, 0.5F}) {
      vec3 out(0), u(0), v(0);
      out[axis] = sign;
      u[(axis + 1) % 3] = sign;
      v[(axis + 2) % 3] = 0.5F;
      add_face(mesh, std::array{(out - u - v) * size, (out + u - v) * size, (out + u + v) * size,
                                (out - u + v) * size});
    }
  }
  return mesh;
}

Mesh capsule(float radius, float height, int sides) {
  const int steps = std::max(sides / 4, 1);
  const float reach = std::max(height / 2 - radius, 0.F);
  std::vector<Ring> rings;
  for (const int end : {-1, 1}) {
    for (int step = 0; step <= steps; ++step) {
      const int from_equator = end < 0 ? step - steps : step;
      const float angle = pi / 2 * static_cast<float>(from_equator) / static_cast<float>(steps);
      const vec2 normal = {std::abs(from_equator) == steps ? 0 : std::cos(angle), std::sin(angle)};
      rings.push_back({normal * radius + vec2(0, reach * static_cast<float>(end)), normal});
    }
  }
  return lathe(rings, sides);
}

Mesh cylinder(float bottom_radius, float top_radius, float height, int sides) {
  const vec2 low = {bottom_radius, -height / 2}, high = {top_radius, height / 2};
  const vec2 out = glm::normalize(vec2(height, bottom_radius - top_radius));
  return lathe(std::array<Ring, 6>{{{{0, low.y}, {0, -1}},
                                    {low, {0, -1}},
                                    {low, out},
                                    {high, out},
                                    {high, {0, 1}},
                                    {{0, high.y}, {0, 1}}}},
               sides);
}

void add_face(Mesh& mesh, std::span<const vec3> corners) {
  vec3 area(0);
  for (std::size_t at = 2; at < corners.size(); ++at) {
    area += glm::cross(corners[at - 1] - corners[0], corners[at] - corners[0]);
  }
  if (!(glm::length(area) > 0)) return;
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  const auto normal = packed<std::int16_t>(glm::normalize(area));
  for (const vec3 corner : corners) mesh.vertices.push_back({corner, normal});
  for (std::uint32_t at = 2; at < corners.size(); ++at) {
    mesh.indices.insert(mesh.indices.end(), {first, first + at - 1, first + at});
  }
}

void add_part(Mesh& mesh, const Mesh& part, const mat4& frame, vec3 colour) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  const mat3 for_normals = glm::transpose(glm::inverse(mat3(frame)));
  for (Vertex vertex : part.vertices) {
    const vec3 normal(vertex.normal[0], vertex.normal[1], vertex.normal[2]);
    vertex.position = frame * vec4(vertex.position, 1);
    vertex.normal = packed<std::int16_t>(glm::normalize(for_normals * normal));
    const vec3 own = vec3(vertex.colour[0], vertex.colour[1], vertex.colour[2]) / 65535.F;
    vertex.colour = vertex_colour({own * colour, 1});
    mesh.vertices.push_back(vertex);
  }
  for (const std::uint32_t index : part.indices) mesh.indices.push_back(first + index);
}

std::array<std::uint16_t, 4> vertex_colour(vec4 linear) {
  const glm::vec<4, std::uint16_t> whole(glm::clamp(linear, 0.F, 1.F) * 65535.F);
  return {whole.r, whole.g, whole.b, whole.a};
}

}  // namespace corrie::mesh
