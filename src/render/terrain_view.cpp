#include "render/terrain_view.hpp"

#include "mesh/terrain_mesher.hpp"
#include "mesh/water_mesher.hpp"

namespace corrie::view {
namespace {

// Columns are merged for as long as the merged square is narrower than so many pixels.
constexpr float widest_smooth = 4, widest_block = 1.5F;

int detail_of(const draw::Frame& frame, const Viewing& viewing, const Relief& relief,
              StackKey key) {
  if (!frame.effects.lod) return 0;
  const Int3 top = {chunk_side, static_cast<int>(relief.chunks().find(key)->high) + 1, chunk_side};
  const Aabb box = {viewing.local(key.corner()), viewing.local(key.corner() + top)};
  const float pixel = box.distance_to(frame.lens.eye) * 2 * std::tan(frame.lens.field_of_view / 2) /
                      static_cast<float>(frame.lens.size.y);
  const float widest = relief.style() == TerrainStyle::smooth ? widest_smooth : widest_block;
  const float columns = std::max(widest * pixel / frame.land.voxel, 1.F);
  return std::min(static_cast<int>(std::log2(columns)), mesh::coarsest_detail);
}

bool is_submerged(const Viewing& viewing) {
  const dvec3 at = viewing.eye / viewing.voxel();
  const Int3 size = viewing.terrain().size();
  if (!(at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < size.x && at.y < size.y && at.z < size.z)) {
    return false;
  }
  const Tiles& tiles = viewing.realm.water().cycle().tiles;
  const ivec3 voxel = at;
  const TileId id = tiles.at(voxel.x, voxel.z);
  if (id == absent) return false;
  const Tile& tile = tiles[id];
  const auto height = static_cast<Units>(at.y * full_voxel);
  const auto span = tile.span_at((voxel.z - tile.z) * tile.width + voxel.x - tile.x, height);
  return span && height >= tile.liquid->floor[*span] && height < tile.liquid->level[*span];
}

}  // namespace

std::size_t TerrainView::add_to(draw::Frame& frame, const Viewing& viewing, const Relief& relief) {
  const ivec3 origin = viewing.origin;
  const Hash placing =
      Hasher().add(origin.x, origin.y, origin.z, viewing.voxel(), relief.style()).result();
  const auto detail = [&](StackKey key) { return detail_of(frame, viewing, relief, key); };
  const std::size_t meshed = solid_.update(
      relief.keys(), viewing.jobs,
      [&](StackKey key) { return relief.hash(key) + placing + 2 * detail(key); },
      [&](StackKey key) {
        ChunkMesh made = mesh::mesh_chunk(viewing.terrain(), key, relief.style(), detail(key));
        return std::array{
            viewing.batch_at(made.corner, draw::Kind::ground, mesh::share(std::move(made.opaque))),
            viewing.batch_at(made.corner, draw::Kind::glass, mesh::share(std::move(made.clear)))};
      });
  for (const auto& [key, entry] : solid_.entries()) {
    for (const BatchPtr& batch : entry.value) {
      if (batch) frame.batches.push_back(batch);
    }
  }
  if (frame.effects.water) add_water(frame, viewing, relief, placing);
  return meshed;
}

void TerrainView::add_water(draw::Frame& frame, const Viewing& viewing, const Relief& relief,
                            Hash placing) {
  const Tiles& tiles = viewing.realm.water().cycle().tiles;
  const Setting setting = viewing.realm.setting(viewing.jobs);
  std::vector<StackKey> keys;
  for (const TileId id : tiles.under(relief.window())) {
    keys.push_back(StackKey::of({tiles[id].x, 0, tiles[id].z}));
  }
  const auto hash_of = [&](StackKey key) {
    const Int3 corner = key.corner();
    const Box near = {corner - Int3{1, 0, 1}, corner + Int3{chunk_side + 1, 1, chunk_side + 1}};
    Hasher hasher;
    for (const TileId id : tiles.under(near.clipped(viewing.terrain().bounds()))) {
      hasher.add(tiles[id].liquid.hash(), tiles[id].stores.hash());
    }
    const Hash solid = relief.chunks().find(key) != nullptr ? relief.hash(key) : 0;
    return hasher.add(tiles[tiles.at(corner.x, corner.z)].drops.hash(), solid, placing).result();
  };
  water_.update(keys, viewing.jobs, hash_of, [&](StackKey key) {
    const TileId id = tiles.at(key.corner().x, key.corner().z);
    return viewing.batch_at(key.corner(), draw::Kind::water,
                            mesh::share(mesh::mesh_water(tiles, setting, id, relief.style())));
  });
  for (const auto& [key, entry] : water_.entries()) {
    if (entry.value) frame.batches.push_back(entry.value);
  }
  frame.submerged = is_submerged(viewing);
}

}  // namespace corrie::view
