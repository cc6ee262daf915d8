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

TileId WaterTouch::tile_under(Int3 at) {
  if (recent_ == absent || recent_key_ != StackKey::of(at)) {
    recent_key_ = StackKey::of(at);
    recent_ = cycle_.tiles.at(at.x, at.z);
  }
  return recent_;
}

TileId WaterTouch::tile_with_air(Int3 at) {
  TileId id = tile_under(at);
  if (id == absent) id = cycle_.tiles.cover(setting_, {at, at + Int3{1, 1, 1}}).at(0);
  begin_weather(cycle_);
  if (!cycle_.tiles[id].air) give_air(setting_, cycle_.tiles, {&id, 1});
  return id;
}

Units WaterTouch::take_soaked(Int3 at, Units wanted) {
  const auto [id, voxel, span] = place(tile_under(at), at);
  const Units amount = span ? std::min(wanted, cycle_.tiles[id].soaked(*span)) : 0;
  if (!span || amount <= 0) return 0;
  cycle_.tiles[id].write_stores().soaked[*span] -= amount;
  cycle_.note(id, heat_moved, 0);
  return amount;
}

Units WaterTouch::take_liquid(Int3 at, Units wanted) {
  const auto [id, voxel, span] = place(tile_under(at), at);
  const Units amount = span ? std::min(wanted, cycle_.tiles[id].liquid->volume(*span)) : 0;
  if (!span || amount <= 0) return 0;
  Tile& tile = cycle_.tiles[id];
  tile.exchange.book({0, -tile.liquid.write().take(*span, amount).heat});
  cycle_.note(id, liquid_moved, 1);
  return amount;
}

void WaterTouch::give_soaked(Int3 at, std::int64_t amount) {
  if (amount <= 0) return;
  const auto [id, voxel, span] = place(tile_with_air(at), at);
  if (!span) return cycle_.bury({amount});
  Tile& tile = cycle_.tiles[id];
  const auto taken = std::clamp<std::int64_t>(full_voxel - tile.soaked(*span), 0, amount);
  tile.write_stores().soaked[*span] += static_cast<Units>(taken);
  if (taken < amount) tile.deposit(*span, {amount - taken});
  cycle_.note(id, taken < amount ? liquid_moved : heat_moved, 0);
}

void WaterTouch::give_vapour(std::span<const Breath> breaths) {
  std::vector<std::pair<TileId, std::uint32_t>> by_tile;
  by_tile.reserve(breaths.size());
  for (const Breath& breath : breaths)
    by_tile.emplace_back(tile_with_air(breath.at), by_tile.size());
  std::ranges::stable_sort(by_tile, {}, [](const auto& each) { return each.first; });

  std::vector<TileId> tiles;
  for (const auto& [id, index] : by_tile) {
    if (tiles.empty() || tiles.back() != id) tiles.push_back(id);
  }
  std::vector<std::int64_t> buried(tiles.size());
  std::vector<Effect> effects(tiles.size(), vapour_moved);
  const auto breathe = [&](std::size_t item) {
    Tile& tile = cycle_.tiles[tiles[item]];
    for (auto next = std::ranges::lower_bound(by_tile, std::pair(tiles[item], 0U));
         next != by_tile.end() && next->first == tiles[item]; ++next) {
      const auto [at, amount] = breaths[next->second];
      auto [id, voxel, span] = place(tiles[item], at);
      if (!span) {
        buried[item] += amount;
        continue;
      }
      const Units brim = tile.top(*span, setting_.brim());
      voxel.y = std::min(tile.liquid->level[*span], brim - 1) / full_voxel;
      Units& vapour = tile.air.write().vapour[tile.shape->node_at(voxel)];
      const auto breathed =
          static_cast<Units>(std::clamp<std::int64_t>(most_airborne - vapour, 0, amount));
      vapour += breathed;
      tile.exchange.book({0, breathed * heat_of_vaporisation});
      if (breathed == amount) continue;
      tile.deposit(*span, {amount - breathed});
      effects[item] = liquid_moved;
    }
  };
  constexpr std::size_t few_tiles = 32;
  setting_.jobs.for_each(tiles.size(), breathe, few_tiles);
  for (std::size_t item = 0; item < tiles.size(); ++item) {
    cycle_.bury({buried[item]});
    cycle_.note(tiles[item], effects[item], 1);
  }
}

void WaterTouch::give_heat(Int3 at, Energy heat) {
  if (heat == 0) return;
  const auto [id, voxel, span] = place(tile_with_air(at), at);
  Tile& tile = cycle_.tiles[id];
  tile.air.write().heat[tile.shape->cell_at(voxel)] += heat;
  tile.exchange.book({0, heat});
  cycle_.note(id, heat_moved, 0);
}

}  // namespace corrie
