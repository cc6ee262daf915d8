#include "water/bodies.hpp"

#include <cmath>

#include "water/levelling.hpp"

namespace corrie {
namespace {

constexpr Units nearly_flat = full_voxel / 16;
constexpr double greatest_loss = 0.5;
constexpr Units dead_band = 3;  // a smaller difference of levels drives no flux

// Water stands over the sill, and both ends reach it.
bool joins(Units level, const Pipe& pipe) {
  return pipe.window > 0 && pipe.far.tile != beyond &&
         std::min(level, pipe.far_level) >= pipe.sill &&
         std::max(level, pipe.far_level) > pipe.sill;
}

// Whether a top span that has water is joined to one that has, just before it in its row.
bool continues_row(const Tile& tile, int span) {
  const Liquid& liquid = *tile.liquid;
  return span > 0 && span < tile.columns() && liquid.volume(span - 1) > 0 &&
         std::min(liquid.level[span - 1], liquid.level[span]) >=
             std::max(liquid.floor[span - 1], liquid.floor[span]) &&
         span % tile.width != 0;
}

// Every body of two spans or more that has water in the tile has one of these at least.
[[gnu::flatten]] std::vector<int> seeds_in(const Tiles& tiles, Edges edges, TileId id) {
  const Tile& tile = tiles[id];
  std::vector<int> seeds;
  for (int span = 0, spans = tile.spans(); span < spans; ++span) {
    if (tile.liquid->volume(span) == 0 || continues_row(tile, span)) continue;
    bool joined = false;
    for_each_pipe(tiles, edges, {id, span},
                  [&](const Pipe& pipe) { joined |= joins(tile.liquid->level[span], pipe); });
    if (joined) seeds.push_back(span);
  }
  return seeds;
}

struct Body {
  struct Outlet {
    SpanId from, to;
  };

  std::vector<SpanId> spans;
  std::vector<Outlet> outlets;
  Int3 low{open_sky, 0, open_sky}, high;
  Units lowest = open_sky, highest = 0;   // of its surfaces; a full span's is at least its ceiling
  Units inner_sill = 0, outlet_sill = 0;  // the highest of each
  std::int64_t inflow = 0, outflow = 0;
  bool moving = false;

