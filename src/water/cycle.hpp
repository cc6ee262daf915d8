// The state of a realm's water, as its stages see it.
#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <vector>

#include "water/flow_kernel.hpp"
#include "water/tiles.hpp"

namespace corrie {

// The rims of the tiles, twice over: a step reads one set and writes the other.
// A copy starts empty, since forks cannot share what is written while others read it.
struct RimCache {
  std::vector<std::unique_ptr<std::array<Rims, 2>>> rims;
  TileSet fresh;

  RimCache() = default;
  RimCache(const RimCache& /*other*/) {}
  RimCache(RimCache&&) = default;
  RimCache& operator=(RimCache other) noexcept {
    rims = std::move(other.rims);
    fresh = std::move(other.fresh);
    return *this;
  }
  ~RimCache() = default;
};

struct Cycle {
  Tiles tiles;
  RimCache cache;

  // A tile is left out of a stage only when running it would change nothing.
  TileSet unsettled;  // its liquid changed since the last step began
  TileSet stirred;    // its liquid was stepped since bodies were last looked at
  TileSet disturbed;  // its weather may change in the next round
  TileSet weathered;  // it takes part in this round

  std::uint64_t liquid_steps = 0;
  int calm_in = 0;       // ticks until the last movement of water is no longer recent
  bool warm = false;     // some liquid has held heat
  bool weather = false;  // the weather has begun

  Total buried = 0;  // pushed aside by an edit that left it nowhere to go
  Total buried_heat = 0;

  // To be called after any change to a tile's liquid, other than by a step.
  void wake(TileId tile) {
    unsettled.insert(tile);
    cache.fresh.erase(tile);
  }

  void note(TileId tile, Effect effect, int recent_for) {
    if (effect.liquid) wake(tile);
    if (effect.weather && weather) disturbed.insert(tile);
    if (effect.moved) calm_in = std::max(calm_in, recent_for);
  }

  void bury(Parcel parcel) {
    buried += parcel.amount;
    buried_heat += parcel.heat;
  }

  // Runs job(tile, place in the list) in parallel, and notes the effects.
  template <class Job>
  void run(const Jobs& jobs, std::span<const TileId> list, int recent_for, Job job) {
    std::vector<Effect> effects(list.size());
    jobs.for_each(list.size(),
                  [&](std::size_t item) { effects[item] = job(tiles[list[item]], item); });
    for (std::size_t item = 0; item < list.size(); ++item) {
      note(list[item], effects[item], recent_for);
    }
  }
};

// The whole units that fall due from tick `from` up to tick `to`, at a rate that need not be whole.
inline Units due(double units_a_tick, std::uint64_t from, std::uint64_t to) {
  const auto by = [&](std::uint64_t tick) {
    return std::floor(std::min<double>(units_a_tick, full_voxel) * static_cast<double>(tick) + 0.5);
  };
  return static_cast<Units>(by(to) - by(from));
}

}  // namespace corrie
