// The commands that add, remove or heat water at once.
#pragma once

#include "water/cycle.hpp"

namespace corrie {

void pour(Cycle& cycle, const Setting& setting, const Region& region, Units amount);
// Takes so much from each voxel: of what falls or hangs there, and then of the span that holds it.
void bail(Cycle& cycle, const Setting& setting, const Region& region, Units amount);
void pour_depth(Cycle& cycle, const Setting& setting, double metres, const Box& box);
void humidify(Cycle& cycle, const Setting& setting, const Region& region, Units amount);
void drain(Cycle& cycle, const Setting& setting, const Region& region);
// Water that those left in mid-air lands on what is below it.
void land_hanging(Cycle& cycle);
// Sets every cell that the region touches, and all the liquid of every span whose liquid it does.
// Above freezing, the ice in the region melts.
void set_temperature(Cycle& cycle, const Setting& setting, const Region& region, double kelvin);

// Calls edit(tile, column, run) for each column of the tiles that the region passes through.
template <class Edit>
void edit_columns(Cycle& cycle, const Setting& setting, std::span<const TileId> tiles,
                  const Region& region, int recent_for, Edit edit) {
  cycle.run(setting.jobs, tiles, recent_for, [&](Tile& tile, std::size_t /*item*/) {
    Effect effect;
    tile.for_each_column(region.bounds(), [&](int column, int x, int z) {
      const Region::Run whole = region.column(x, z);
      const Region::Run run{std::max(whole.low, 0), std::min(whole.high, setting.terrain.size().y)};
      if (run.low < run.high) effect |= edit(tile, column, run);
    });
    return effect;
  });
}

// Adds water from outside the realm.
inline Effect bring(Tile& tile, int span, Parcel parcel) {
  if (parcel.amount <= 0) return {};
  tile.exchange.book(parcel);
  tile.deposit(span, parcel);
  return liquid_moved;
}

}  // namespace corrie
