#include "water/edits.hpp"

#include "water/air_shape.hpp"
#include "water/weather.hpp"

namespace corrie {
namespace {

// The liquid of a span that lies in a run. What is overfull counts as in the span's top voxel.
Units liquid_in(const Tile& tile, const Setting& setting, int span, Region::Run run) {
  const Units top = tile.top(span, setting.brim());
  if (run.low * full_voxel >= top) return 0;
  const Units high = run.high * full_voxel >= top ? open_sky : run.high * full_voxel;
  return std::max(std::min(tile.liquid->level[span], high) -
                      std::max(tile.liquid->floor[span], run.low * full_voxel),
                  0);
}

void drain_drops(Tile& tile, const Region& region) {
  const auto inside = [&](const Drop& drop) {
    return region.contains(tile.voxel(drop.column, drop.height / full_voxel) +
                           Int3{tile.x, 0, tile.z});
  };
  if (!tile.drops || std::ranges::none_of(tile.drops->falling, inside)) return;
  for (const Drop& drop : tile.drops->falling) {
    if (inside(drop)) tile.exchange.book({-drop.amount, -drop.heat});
  }
  std::erase_if(tile.drops.write().falling, inside);
}

}  // namespace

void pour(Cycle& cycle, const Setting& setting, const Region& region, Units amount) {
  const auto fill = [&](Tile& tile, int column, Region::Run run) {
    Effect effect;
    tile.for_each_span(column, [&](int span) {
      const Units level = tile.liquid->level[span];
      const int first = std::max(run.low, level / full_voxel);
      const int end = std::min(run.high, tile.top(span, setting.brim()) / full_voxel);
      if (first >= end) return;
      const Units in_first = std::min(amount, (first + 1) * full_voxel - level);
      effect |= bring(tile, span, {in_first + std::int64_t{end - first - 1} * amount});
    });
    return effect;
  };
  edit_columns(cycle, setting, cycle.tiles.cover(setting, region.bounds()), region, 0, fill);
}

void pour_depth(Cycle& cycle, const Setting& setting, double metres) {
  const auto depth =
      static_cast<Units>(std::min<double>(setting.units_in(metres) + 0.5, setting.brim()));
  const auto fill = [&](Tile& tile, int column, Region::Run /*run*/) {
    if (!tile.has_top(column)) return Effect{};
    return bring(tile, column, {std::min(depth, setting.brim() - tile.liquid->level[column])});
  };
  const Box all = setting.terrain.bounds();
  edit_columns(cycle, setting, cycle.tiles.cover(setting, all), all, 0, fill);
}

void drain(Cycle& cycle, const Setting& setting, const Region& region) {
  const auto empty = [&](Tile& tile, int column, Region::Run run) {
    Effect effect;
    tile.for_each_span(column, [&](int span) {
      const Units amount = liquid_in(tile, setting, span, run);
      if (amount == 0) return;
      tile.exchange.book(-tile.liquid.write().take(span, amount));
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
  const std::vector<TileId> tiles = cycle.tiles.cover(setting, region.bounds());
  begin_weather(cycle);
  give_air(setting, cycle.tiles, tiles);
  const auto heat = [&](Tile& tile, int column, Region::Run run) {
    const auto set = [&](Energy& held, double capacity) {
      const Energy wanted = round_energy(warmth_of(kelvin) * capacity);
      tile.exchange.book({0, wanted - std::exchange(held, wanted)});
    };
    Air& air = tile.air.write();
    const int last = tile.shape->cell_at(tile.voxel(column, run.high - 1));
    for (int cell = tile.shape->cell_at(tile.voxel(column, run.low)); cell <= last; ++cell) {
      set(air.heat[cell], air.capacity(*tile.shape, cell));
    }
    tile.for_each_span(column, [&](int span) {
      if (liquid_in(tile, setting, span, run) == 0) return;
      Liquid& liquid = tile.liquid.write();
      set(liquid.heat[span], liquid.volume(span));
    });
    return Effect{.liquid = true, .weather = true};
  };
  edit_columns(cycle, setting, tiles, region, 0, heat);
}

}  // namespace corrie
