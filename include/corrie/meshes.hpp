// The terrain as triangles, for a game that brings its own renderer.
//
//   corrie::TerrainMeshes meshes;
//   for (const corrie::ChunkMesh& chunk : meshes.changed(world)) upload(chunk);  // every frame
//
// Only chunks that have changed are meshed again. The meshes are the caller's, and each is right
// until a later call returns its chunk again.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "corrie/geometry.hpp"
#include "corrie/materials.hpp"

namespace corrie {

class World;

enum class TerrainStyle : std::uint8_t {
  blocks,  // every voxel is a box as high as its solid, as bodies feel it
  smooth,  // open ground is a surface through each column's true height; the rest is blocks
};

template <class Vertex>
struct TriangleMesh {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;  // three a triangle, anticlockwise from outside
};

struct VoxelVertex {
  std::array<float, 3> position;      // in voxels, from the chunk's corner
  std::array<std::int8_t, 3> normal;  // of length 127
  std::int8_t is_smooth;              // 127 on open ground, and 0 on a block
  MaterialId material;
  // The way out of its face, as (x + 1) + 3 (y + 1) + 9 (z + 1). Merged faces meet in T-junctions,
  // which close if each vertex is drawn a fiftieth of a pixel that way.
  std::uint16_t outward;
};

// Of 32x32 columns, from the floor to the sky.
struct ChunkMesh {
  Int3 corner;
  TriangleMesh<VoxelVertex> opaque, clear;
};

struct MeshOptions {
  std::optional<TerrainStyle> style;  // by default, smooth if the ground came from heights
  int detail = 0;                     // from 0, which is exact, to 3; any two meet without a crack
};

class TerrainMeshes {
 public:
  explicit TerrainMeshes(const MeshOptions& options = {}) : options_(options) {}

  // The chunks that may look different from when it was last called: at first, all of them. One
  // that has gone is empty. It costs a hash for each chunk, and the meshing of those returned.
  std::vector<ChunkMesh> changed(const World& world, std::string_view realm = "main");

 private:
  MeshOptions options_;
  std::map<Int3, std::uint64_t> made_from_;
};

}  // namespace corrie
