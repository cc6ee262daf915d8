#include "water/flow.hpp"

#include "water/bodies.hpp"
#include "water/caves.hpp"

namespace corrie {
namespace {

constexpr int steps_between_bodies = 64;
constexpr std::size_t tiles_a_job = 4;

// What an open edge faces: a dry floor below everything.
constexpr Rim the_drop{};

void copy_levels(const Tile& tile, bool warm, Side side, Rim& rim) {
  const Liquid& liquid = *tile.liquid;
  const Layout::Border border = tile.border(side);
  std::array<float, chunk_side> heat{};
  for (int at = 0, span = border.first; at < border.count; ++at, span += border.stride) {
    rim.level[at] = liquid.level[span];
    if (warm) heat[at] = static_cast<float>(static_cast<double>(liquid.heat[span]));
  }
  if (!warm) return;
  for (int at = 0; at < chunk_side; ++at) {
    rim.warmth[at] = heat[at] / static_cast<float>(std::max(rim.level[at] - rim.floor[at], 1));
  }
}

void refresh_rims(Cycle& cycle, const Jobs& jobs, const TileSet& needed) {
  std::vector<TileId> stale;
  needed.for_each([&](TileId id) {
    if (!cycle.cache.fresh.contains(id)) stale.push_back(id);
  });
  if (stale.empty()) return;
  cycle.cache.rims.resize(cycle.tiles.count());
  cycle.cache.fresh.insert(needed);
  const auto refresh = [&](std::size_t item) {
    const Tile& tile = cycle.tiles[stale[item]];
    auto& both = cycle.cache.rims[stale[item]];
    if (!both) both = std::make_unique<std::array<Rims, 2>>();
    for (const Side side : sides) {
      Rim& rim = (*both)[0][side];
      const Layout::Border border = tile.border(side);
      for (int at = 0, span = border.first; at < border.count; ++at, span += border.stride) {
        rim.floor[at] = tile.liquid->floor[span];
        rim.drag[at] = tile.liquid->drag[span];
      }
      copy_levels(tile, cycle.warm, side, rim);
    }
    (*both)[1] = (*both)[0];
  };
  jobs.for_each(stale.size(), refresh, tiles_a_job);
}

// Returns whether any water moved.
bool flow_tile(Cycle& cycle, const Setting& setting, const CaveStep& caves, TileId id) {
  Tile& tile = cycle.tiles[id];
  const std::size_t now = cycle.liquid_steps % 2;
  std::array<Rims, 2>& rims = *cycle.cache.rims[id];

  FlowStep step{tile, setting.brim(), cycle.warm, rims[now], {}};
  for (const Side side : sides) {
    const TileId next = tile.next[side];
    if (next >= 0) step.facing[side] = &(*cycle.cache.rims[next])[now][opposite(side)];
    if (next == beyond && setting.edges == Edges::open) step.facing[side] = &the_drop;
  }

  Liquid& liquid = tile.liquid.write();
  std::array<Parcel, 4> left{};
  bool moved = flow_dense(step, liquid, left);
  moved |= caves.apply(tile, id);

  for (const Side side : sides) {
    if (tile.next[side] == beyond) tile.exchange.book(-left[side]);
  }
  for (const int column : tile.bed->drains) {
    if (liquid.level[column] > 0) tile.exchange.book(-liquid.take(column, liquid.level[column]));
  }
  for (const Side side : sides) {
    if (tile.next[side] != beyond || setting.edges == Edges::open) {
      copy_levels(tile, cycle.warm, side, rims[1 - now][side]);
    }
  }
  return moved;
}

void flow_pipes(Cycle& cycle, const Setting& setting) {
  TileSet awake = cycle.tiles.grow(setting, cycle.unsettled);
  const CaveStep caves(cycle.tiles, setting.jobs, awake);
  refresh_rims(cycle, setting.jobs, cycle.tiles.with_neighbours(awake));

  const std::vector<TileId> list = awake.list();
  std::vector<Effect> effects(list.size());
  const auto job = [&](std::size_t item) {
    const bool moved = flow_tile(cycle, setting, caves, list[item]);
    // A flux that has just passed through zero may start again.
    const bool was_flowing = std::exchange(cycle.tiles[list[item]].liquid.write().flowing, moved);
    effects[item] = {.liquid = moved || was_flowing, .moved = moved};
  };
  setting.jobs.for_each(list.size(), job, tiles_a_job);

  if (cycle.weather) cycle.disturbed.insert(cycle.unsettled);
  cycle.unsettled.clear();
  cycle.stirred.insert(awake);
  for (std::size_t item = 0; item < list.size(); ++item) {
    if (effects[item].liquid) cycle.unsettled.insert(list[item]);
    if (effects[item].moved) cycle.calm_in = std::max(cycle.calm_in, 1);
  }
  caves.level_groups(cycle);
}

}  // namespace

void flow(Cycle& cycle, const Setting& setting) {
  bool was_still = true;
  cycle.unsettled.for_each(
      [&](TileId id) { was_still = was_still && !cycle.tiles[id].liquid->flowing; });
  if (!cycle.unsettled.empty()) flow_pipes(cycle, setting);
  ++cycle.liquid_steps;
  // A pond that has just been filled needs its drag at once: in 64 steps it would have slopped
  // over.
  const bool due =
      cycle.liquid_steps % steps_between_bodies == 0 || was_still || cycle.unsettled.empty();
  if (due && !cycle.stirred.empty()) settle_bodies(cycle, setting);
}

}  // namespace corrie
