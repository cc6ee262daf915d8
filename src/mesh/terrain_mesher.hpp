// From voxels to triangles, a chunk of columns at a time. Any number of threads may mesh at once.
#pragma once

#include "mesh/geometry.hpp"
#include "mesh/strata.hpp"

namespace corrie::mesh {

inline constexpr int coarsest_detail = 3;

ChunkMesh mesh_chunk(const Terrain& terrain, StackKey key, TerrainStyle style, int detail = 0);

// Ground that came from heights ends part of the way up its voxels, and is best drawn smooth.
// `wanted` overrides that, where the realm is wide enough to have a surface.
TerrainStyle style_for(const Terrain& terrain, std::optional<TerrainStyle> wanted = {});

// The chunks under a box that may have triangles, in order.
std::vector<StackKey> chunks_to_mesh(const Terrain& terrain, const Box& box);

// One of them changes whenever that chunk's mesh, or the light in it, may have.
Hash hash_for_meshing(const Materials& materials);
Hash surroundings_of(const Terrain& terrain, StackKey key);

// The two halves of mesh_chunk(). Where the ground is to be smooth, the blocks leave out all that
// is open to the sky, and the realm's sides.
void mesh_blocks(const Strata& strata, TerrainStyle style, ChunkMesh& chunk);
void mesh_surface(const Strata& strata, const Materials& materials, int detail,
                  TriangleMesh<VoxelVertex>& mesh);

constexpr std::uint16_t outward(int x, int y, int z) {
  return static_cast<std::uint16_t>(x + 1 + 3 * (y + 1) + 9 * (z + 1));
}

// The rectangle from `low` to `high`, which are equal along the axis that it faces.
template <int axis, bool positive>
std::array<VoxelVertex, 4> rectangle(const std::array<float, 3>& low,
                                     const std::array<float, 3>& high, MaterialId material) {
  constexpr int u = (axis + (positive ? 1 : 2)) % 3, v = (axis + (positive ? 2 : 1)) % 3;
  const auto corner = [&](bool far_u, bool far_v) {
    VoxelVertex vertex = {.position = low, .material = material};
    std::array<int, 3> way{};
    vertex.normal[axis] = positive ? 127 : -127;
    if (far_u) vertex.position[u] = high[u];
    if (far_v) vertex.position[v] = high[v];
    way[u] = far_u ? 1 : -1;
    way[v] = far_v ? 1 : -1;
    vertex.outward = outward(way[0], way[1], way[2]);
    return vertex;
  };
  return {corner(false, false), corner(true, false), corner(true, true), corner(false, true)};
}

template <int axis, bool positive>
void add_rectangle(TriangleMesh<VoxelVertex>& mesh, const std::array<float, 3>& low,
                   const std::array<float, 3>& high, MaterialId material) {
  const std::array corners = rectangle<axis, positive>(low, high, material);
  mesh.vertices.insert(mesh.vertices.end(), corners.begin(), corners.end());
  close_quad(mesh);
}

}  // namespace corrie::mesh
