#include "water/overfill.hpp"

#include <set>

#include "water/pipes.hpp"

namespace corrie {
namespace {

// There may be any amount of room behind a column of chunks that is not resident.
bool borders_absent(const Tiles& tiles, const Terrain& terrain, SpanId id) {
  if (!terrain.residency()) return false;
  const Tile& tile = tiles[id.tile];
  return std::ranges::any_of(sides, [&](Side side) {
    return column_beside(tiles, id.tile, tile.column_of(id.span), side).tile == absent &&
           !terrain.resident(tile.x / chunk_side + side_dx[side],
                             tile.z / chunk_side + side_dz[side]);
  });
}

struct Cavity {
  std::vector<SpanId> overfull;
  std::int64_t room = 0;
};

// Explores what pipes join to a span, until it has seen `enough` room.
Cavity explore(const Tiles& tiles, const Setting& setting, SpanId seed, std::int64_t enough) {
  Cavity cavity;
  SpanMarks seen(tiles);
  seen.mark(seed);
  std::vector<SpanId> reached{seed};
  for (std::size_t next = 0; next < reached.size() && cavity.room < enough; ++next) {
    const SpanId id = reached[next];
    const Units room = tiles[id.tile].room(id.span, setting.brim());
    cavity.room += room;
    if (room < 0) cavity.overfull.push_back(id);
    if (borders_absent(tiles, setting.terrain, id)) cavity.room = std::max(cavity.room, enough);
    for_each_pipe(tiles, setting.edges, id, [&](const Pipe& pipe) {
      if (pipe.window == 0) return;
      if (pipe.far.tile == beyond || tiles[pipe.far.tile].drains(pipe.far.span)) {
        cavity.room = std::max(cavity.room, enough);
      } else if (seen.mark(pipe.far)) {
        reached.push_back(pipe.far);
      }
    });
  }
  return cavity;
}

}  // namespace

void relieve(Cycle& cycle, const Setting& setting, const TileSet& near) {
  Tiles& tiles = cycle.tiles;
  const auto lowest_first = [&](SpanId a, SpanId b) {
    const auto place = [&](SpanId id) {
      const Tile& tile = tiles[id.tile];
      return std::tuple(tile.ground(id.span), tile.z, tile.x, tile.column_of(id.span));
    };
    return place(a) < place(b);
  };
  std::set<SpanId, decltype(lowest_first)> waiting(lowest_first);
  std::int64_t overfill = 0;
  near.for_each([&](TileId id) {
    for (int span = 0; span < tiles[id].spans(); ++span) {
      const Units room = tiles[id].room(span, setting.brim());
      if (room >= 0 || tiles[id].liquid->volume(span) == 0) continue;
      waiting.insert({id, span});
      overfill -= room;
    }
  });
  if (!waiting.empty()) tiles.grow(setting, near);

  while (!waiting.empty()) {
    Cavity cavity = explore(tiles, setting, waiting.extract(waiting.begin()).value(), overfill);
    for (const SpanId id : cavity.overfull) waiting.erase(id);
    std::ranges::sort(cavity.overfull, lowest_first);
    for (const SpanId id : cavity.overfull) {
      Tile& tile = tiles[id.tile];
      const Units room = tile.room(id.span, setting.brim());
      const auto excess = static_cast<Units>(-std::max<std::int64_t>(cavity.room, room));
      if (excess <= 0) break;
      cavity.room += excess;
      const Parcel parcel = tile.liquid.write().take(id.span, excess);
      cycle.note(id.tile, liquid_moved, 0);
      if (const auto above = tile.span_at(tile.column_of(id.span), tile.ceiling(id.span))) {
        tile.deposit(*above, parcel);
        if (tile.room(*above, setting.brim()) < 0) waiting.insert({id.tile, *above});
      } else {
        cycle.bury(parcel);
      }
    }
  }
}

}  // namespace corrie
