#include "water/current.hpp"

#include "water/pipes.hpp"

namespace corrie {
namespace {

// From a column toward the far end of one of its pipes.
Int3 heading(const Tiles& tiles, const Setting& setting, Int3 from, SpanId far) {
  if (far.tile != beyond) {
    const Tile& other = tiles[far.tile];
    return other.voxel(other.column_of(far.span), from.y) + Int3{other.x, 0, other.z} - from;
  }
  const Int3 last = setting.terrain.size() - Int3{1, 1, 1};
  if (from.x == 0 || from.x == last.x) return {from.x == 0 ? -1 : 1, 0, 0};
  return {0, 0, from.z == 0 ? -1 : 1};
}

}  // namespace

Current current_at(const Cycle& cycle, const Setting& setting, Vec3 point) {
  const Vec3 place = point * (1 / setting.voxel_size);
  const Int3 size = setting.terrain.size();
  if (!(place.x >= 0 && place.x < size.x && place.z >= 0 && place.z < size.z)) return {};
  const Int3 at = {static_cast<int>(place.x), 0, static_cast<int>(place.z)};
  const TileId id = cycle.tiles.at(at.x, at.z);
  if (id == absent) return {};
  const Tile& tile = cycle.tiles[id];
  const auto height = static_cast<Units>(std::clamp<double>(place.y, 0, size.y) * full_voxel);
  const auto span = tile.span_at((at.z - tile.z) * tile.width + at.x - tile.x, height);
  if (!span || tile.liquid->volume(*span) == 0) return {};

  const double metres = setting.voxel_size / full_voxel;
  Current current = {tile.liquid->floor[*span] * metres,
                     std::min(tile.liquid->level[*span], tile.ceiling(*span)) * metres};
  if (!tile.liquid->flowing) return current;
  // The mean of the flow in and the flow out, over the depth.
  const double scale = setting.voxel_size * setting.tick_rate * setting.constants.flow_rate / 2 /
                       std::max(tile.liquid->volume(*span), full_voxel / 100);
  for_each_pipe(cycle.tiles, setting.edges, {id, *span}, [&](const Pipe& pipe) {
    if (pipe.outflow == 0) return;
    const Int3 toward = heading(cycle.tiles, setting, at, pipe.far);
    current.east += scale * pipe.outflow * toward.x;
    current.south += scale * pipe.outflow * toward.z;
  });
  return current;
}

}  // namespace corrie
