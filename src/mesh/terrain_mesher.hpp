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

// The rectangle from `low` to `high`, which are equal along the axis that it faces. Its corners are
// written a field at a time: to copy a vertex that has just been put together stalls a processor.
template <int axis, bool positive>
void write_rectangle(VoxelVertex* corners, const std::array<float, 3>& low,
                     const std::array<float, 3>& high, MaterialId material) {
  constexpr int u = (axis + (positive ? 1 : 2)) % 3, v = (axis + (positive ? 2 : 1)) % 3;
  const auto write = [&](VoxelVertex& corner, bool far_u, bool far_v) {
    corner.position[axis] = low[axis];
    corner.position[u] = far_u ? high[u] : low[u];
    corner.position[v] = far_v ? high[v] : low[v];
    corner.normal[axis] = positive ? 127 : -127;
    corner.normal[u] = corner.normal[v] = corner.is_smooth = 0;
    corner.material = material;
    std::array<int, 3> way{};
    way[u] = far_u ? 1 : -1;
    way[v] = far_v ? 1 : -1;
    corner.outward = outward(way[0], way[1], way[2]);
  };
  write(corners[0], false, false);
  write(corners[1], true, false);
  write(corners[2], true, true);
  write(corners[3], false, true);
}

template <int axis, bool positive>
void add_rectangle(TriangleMesh<VoxelVertex>& mesh, const std::array<float, 3>& low,
                   const std::array<float, 3>& high, MaterialId material) {
  std::array<VoxelVertex, 4> corners;
  write_rectangle<axis, positive>(corners.data(), low, high, material);
  mesh.vertices.insert(mesh.vertices.end(), corners.begin(), corners.end());
  close_quad(mesh);
}

}  // namespace corrie::mesh
