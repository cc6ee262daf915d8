#include "water/weather.hpp"

#include "water/air_shape.hpp"
#include "water/clouds.hpp"
#include "water/drift.hpp"
#include "water/rain.hpp"
#include "water/surface.hpp"

namespace corrie {
namespace {

void begin_round(Cycle& cycle, const Setting& setting) {
  if (acts_everywhere(setting.climate)) {
    for (const TileId id : cycle.tiles.cover(setting, setting.terrain.bounds())) {
      cycle.disturbed.insert(id);
    }
  }
  cycle.weathered = cycle.tiles.grow(setting, cycle.disturbed);
  cycle.disturbed.clear();
  give_air(setting, cycle.tiles, cycle.weathered.list());
}

void step_air(Cycle& cycle, const Setting& setting) {
  const auto each_tile = [&](auto stage) {
    cycle.run(setting.jobs, cycle.weathered.list(), round_ticks,
              [&](Tile& tile, std::size_t /*item*/) { return stage(tile); });
  };
  switch (setting.tick % air_ticks) {
    case 0:
      return each_tile(
          [&, sky = Sky(setting)](Tile& tile) { return bring_weather(tile, setting, sky); });
    case 1:
      return drift(cycle, setting, Sky(setting), x_axis);
    case 2:
      return drift(cycle, setting, Sky(setting), z_axis);
    case 3:
      return drift(cycle, setting, Sky(setting), y_axis);
    case 4:
      return each_tile([sky = Sky(setting)](Tile& tile) { return condense(tile, sky); });
    case 5:
      return each_tile([&](Tile& tile) { return shed(tile, setting); });
    case 6:
      return fall(cycle, setting, Sky(setting));
    default:
      return;
  }
}

// Each tile has its own tick of the round, which spreads the work.
void step_surfaces(Cycle& cycle, const Setting& setting) {
  std::vector<TileId> list;
  cycle.weathered.for_each([&](TileId id) {
    const Tile& tile = cycle.tiles[id];
    const std::uint64_t ahead = (tile.x + 5 * tile.z) / chunk_side;
    if ((setting.tick + 1 + ahead) % round_ticks == 0) list.push_back(id);
  });
  if (list.empty()) return;
  const Sky sky(setting);
  cycle.run(setting.jobs, list, round_ticks,
            [&](Tile& tile, std::size_t /*item*/) { return weather_surface(tile, setting, sky); });
}

}  // namespace

bool has_weather(const Setting& setting) {
  const Climate& climate = setting.climate;
  return acts_everywhere(climate) || climate.soaking > 0 || climate.drying > 0 ||
         setting.constants.evaporation_heat < initial_temperature + 1;
}

void begin_weather(Cycle& cycle) {
  cycle.warm = true;
  if (std::exchange(cycle.weather, true)) return;
  for (TileId id = 0; id < cycle.tiles.count(); ++id) cycle.disturbed.insert(id);
}

void step_weather(Cycle& cycle, const Setting& setting) {
  if (!cycle.weather && !has_weather(setting)) return;
  begin_weather(cycle);
  if (setting.tick % round_ticks == 0) begin_round(cycle, setting);
  if (cycle.weathered.empty()) return;
  step_air(cycle, setting);
  step_surfaces(cycle, setting);
}

}  // namespace corrie
