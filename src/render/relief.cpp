#include "render/relief.hpp"

#include "mesh/terrain_mesher.hpp"
#include "render/reach.hpp"

namespace corrie::view {
namespace {

Box window_of(const Viewing& viewing) {
  const Terrain& terrain = viewing.terrain();
  std::optional<Box> held;
  Int3 first;
  const auto include = [&](Int3 corner) {
    const Int3 end = corner + Int3{chunk_side, terrain.size().y, chunk_side};
    if (!held) held = {first = corner, end};
    held = {{std::min(held->low.x, corner.x), 0, std::min(held->low.z, corner.z)},
            {std::max(held->high.x, end.x), end.y, std::max(held->high.z, end.z)}};
  };
  for (const auto& [key, stack] : terrain.matter().stacks()) include(key.corner());
  for (const Tile& tile : viewing.realm.water().cycle().tiles) include({tile.x, 0, tile.z});
  if (!held) return {};

  // A realm that is too wide shows what is round the camera, or else round its first chunk.
  const Shot& shot = viewing.shot;
  const Vec3 focus =
      shot.look.value_or(shot.eye.value_or(Vec3{1. * first.x, 0, 1. * first.z} * viewing.voxel()));
  const auto narrow = [&](std::int32_t& low, std::int32_t& high, double metres) {
    if (high - low <= 2 * drawn_reach) return;
    const double start =
        std::clamp<double>(metres / viewing.voxel() - drawn_reach, low, high - 2 * drawn_reach);
    low = static_cast<std::int32_t>(start) / chunk_side * chunk_side;
    high = low + 2 * drawn_reach;
  };
  narrow(held->low.x, held->high.x, focus.x);
  narrow(held->low.z, held->high.z, focus.z);
  return held->clipped(terrain.bounds());
}

Relief::Chunk survey(const Terrain& terrain, StackKey key) {
  const mesh::Strata strata(terrain, key);
  Relief::Chunk chunk = {.low = std::numeric_limits<float>::max()};
  for (int at = 0; at < chunk_side * chunk_side; ++at) {
    const mesh::Strata::Column& column = strata.column(at % chunk_side, at / chunk_side);
    MaterialId top = material::air;
    for (const mesh::Stratum& run : strata.runs(column)) {
      if (!run.clear) top = run.material;
      chunk.high = std::max(chunk.high, run.high);
      chunk.has_lamp = chunk.has_lamp || terrain.materials()[run.material].glow > 0;
    }
    chunk.tops.push_back(column.top);
    chunk.materials.push_back(top);
    chunk.has_shade = chunk.has_shade || column.sealed != column.top;
    if (column.top > 0) chunk.low = std::min(chunk.low, column.top);
  }
  chunk.low = std::min(chunk.low, chunk.high);
  return chunk;
}

}  // namespace

void Relief::update(const Viewing& viewing) {
  const Terrain& terrain = viewing.terrain();
  const Box window = window_of(viewing);
  const int wanted = viewing.shot.terrain ? static_cast<int>(*viewing.shot.terrain) : -1;
  const Hash hash = Hasher().add(terrain.hash(), window, wanted).result();
  if (hash == hash_) return;

  hash_ = 0;
  window_ = window;
  style_ = mesh::style_for(terrain, viewing.shot.terrain);
  keys_ = mesh::chunks_to_mesh(terrain, window);
  hashes_.clear();
  const Hash materials = mesh::hash_for_meshing(terrain.materials());
  for (const StackKey key : keys_) {
    hashes_.emplace_hint(hashes_.end(), key, mesh::surroundings_of(terrain, key) + materials);
  }
  chunks_.update(
      keys_, viewing.jobs, [&](StackKey key) { return hashes_.at(key); },
      [&](StackKey key) { return survey(terrain, key); });
  hash_ = hash;
}

}  // namespace corrie::view
