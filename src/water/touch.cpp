#include "water/touch.hpp"

#include "water/air_shape.hpp"
#include "water/weather.hpp"

namespace corrie {

double WaterCursor::kelvin(Int3 at) {
  const Tile* const tile = tile_at(at);
  if (tile == nullptr || !tile->air) return initial_temperature;
  const int cell = tile->shape->cell_at(at - Int3{tile->x, 0, tile->z});
  return kelvin_of(tile->air->warmth(*tile->shape, cell));
}

WaterTouch::Place WaterTouch::place(TileId id, Int3 at) const {
  if (id == absent) return {id};
  const Tile& tile = cycle_.tiles[id];
  const Int3 voxel = at - Int3{tile.x, 0, tile.z};
  return {id, voxel,
          tile.span_at(voxel.z * tile.width + voxel.x, at.y * full_voxel + full_voxel / 2)};
}

WaterTouch::Place WaterTouch::with_air(Int3 at) {
  TileId id = cycle_.tiles.at(at.x, at.z);
  if (id == absent) id = cycle_.tiles.cover(setting_, {at, at + Int3{1, 1, 1}}).at(0);
  begin_weather(cycle_);
  if (!cycle_.tiles[id].air) give_air(setting_, cycle_.tiles, {&id, 1});
  return place(id, at);
}

Units WaterTouch::take_soaked(Int3 at, Units wanted) {
  const auto [id, voxel, span] = place(cycle_.tiles.at(at.x, at.z), at);
  const Units amount = span ? std::min(wanted, cycle_.tiles[id].soaked(*span)) : 0;
  if (!span || amount <= 0) return 0;
  cycle_.tiles[id].write_stores().soaked[*span] -= amount;
  cycle_.note(id, heat_moved, 0);
  return amount;
}

Units WaterTouch::take_liquid(Int3 at, Units wanted) {
  const auto [id, voxel, span] = place(cycle_.tiles.at(at.x, at.z), at);
  const Units amount = span ? std::min(wanted, cycle_.tiles[id].liquid->volume(*span)) : 0;
  if (!span || amount <= 0) return 0;
  Tile& tile = cycle_.tiles[id];
  tile.exchange.book({0, -tile.liquid.write().take(*span, amount).heat});
  cycle_.note(id, liquid_moved, 1);
  return amount;
}

void WaterTouch::give_vapour(Int3 at, std::int64_t amount) {
  if (amount <= 0) return;
  auto [id, voxel, span] = with_air(at);
  if (!span) return cycle_.bury({amount});
  Tile& tile = cycle_.tiles[id];
  const Units surface = std::min(tile.liquid->level[*span], tile.top(*span, setting_.brim()) - 1);
  voxel.y = surface / full_voxel;
  Units& vapour = tile.air.write().vapour[tile.shape->node_at(voxel)];
  const auto breathed =
      static_cast<Units>(std::clamp<std::int64_t>(most_airborne - vapour, 0, amount));
  vapour += breathed;
  tile.exchange.book({0, breathed * heat_of_vaporisation});
  if (breathed < amount) tile.deposit(*span, {amount - breathed});
  cycle_.note(id, breathed < amount ? liquid_moved : vapour_moved, 1);
}

void WaterTouch::give_heat(Int3 at, Energy heat) {
  if (heat == 0) return;
  const auto [id, voxel, span] = with_air(at);
  Tile& tile = cycle_.tiles[id];
  tile.air.write().heat[tile.shape->cell_at(voxel)] += heat;
  tile.exchange.book({0, heat});
  cycle_.note(id, heat_moved, 0);
}

}  // namespace corrie
