#include "meshing.hpp"

#include <cstdio>

#include "formats/terrain_import.hpp"
#include "measure.hpp"
#include "mesh/terrain_mesher.hpp"
#include "voxel/cursor.hpp"
#include "voxel/matter.hpp"

namespace corrie::bench {
namespace {

constexpr int side = 512;

// The usual first mesher: each voxel of each stored chunk looks at its six neighbours, through a
// cached accessor, and adds a quad for each face that is bare. It gives the same surface.
TriangleMesh<VoxelVertex> mesh_by_voxel(const Terrain& terrain, StackKey key) {
  TriangleMesh<VoxelVertex> made;
  GridCursor matter(terrain.matter());
  const auto height_at = [&](Int3 at) {
    return terrain.bounds().contains(at) ? static_cast<float>(solid_in(matter[at])) / full_voxel
                                         : 0;
  };
  const Int3 corner = key.corner();
  for_each_cube(
      key.clip({{}, {side, terrain.matter().stack(key)->height(), side}}), 1,
      [&](Int3 at, const Box& /*voxel*/) {
        const Word word = matter[at];
        if (word == 0) return;
        const MaterialId material = material_in(word);
        const float own = static_cast<float>(solid_in(word)) / full_voxel;
        const auto x = static_cast<float>(at.x - corner.x), y = static_cast<float>(at.y),
                   z = static_cast<float>(at.z - corner.z);
        const float top = y + own;
        if (own < 1 || height_at(at + Int3{0, 1, 0}) == 0)
          mesh::add_rectangle<1, true>(made, {x, top, z}, {x + 1, top, z + 1}, material);
        if (height_at(at - Int3{0, 1, 0}) < 1)
          mesh::add_rectangle<1, false>(made, {x, y, z}, {x + 1, y, z + 1}, material);
        if (const float low = height_at(at + Int3{1, 0, 0}); low < own)
          mesh::add_rectangle<0, true>(made, {x + 1, y + low, z}, {x + 1, top, z + 1}, material);
        if (const float low = height_at(at - Int3{1, 0, 0}); low < own)
          mesh::add_rectangle<0, false>(made, {x, y + low, z}, {x, top, z + 1}, material);
        if (const float low = height_at(at + Int3{0, 0, 1}); low < own)
          mesh::add_rectangle<2, true>(made, {x, y + low, z + 1}, {x + 1, top, z + 1}, material);
        if (const float low = height_at(at - Int3{0, 0, 1}); low < own)
          mesh::add_rectangle<2, false>(made, {x, y + low, z}, {x + 1, top, z}, material);
      });
  return made;
}

struct Meshed {
  double milliseconds = 0, triangles = 0;
};

template <class Mesher>
Meshed mesh_all(const Terrain& terrain, const Mesher& mesher) {
  std::size_t corners = 0;
  const Time time = best_of(3, [&] {
    corners = 0;
    for (const auto& [key, stack] : terrain.matter().stacks())
      corners += mesher(key).indices.size();
  });
  return {1e3 * time.cpu, static_cast<double>(corners) / 3};
}

}  // namespace

Heightfield mountains() {
  const std::filesystem::path file = CORRIE_SHARED_DATA "/terrain/big_tujunga.tif";
  if (std::filesystem::exists(file)) {
    return import_terrain(file, {.crop = Crop{{0, 0}, {side, side}}}, Materials()).heightfield;
  }
  std::fputs("shared/data is absent, so the terrain is the built-in valley\n", stderr);
  return generate_valley({.columns = side, .rows = side});
}

std::vector<Row> measure_meshing(const Heightfield& ground) {
  const Terrain terrain = Terrain::from(ground);
  const Meshed peer = mesh_all(terrain, [&](StackKey key) { return mesh_by_voxel(terrain, key); });
  std::vector<Row> rows;
  for (const TerrainStyle style : {TerrainStyle::smooth, TerrainStyle::blocks}) {
    const std::string name = style == TerrainStyle::smooth ? "smooth ground" : "blocks";
    const Meshed ours = mesh_all(
        terrain, [&](StackKey key) { return mesh::mesh_chunk(terrain, key, style).opaque; });
    rows.push_back(times_less(
        {"meshing " + name, "per-voxel faces", ours.milliseconds, peer.milliseconds, "ms"}, 10));
    rows.push_back(times_less(
        {"triangles of " + name, "per-voxel faces", ours.triangles, peer.triangles, "triangles"},
        3));
  }
  return rows;
}

}  // namespace corrie::bench
