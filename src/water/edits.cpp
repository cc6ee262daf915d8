#include "water/edits.hpp"

#include <map>
#include <tuple>

#include "water/air_shape.hpp"
#include "water/ground.hpp"
#include "water/weather.hpp"

namespace corrie {
namespace {

constexpr std::int64_t most_hanging_voxels = 1 << 22;

// The liquid of a span that lies in a run. What is overfull counts as in the span's top voxel.
Units liquid_in(const Tile& tile, const Setting& setting, int span, Region::Run run) {
  const Units top = tile.top(span, setting.brim());
  if (run.low * full_voxel >= top) return 0;
  const Units high = run.high * full_voxel >= top ? open_sky : run.high * full_voxel;
  return std::max(std::min(tile.liquid->level[span], high) -
                      std::max(tile.liquid->floor[span], run.low * full_voxel),
                  0);
}

Units ice_in(const Tile& tile, int span, Region::Run run) {
  return std::max(std::min(tile.liquid->floor[span], run.high * full_voxel) -
                      std::max(tile.ground(span), run.low * full_voxel),
                  0);
}

bool holds(const Region& region, const Tile& tile, const Drop& drop) {
  return region.contains(tile.voxel(drop.column, drop.height / full_voxel) +
                         Int3{tile.x, 0, tile.z});
}

void drain_drops(Tile& tile, const Region& region) {
  if (!tile.drops) return;
  std::erase_if(tile.write_drops(), [&](const Drop& drop) {
    const bool inside = holds(region, tile, drop);
    if (inside) tile.exchange.book({-drop.amount, -drop.heat});
    return inside;
  });
}

void set_heat(Tile& tile, Energy& held, double capacity, double kelvin) {
  const Energy wanted = round_energy(warmth_of(kelvin) * capacity);
  tile.exchange.book({0, wanted - std::exchange(held, wanted)});
}

// Hanging water is kept voxel by voxel, so what a very large command leaves lands at once.
bool may_hang(const Setting& setting, const Box& box) {
  const Int3 size = box.clipped(setting.terrain.bounds()).size();
  return std::int64_t{size.x} * size.y * size.z <= most_hanging_voxels;
}

void hang(Tile& tile, int column, int y, Parcel parcel) {
  tile.write_drops().push_back({.heat = parcel.heat,
                                .amount = static_cast<Units>(parcel.amount),
                                .height = (y + 1) * full_voxel - 1,
                                .speed = Drop::hanging,
                                .column = column});
}

// The water that hangs in each voxel of a region, by tile, column and height.
using Hanging = std::map<std::tuple<const Tile*, int, int>, Units>;

Hanging hanging_in(const Tiles& tiles, std::span<const TileId> list, const Region& region) {
  Hanging found;
  for (const TileId id : list) {
    if (!tiles[id].drops) continue;
    for (const Drop& drop : tiles[id].drops->falling) {
      if (drop.speed != Drop::hanging || !holds(region, tiles[id], drop)) continue;
      found[{&tiles[id], drop.column, drop.height / full_voxel}] += drop.amount;
    }
  }
  return found;
}

std::vector<TileId> cover_with_air(Cycle& cycle, const Setting& setting, const Box& box) {
  std::vector<TileId> tiles = cycle.tiles.cover(setting, box);
  begin_weather(cycle);
  give_air(setting, cycle.tiles, tiles);
  return tiles;
}

}  // namespace

void bail(Cycle& cycle, const Setting& setting, const Region& region, Units amount) {
  const auto take = [&](Tile& tile, int column, Region::Run run) {
    for (int y = run.low; y < run.high; ++y) {
      std::int64_t wanted = amount;
      if (tile.drops) {
        for (Drop& drop : tile.write_drops()) {
          if (drop.column != column || drop.height / full_voxel != y) continue;
          const Parcel taken =
              Parcel{drop.amount, drop.heat}.take(std::min<std::int64_t>(wanted, drop.amount));
          drop.amount -= static_cast<Units>(taken.amount);
          drop.heat -= taken.heat;
          wanted -= taken.amount;
          tile.exchange.book(-taken);
        }
        std::erase_if(tile.write_drops(), [](const Drop& drop) { return drop.amount == 0; });
        if (tile.drops->falling.empty()) tile.drops = {};
      }
      const std::optional<int> span = tile.span_at(column, (y + 1) * full_voxel - 1);
      const Units rest =
          span ? std::min(static_cast<Units>(wanted), tile.liquid->volume(*span)) : 0;
      if (span && rest > 0) tile.exchange.book(-tile.liquid.write().take(*span, rest));
    }
    return liquid_moved;
  };
  edit_columns(cycle, setting, cycle.tiles.cover(setting, region.bounds()), region, 0, take);
}

void pour(Cycle& cycle, const Setting& setting, const Region& region, Units amount) {
  const std::vector<TileId> tiles = cycle.tiles.cover(setting, region.bounds());
  const Hanging hanging = hanging_in(cycle.tiles, tiles, region);
  const bool hangs = may_hang(setting, region.bounds());
  const auto fill = [&](Tile& tile, int column, Region::Run run) {
    Effect effect;
    tile.for_each_span(column, [&](int span) {
      const Units level = tile.liquid->level[span];
      const int end = std::min(run.high, tile.top(span, setting.brim()) / full_voxel);
      Units landed = 0;
      for (int y = std::max(run.low, level / full_voxel); y < end; ++y) {
        const auto there = hanging.find({&tile, column, y});
        const Units room = (y + 1) * full_voxel - std::max(level, y * full_voxel) -
                           (there != hanging.end() ? there->second : 0);
        const Units added = std::clamp(room, 0, amount);
        if (!hangs || level + landed >= y * full_voxel) {
          landed += added;
        } else if (added > 0) {
          tile.exchange.book({added});
          hang(tile, column, y, {added});
          effect = liquid_moved;
        }
      }
      effect |= bring(tile, span, {landed});
    });
    return effect;
  };
  edit_columns(cycle, setting, tiles, region, 0, fill);
}

void land_hanging(Cycle& cycle) {
  cycle.unsettled.for_each([&](TileId id) {
    Tile& tile = cycle.tiles[id];
    // It is always the last to have been added.
    while (tile.drops && !tile.drops->falling.empty() &&
           tile.drops->falling.back().speed == Drop::hanging) {
      const Drop drop = tile.drops->falling.back();
      tile.write_drops().pop_back();
      tile.deposit(tile.span_at(drop.column, drop.height).value(), {drop.amount, drop.heat});
      cycle.note(id, liquid_moved, 1);
      if (tile.drops->falling.empty()) tile.drops = {};
    }
  });
}

void pour_depth(Cycle& cycle, const Setting& setting, double metres, const Box& box) {
  const auto depth =
      static_cast<Units>(std::min<double>(setting.units_in(metres) + 0.5, setting.brim()));
  const auto fill = [&](Tile& tile, int column, Region::Run /*run*/) {
    if (!tile.has_top(column)) return Effect{};
    return bring(tile, column, {std::min(depth, setting.brim() - tile.liquid->level[column])});
  };
  edit_columns(cycle, setting, cycle.tiles.cover(setting, box), box, 0, fill);
}

void humidify(Cycle& cycle, const Setting& setting, const Region& region, Units amount) {
  const std::vector<TileId> tiles = cover_with_air(cycle, setting, region.bounds());
  const auto moisten = [&](Tile& tile, int column, Region::Run run) {
    Air& air = tile.air.write();
    for (int y = run.low; y < run.high; ++y) {
      const Int3 voxel = tile.voxel(column, y);
      const int node = tile.shape->node_at(voxel);
      if ((tile.shape->open[node] >> bit_of(voxel) & 1) == 0) continue;
      const Units added = std::clamp(most_airborne - air.vapour[node], 0, amount);
      air.vapour[node] += added;
      tile.exchange.book({added, Energy{added} * heat_of_vaporisation});
    }
    return Effect{.weather = true};
  };
  edit_columns(cycle, setting, tiles, region, 0, moisten);
}

void drain(Cycle& cycle, const Setting& setting, const Region& region) {
  const Box& box = region.bounds();
  const bool hangs =
      may_hang(setting, {box.low, {box.high.x, setting.terrain.size().y, box.high.z}});
  const auto empty = [&](Tile& tile, int column, Region::Run run) {
    Effect effect;
    tile.for_each_span(column, [&](int span) {
      const Units amount = liquid_in(tile, setting, span, run);
      const Units ice = ice_in(tile, span, run);
      if (amount == 0 && ice == 0) return;
      Liquid& liquid = tile.liquid.write();
      const int last =
          (std::min(liquid.level[span], tile.top(span, setting.brim())) - 1) / full_voxel;
      for (int y = last; hangs && amount > 0 && y >= run.high; --y) {
        hang(tile, column, y, liquid.take(span, liquid.level[span] - y * full_voxel));
      }
      tile.exchange.book(-liquid.take(span, amount));
      if (ice > 0) tile.exchange.book({-ice, -lay_ice(tile, span, {-ice})});
      effect = liquid_moved;
    });
    return effect;
  };
  const std::vector<TileId> tiles =
      cycle.tiles.under(region.bounds().clipped(setting.terrain.bounds()));
  edit_columns(cycle, setting, tiles, region, 0, empty);
  for (const TileId id : tiles) drain_drops(cycle.tiles[id], region);
}

void set_temperature(Cycle& cycle, const Setting& setting, const Region& region, double kelvin) {
  const std::vector<TileId> tiles = cover_with_air(cycle, setting, region.bounds());
  const auto heat = [&](Tile& tile, int column, Region::Run run) {
    Air& air = tile.air.write();
    const int last = tile.shape->cell_at(tile.voxel(column, run.high - 1));
    for (int cell = tile.shape->cell_at(tile.voxel(column, run.low)); cell <= last; ++cell) {
      set_heat(tile, air.heat[cell], air.capacity(*tile.shape, cell), kelvin);
    }
    tile.for_each_span(column, [&](int span) {
      const Units melted = kelvin > freezing_point ? ice_in(tile, span, run) : 0;
      if (melted == 0 && liquid_in(tile, setting, span, run) == 0) return;
      Liquid& liquid = tile.liquid.write();
      if (melted > 0) liquid.add(span, {melted, lay_ice(tile, span, {-melted})});
      set_heat(tile, liquid.heat[span], liquid.volume(span), kelvin);
    });
    return Effect{.liquid = true, .weather = true};
  };
  edit_columns(cycle, setting, tiles, region, 0, heat);
  for (const TileId id : tiles) {
    Tile& tile = cycle.tiles[id];
    if (!tile.drops) continue;
    for (Drop& drop : tile.write_drops()) {
      if (holds(region, tile, drop)) set_heat(tile, drop.heat, drop.amount, kelvin);
    }
  }
}

}  // namespace corrie
