// The surface of the water and the ice over one chunk of columns, and what is falling in bulk.
#pragma once

#include "mesh/geometry.hpp"
#include "water/tiles.hpp"

namespace corrie::mesh {

struct WaterVertex {
  vec3 position;  // in voxels, from the chunk's corner
  std::array<std::int8_t, 3> normal;
  std::int8_t presence;  // it fades out at 0, where a sheet on smooth ground has a free edge
  vec2 flow;             // voxels a step of the liquid
  float depth;           // voxels
  float frozen;          // 0 or 1
};

// Less than this, in one falling drop, is rain.
inline constexpr Units least_falling_block = full_voxel / 20;

TriangleMesh<WaterVertex> mesh_water(const Tiles& tiles, const Setting& setting, TileId tile,
                                     TerrainStyle style);

}  // namespace corrie::mesh
