#include "water/rain.hpp"

#include "water/ground.hpp"
#include "water/pipes.hpp"

namespace corrie {
namespace {

constexpr Units splash_height = full_voxel / 2;
constexpr Units thinnest_puddle = 1000;  // snow settles on less

struct Splash {
  SpanId from;
  Side side;
  Units height;
  Parcel parcel;
};

// It accelerates evenly up to the terminal speed.
void accelerate(Drop& drop, const Setting& setting) {
  const Constants& constants = setting.constants;
  const double seconds = setting.weather_seconds(air_ticks);
  const double speed = std::min(drop.speed / 1000., constants.terminal_speed);
  const double end = std::min(speed + constants.gravity * seconds, constants.terminal_speed);
  const double gaining = end > speed ? (end - speed) / constants.gravity : 0;
  const double metres = end * seconds - (end - speed) * gaining / 2;
  drop.speed = static_cast<std::int32_t>(end * 1000);
  drop.height -= static_cast<Units>(std::min<double>(setting.units_in(metres), drop.height));
}

// It lands in the next column if that is open at its height, and otherwise falls back.
SpanId land(Tiles& tiles, const Splash& splash) {
  const Tile& tile = tiles[splash.from.tile];
  SpanId to = column_beside(tiles, splash.from.tile, tile.column_of(splash.from.span), splash.side);
  const auto span = to.tile >= 0 ? tiles[to.tile].span_at(to.span, splash.height) : std::nullopt;
  to = span && tiles[to.tile].ground(*span) <= splash.height ? SpanId{to.tile, *span} : splash.from;
  tiles[to.tile].deposit(to.span, splash.parcel);
  return to;
}

void land(Tiles& tiles, const Setting& setting, const Sky& sky, SpanId on, const Drop& drop,
          std::vector<Splash>& leaving) {
  Tile& tile = tiles[on.tile];
  const int cell = ground_cell(tile, on.span);
  Air& air = tile.air.write();
  const Energy impact = heat_of_impact(drop.amount, drop.speed / 1000.);
  tile.exchange.book({0, impact});
  Parcel parcel{drop.amount, drop.heat};

  const Units level = tile.liquid->level[on.span];
  const Units top = tile.top(on.span, setting.brim());
  const bool small = drop.amount < air_capacity * cell_side;  // beside the cell's own capacity
  if (small && tile.liquid->volume(on.span) < thinnest_puddle && drop.amount < top - level &&
      above_freezing(tile, sky, on.span, cell) < 0) {
    air.heat[cell] += lay_ice(tile, on.span, parcel) + impact;
    return;
  }
  if (small) {  // it has taken on the temperature of the air near the ground
    air.heat[cell] += parcel.heat;
    parcel = air.take_heat(*tile.shape, cell, drop.amount);
  }
  parcel.heat += impact;

  const double force = drop.speed / 1000. / setting.constants.terminal_speed;
  const auto share = static_cast<Units>(std::min(force, 1.) * drop.amount / 8);
  for (const Side side : sides) {
    if (share == 0) break;
    const Splash splash{on, side, std::min(level + splash_height, top - 1), parcel.take(share)};
    if (column_beside(tiles, on.tile, drop.column, side).tile == on.tile) {
      land(tiles, splash);
    } else {
      leaving.push_back(splash);
    }
  }
  tile.deposit(on.span, parcel);
}

}  // namespace

void fall(Cycle& cycle, const Setting& setting, const Sky& sky) {
  Tiles& tiles = cycle.tiles;
  std::vector<TileId> list;
  cycle.weathered.for_each([&](TileId id) {
    if (tiles[id].drops && !tiles[id].drops->falling.empty()) list.push_back(id);
  });
  std::vector<std::vector<Splash>> leaving(list.size());
  cycle.run(setting.jobs, list, round_ticks, [&](Tile& tile, std::size_t item) {
    Effect effect = heat_moved;
    std::vector<Drop>& falling = tile.drops.write().falling;
    std::size_t kept = 0;
    for (Drop drop : falling) {
      const Units from = drop.height;
      const int span = tile.span_at(drop.column, from).value();
      accelerate(drop, setting);
      if (drop.height <= tile.liquid->level[span]) {
        land(tiles, setting, sky, {list[item], span}, drop, leaving[item]);
        effect = liquid_moved;
      } else {
        effect.moved |= drop.height != from;
        falling[kept++] = drop;
      }
    }
    falling.resize(kept);
    return effect;
  });
  for (const std::vector<Splash>& splashes : leaving) {
    for (const Splash& splash : splashes) cycle.note(land(tiles, splash).tile, liquid_moved, 1);
  }
}

}  // namespace corrie