  [[nodiscard]] int length() const { return std::max(high.x - low.x, high.z - low.z) + 1; }
};

[[gnu::flatten]] Body trace(const Tiles& tiles, Edges edges, SpanId seed, SpanMarks& seen) {
  Body body{.spans = {seed}};
  for (std::size_t next = 0; next < body.spans.size(); ++next) {
    const SpanId id = body.spans[next];
    const Tile& tile = tiles[id.tile];
    const Int3 at = tile.voxel(tile.column_of(id.span), 0) + Int3{tile.x, 0, tile.z};
    body.low = {std::min(body.low.x, at.x), 0, std::min(body.low.z, at.z)};
    body.high = {std::max(body.high.x, at.x), 0, std::max(body.high.z, at.z)};
    const Units level = tile.liquid->level[id.span];
    body.highest = std::max(body.highest, std::min(level, tile.ceiling(id.span)));
    if (level < tile.ceiling(id.span)) body.lowest = std::min(body.lowest, level);

    for_each_pipe(tiles, edges, id, [&](const Pipe& pipe) {
      const bool drain = pipe.far.tile == beyond ||
                         (pipe.far_level == 0 && tiles[pipe.far.tile].drains(pipe.far.span));
      if (!drain && joins(level, pipe)) {
        body.inner_sill = std::max(body.inner_sill, pipe.sill);
        body.moving |= pipe.outflow != 0;
        if (seen.mark(pipe.far)) body.spans.push_back(pipe.far);
      } else if (pipe.window > 0 && level > pipe.sill) {
        body.outlets.push_back({id, drain ? SpanId{beyond, 0} : pipe.far});
        body.outlet_sill = std::max(body.outlet_sill, pipe.sill);
        body.outflow += std::max(pipe.outflow, 0);
      } else {
        body.inflow += std::max(-pipe.outflow, 0);
      }
    });
  }
  return body;
}

// The slowest wave of a basin n long has a frequency of pi / 2n, and so is critically damped by a
// loss of about 3 / n. With less, its waves would also carry water out over its sill.
void set_drag(Cycle& cycle, const Body& body) {
  const double loss = std::min(3. / body.length(), greatest_loss);
  const auto drag = static_cast<Drag>(std::max(std::sqrt(loss / drag_scale), 1.));
  for (const SpanId id : body.spans) {
    Page<Liquid>& liquid = cycle.tiles[id.tile].liquid;
    if (liquid->drag[id.span] == drag) continue;
    liquid.write().drag[id.span] = drag;
    cycle.cache.fresh.erase(id.tile);
  }
}

void still(Cycle& cycle, Edges edges, const Body& body) {
  for (const SpanId id : body.spans) {
    Liquid& liquid = cycle.tiles[id.tile].liquid.write();
    for_each_pipe(cycle.tiles, edges, id, [&](const Pipe& pipe) {
      if (joins(liquid.level[id.span], pipe)) liquid.flux[pipe.slot] = 0;
    });
    cycle.unsettled.insert(id.tile);
  }
}

// Plans to flatten a body, after handing each outlet an equal share of what stands above its sills.
// Returns whether it did.
bool flatten(Cycle& cycle, const Body& body, std::vector<Pool::Change>& changes) {
  const bool spills = !body.outlets.empty();
  if (body.lowest == open_sky || body.highest - body.lowest > nearly_flat) return false;
  if (body.inflow > body.outflow / 2) return false;
  if (spills && body.highest - body.outlet_sill > nearly_flat) return false;
  const bool flat = !body.moving && body.highest - body.lowest <= dead_band;
  if (flat && !spills) return false;

  Pool pool(cycle.tiles, body.spans);
  const std::int64_t above =
      pool.volume() - pool.capacity(std::max(body.inner_sill, body.outlet_sill));
  if (above < 0) return false;
  const std::int64_t share =
      spills ? std::min<std::int64_t>(above / std::ssize(body.outlets), full_voxel) : 0;
  if (flat && share == 0) return false;
  if (!pool.level_out(pool.volume() - share * std::ssize(body.outlets))) return false;

  const std::size_t before = changes.size();
  const Parcel spilt = pool.list_changes({}, changes);
  if (share > 0) {
    const Parcel each{share, spilt.heat / std::ssize(body.outlets)};
    for (const auto& [from, to] : body.outlets) {
      if (to.tile == beyond) {
        cycle.tiles[from.tile].exchange.book(-each);
      } else {
        changes.push_back({to, each});
      }
    }
    // The heat that would not divide stays behind, in a span that any search would agree on.
    changes.push_back({pool.first(), {0, spilt.heat % std::ssize(body.outlets)}});
  }
  return changes.size() > before || body.moving;
}

}  // namespace

void settle_bodies(Cycle& cycle, const Setting& setting) {
  const std::vector<TileId> list = std::exchange(cycle.stirred, {}).list();
  std::vector<std::vector<int>> seeds(list.size());
  const auto find_seeds = [&](std::size_t item) {
    seeds[item] = seeds_in(cycle.tiles, setting.edges, list[item]);
  };
  setting.jobs.for_each(list.size(), find_seeds, 4);

  SpanMarks seen(cycle.tiles);
  std::vector<Pool::Change> changes;
  for (std::size_t item = 0; item < list.size(); ++item) {
    for (const int span : seeds[item]) {
      if (!seen.mark({list[item], span})) continue;
      const Body body = trace(cycle.tiles, setting.edges, {list[item], span}, seen);
      set_drag(cycle, body);
      if (flatten(cycle, body, changes)) still(cycle, setting.edges, body);
    }
  }
  apply_changes(cycle, changes);
  if (!changes.empty()) cycle.calm_in = std::max(cycle.calm_in, 1);
}

}  // namespace corrie
