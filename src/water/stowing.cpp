#include "water/stowing.hpp"

#include "water/air_shape.hpp"
#include "water/bed.hpp"
#include "water/reshape.hpp"
#include "water/saving.hpp"

namespace corrie {
namespace {

TileId tile_at(const Cycle& cycle, StackKey key) {
  return cycle.tiles.at(key.corner().x, key.corner().z);
}

TileId tile_beside(const Cycle& cycle, StackKey key, Side side) {
  return tile_at(cycle, {key.x + side_dx[side], key.z + side_dz[side]});
}

// Both ends of a pipe between tiles keep its flux, and must agree on it when they next meet.
void stop_border(Tile& tile, Side side) {
  std::fill_n(&tile.liquid.write().flux[tile.border_pipes(side)], chunk_side, 0);
}

bool untouched(const Tile& tile) {
  const auto all_zero = [](const auto& values) {
    return std::ranges::all_of(values, [](auto value) { return value == 0; });
  };
  return holdings_of(tile) == Holdings() && all_zero(tile.liquid->deepest) &&
         (!tile.air || all_zero(tile.air->heat));
}

}  // namespace

Hash PackedTile::hash() const {
  return Hasher().add(contents_hash(tile), edges, unsettled).result();
}

Value PackedTile::save(Saver& saver) const {
  return {
      {"tile", save_tile(tile, saver)}, {"open", edges == Edges::open}, {"unsettled", unsettled}};
}

std::optional<PackedTile> pack_tile(const Cycle& cycle, Edges edges, StackKey key) {
  const TileId id = tile_at(cycle, key);
  if (id == absent || untouched(cycle.tiles[id])) return std::nullopt;
  Tile tile = cycle.tiles[id];
  for (const Side side : sides) stop_border(tile, side);
  tile.liquid.write().flux.resize(tile.cave_pipes());
  return PackedTile{std::move(tile), edges, cycle.unsettled.contains(id)};
}

Holdings take_tile_out(Cycle& cycle, const Setting& setting, StackKey key) {
  const TileId id = tile_at(cycle, key);
  if (id == absent) return {};
  Tiles& tiles = cycle.tiles;
  const Holdings held = holdings_of(tiles[id]);
  tiles.remove(id);
  for (TileSet* set : {&cycle.unsettled, &cycle.stirred, &cycle.disturbed, &cycle.weathered}) {
    set->renumber(tiles.count(), id);
  }
  cycle.cache = {};

  TileSet bereft;
  for (const Side side : sides) {
    const TileId next = tile_beside(cycle, key, side);
    if (next == absent) continue;
    bereft.insert(next);
    stop_border(tiles[next], opposite(side));
    lay_cave_pipes(setting, tiles, next);
  }
  link_air(tiles, bereft);
  return held;
}

Holdings put_tile_back(Cycle& cycle, const Setting& setting, StackKey key, const Reader& packed,
                       const Loader& loader) {
  Setting then = setting;
  then.edges = packed["open"].boolean() ? Edges::open : Edges::closed;
  cycle.tiles.make(then, std::array{Tiles::Place(key.z, key.x)});
  const TileId id = tile_at(cycle, key);
  Tile& tile = cycle.tiles[id];
  const std::size_t pipes = tile.liquid->flux.size();
  tile.liquid.write().flux.resize(tile.cave_pipes());
  loader.load(packed["tile"], [&](const Reader& page) {
    if (page.find("air")) give_air(then, cycle.tiles, {&id, 1});
    load_tile(page, tile, loader);
  });
  tile.liquid.write().flux.resize(pipes);
  if (packed["unsettled"].boolean()) cycle.wake(id);

  const Holdings held = holdings_of(tile);
  if (then.edges != setting.edges) reshape(cycle, setting, key.clip(setting.terrain.bounds()));
  return held;
}

// A dry tile is left asleep, or tiles would spread ahead of a traveller for ever. One with caves is
// not, since the number of a span's pipes sets how hard each of them pushes.
void wake_round(Cycle& cycle, StackKey key) {
  cycle.tiles.forget_surroundings();
  const auto wake = [&](TileId id) {
    if (id == absent) return;
    const Tile& tile = cycle.tiles[id];
    const bool liquid = tile.liquid->level != tile.liquid->floor || !tile.bed->pipes.empty();
    cycle.note(id, {.liquid = liquid, .weather = liquid || !untouched(tile)}, 0);
  };
  wake(tile_at(cycle, key));
  for (const Side side : sides) wake(tile_beside(cycle, key, side));
}

}  // namespace corrie
