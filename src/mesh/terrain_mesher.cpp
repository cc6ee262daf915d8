#include "mesh/terrain_mesher.hpp"

#include <algorithm>

namespace corrie::mesh {

ChunkMesh mesh_chunk(const Terrain& terrain, StackKey key, TerrainStyle style, int detail) {
  ChunkMesh chunk = {key.corner()};
  const Strata strata(terrain, key);
  if (style == TerrainStyle::smooth) {
    mesh_surface(strata, terrain.materials(), detail, chunk.opaque);
  } else if (detail > 0) {
    mesh_blocks(strata.coarsened(1 << detail), style, chunk);
    return chunk;
  }
  mesh_blocks(strata, style, chunk);
  return chunk;
}

TerrainStyle style_for(const Terrain& terrain, std::optional<TerrainStyle> wanted) {
  if (terrain.size().x < 2 || terrain.size().z < 2) return TerrainStyle::blocks;
  if (wanted) return *wanted;
  // Heights in whole metres on voxels of a metre end in no part, but their datum gives them away.
  if (terrain.datum() != 0) return TerrainStyle::smooth;
  const auto& stacks = terrain.matter().stacks();
  const std::size_t stride = stacks.size() / 4 + 1;
  int columns = 0, partial = 0;
  std::size_t passed = 0;
  for (const auto& [key, stack] : stacks) {
    if (passed++ % stride != 0) continue;
    const Strata strata(terrain, key);
    for (int at = 0; at < chunk_side * chunk_side; ++at) {
      const float top = strata.column(at % chunk_side, at / chunk_side).top;
      columns += top > 0 ? 1 : 0;
      partial += top != std::floor(top) ? 1 : 0;
    }
  }
  return 2 * partial > columns ? TerrainStyle::smooth : TerrainStyle::blocks;
}

std::vector<StackKey> chunks_to_mesh(const Terrain& terrain, const Box& box) {
  // A smooth chunk draws as far as the middles of the first columns of the next.
  std::vector<StackKey> keys;
  for (const StackKey key : terrain.matter().stacks_in(box)) {
    for (int near = 0; near < 4; ++near) {
      const StackKey before = {key.x - near % 2, key.z - near / 2};
      if (before.x >= 0 && before.z >= 0) keys.push_back(before);
    }
  }
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return keys;
}

Hash hash_for_meshing(const Materials& materials) {
  Hasher hasher;
  for (const Material& one : materials) hasher.add(one.clear, one.glow, one.permeability > 0);
  return hasher.result();
}

Hash surroundings_of(const Terrain& terrain, StackKey key) {
  const auto& stacks = terrain.matter().stacks();
  std::array<Hash, 9> near{};
  for (int at = 0; at < 9; ++at) {
    const auto found = stacks.find({key.x + at / 3 - 1, key.z + at % 3 - 1});
    if (found != stacks.end()) near[at] = found->second.hash();
  }
  return Hasher().add_all(near).add(terrain.size()).result();
}

}  // namespace corrie::mesh
