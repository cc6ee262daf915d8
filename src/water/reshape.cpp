#include "water/reshape.hpp"

#include <bit>
#include <map>

#include "water/air_shape.hpp"
#include "water/bed.hpp"
#include "water/ground.hpp"
#include "water/levelling.hpp"
#include "water/overfill.hpp"
#include "water/surface.hpp"

namespace corrie {
namespace {

// Water that stood between two heights, where there is now solid.
struct Displaced {
  SpanId column;
  Units low, high;
  Parcel parcel;
};

Units overlap(Units low, Units high, Units other_low, Units other_high) {
  return std::max(std::min(high, other_high) - std::max(low, other_low), 0);
}

void put_above(Cycle& cycle, SpanId column, Units height, Parcel parcel) {
  Tile& tile = cycle.tiles[column.tile];
  if (const auto span = tile.span_at(column.span, height)) {
    tile.deposit(*span, parcel);
  } else {
    cycle.bury(parcel);
  }
}

// Hands the contents of an old span to the new spans of its column. Returns what they cannot take.
Parcel hand_over(const Tile& before, int old, Tile& tile) {
  const Liquid& was = *before.liquid;
  const int column = before.column_of(old);
  const Units level = std::min(was.level[old], before.ceiling(old));
  Parcel water{was.volume(old), was.heat[old]};
  Units ice = before.ice(old);
  Units soaked = before.soaked(old);
  std::optional<int> surface;
  tile.for_each_span(column, [&](int span) {
    const Units ground = tile.ground(span);
    const Units ceiling = tile.ceiling(span);
    if (ceiling <= before.ground(old)) return;
    if (soaked > 0) tile.write_stores().soaked[span] += std::exchange(soaked, 0);
    if (const Units kept = overlap(before.ground(old), was.floor[old], ground, ceiling)) {
      lay_ice(tile, span, {kept});
      ice -= kept;
    }
    if (const Units kept = overlap(was.floor[old], level, ground, ceiling)) {
      tile.liquid.write().add(span, water.take(kept));
    }
    if (ground < before.ceiling(old)) tile.liquid.write().drag[span] = was.drag[old];
    if (ground <= level && level <= ceiling && ground < before.ceiling(old)) surface = span;
  });
  // Crushed ice goes on as water so cold that it will freeze again.
  water += {ice + soaked, ice * (heat_in_ice - heat_of_fusion)};
  if (!surface) return water;
  tile.deposit(*surface, water);
  return {};
}

void refit_liquid(Cycle& cycle, const Setting& setting, TileId id, const Tile& before,
                  std::vector<Displaced>& displaced) {
  Tile& tile = cycle.tiles[id];
  lay_bed(setting, tile);
  Liquid& liquid = tile.liquid.write();
  liquid.deepest = before.liquid->deepest;
  liquid.flowing = before.liquid->flowing;
  std::copy_n(before.liquid->flux.begin(), tile.cave_pipes(), liquid.flux.begin());
  for (int column = 0; column < tile.columns(); ++column) {
    before.for_each_span(column, [&](int old) {
      const Parcel rest = hand_over(before, old, tile);
      if (rest.amount == 0) return cycle.bury(rest);
      const Units level = std::min(before.liquid->level[old], before.ceiling(old));
      displaced.push_back({{id, column}, before.ground(old), level, rest});
    });
    if (before.drains(column))
      liquid.add(column, {before.liquid->volume(column), before.liquid->heat[column]});
  }
}

// Vapour is shared among the nodes that its own has become, or condenses if there are none. A cell
// keeps its temperature, so solid brings its heat with it, and takes it away.
void refit_air(Cycle& cycle, const Setting& setting, TileId id, const Tile& before) {
  Tile& tile = cycle.tiles[id];
  const AirShape& old = *before.shape;
  tile.shape = make_page<AirShape>(shape_air(setting, tile));
  const AirShape& shape = *tile.shape;
  Air air = dry_air(shape);
  air.heat = before.air->heat;
  for (int cell = 0; cell < shape.first_pocket(); ++cell) {
    const int gained = shape.dry_capacity(cell) - old.dry_capacity(cell);
    const Energy brought = gained == 0 ? 0 : round_energy(gained * before.air->warmth(old, cell));
    tile.exchange.book({0, brought});
    air.heat[cell] += brought;
  }
  for (int from = 0; from < old.nodes(); ++from) {
    std::int64_t vapour = before.air->vapour[from];
    std::int64_t cloud = before.air->cloud[from];
    if (vapour + cloud == 0) continue;
    const int cell = old.cell_of(from);
    int voxels = 0;
    const auto shared = [&](int node) { return std::popcount(shape.open[node] & old.open[from]); };
    shape.for_each_node(cell, [&](int node) { voxels += shared(node); });
    shape.for_each_node(cell, [&](int node) {
      if (shared(node) == 0) return;
      for (const auto& [left, held] :
           {std::pair(&vapour, &air.vapour[node]), {&cloud, &air.cloud[node]}}) {
        const auto share =
            std::clamp<std::int64_t>(most_airborne - *held, 0, *left * shared(node) / voxels);
        *held += static_cast<Units>(share);
        *left -= share;
      }
      voxels -= shared(node);
    });
    if (vapour + cloud == 0) continue;
    const Int3 at = old.corner(cell) + voxel_of(std::countr_zero(old.open[from]));
    air.heat[cell] += vapour * heat_of_vaporisation;
    put_above(cycle, {id, at.z * tile.width + at.x}, at.y * full_voxel, {vapour + cloud});
  }
  tile.air = make_page<Air>(std::move(air));
  count_room(tile, setting);
}

void refit_drops(Cycle& cycle, TileId id) {
  Tile& tile = cycle.tiles[id];
  std::erase_if(tile.drops.write().falling, [&](const Drop& drop) {
    const auto span = tile.span_at(drop.column, drop.height);
    if (span && tile.ground(*span) <= drop.height) return false;
    put_above(cycle, {id, drop.column}, drop.height, {drop.amount, drop.heat});
    return true;
  });
}

// Displaced water that touches is one body, which raises all the spans round it alike.
void push_aside(Cycle& cycle, const std::vector<Displaced>& displaced) {
  const Tiles& tiles = cycle.tiles;
  std::multimap<SpanId, const Displaced*> waiting;
  for (const Displaced& one : displaced) waiting.emplace(one.column, &one);
  std::vector<Pool::Change> changes;
  while (!waiting.empty()) {
    std::vector<const Displaced*> body{waiting.extract(waiting.begin()).mapped()};
    std::vector<SpanId> round;
    Parcel sum;
    for (std::size_t next = 0; next < body.size(); ++next) {
      const Displaced& one = *body[next];
      sum += one.parcel;
      for (const Side side : sides) {
        const SpanId beside = column_beside(tiles, one.column.tile, one.column.span, side);
        if (beside.tile < 0) continue;
        const Tile& other = tiles[beside.tile];
        other.for_each_span(beside.span, [&](int span) {
          if (overlap(one.low, one.high, other.ground(span), other.ceiling(span)) > 0) {
            round.push_back({beside.tile, span});
          }
        });
        for (auto [at, end] = waiting.equal_range(beside); at != end;) {
          const bool touches = overlap(one.low, one.high, at->second->low, at->second->high) > 0;
          if (touches) body.push_back(at->second);
          at = touches ? waiting.erase(at) : std::next(at);
        }
      }
    }
    if (round.empty()) {
      for (const Displaced* one : body) put_above(cycle, one->column, one->low, one->parcel);
      continue;
    }
    std::ranges::sort(round);
    round.erase(std::unique(round.begin(), round.end()), round.end());
    Pool pool(tiles, round);
    pool.raise(sum.amount);
    cycle.bury(pool.list_changes(sum, changes));
  }
  for (const auto& [span, parcel] : changes) {
    cycle.tiles[span.tile].deposit(span.span, parcel);
    cycle.note(span.tile, liquid_moved, 0);
  }
}

}  // namespace

void reshape(Cycle& cycle, const Setting& setting, const Box& changed) {
  Tiles& tiles = cycle.tiles;
  TileSet refitted;
  std::map<TileId, Tile> before;
  std::vector<Displaced> displaced;
  for (const TileId id : tiles.under(changed)) {
    const Tile& old = before.emplace(id, tiles[id]).first->second;
    refit_liquid(cycle, setting, id, old, displaced);
    if (old.air) refit_air(cycle, setting, id, old);
    if (old.drops) refit_drops(cycle, id);
    refitted.insert(id);
    cycle.note(id, liquid_moved, 0);
  }
  tiles.with_neighbours(refitted).for_each([&](TileId id) {
    lay_cave_pipes(setting, tiles, id, refitted.contains(id) ? before.at(id) : tiles[id]);
  });
  link_air(tiles, refitted);
  if (!displaced.empty()) {
    tiles.grow(setting, refitted);
    push_aside(cycle, displaced);
  }
  relieve(cycle, setting, tiles.with_neighbours(refitted));
}

}  // namespace corrie
