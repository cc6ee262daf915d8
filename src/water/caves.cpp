#include "water/caves.hpp"

#include "water/levelling.hpp"

namespace corrie {
namespace {

bool full(const Tiles& tiles, SpanId id) {
  return id.tile >= 0 && tiles[id.tile].liquid->level[id.span] >= tiles[id.tile].ceiling(id.span);
}

// All that decides a cave pipe's next flux, but for the head at this end.
struct Valve {
  Units outflow, sill, window;
  Drag drag;
  int stiffness;

  Valve(const Tiles& tiles, SpanId from, const Pipe& pipe)
      : outflow(pipe.outflow), sill(pipe.sill), window(pipe.window), drag(0), stiffness(1) {
    for (const SpanId end : {from, pipe.far}) {
      if (end.tile == beyond) continue;
      const Tile& tile = tiles[end.tile];
      drag = std::max(drag, tile.liquid->drag[end.span]);
      // A span with many pipes would overshoot if each pushed at full strength.
      const int pipes = tile.bed->first_pipe[end.span + 1] - tile.bed->first_pipe[end.span] +
                        (tile.roofed(end.span) ? 0 : 4);
      stiffness = std::max(stiffness, (pipes + 4) / 5);
    }
  }

  [[nodiscard]] Units flux(Units head, Units far_head) const {
    return next_flux(outflow, drag, std::max(head - sill, 0), std::max(far_head - sill, 0), window,
                     stiffness);
  }
};

}  // namespace

CaveStep::CaveStep(Tiles& tiles, const Jobs& jobs, TileSet& awake) {
  if (!tiles.has_caves()) return;
  heads_.resize(tiles.count());
  heat_.resize(tiles.count());
  find_groups(tiles, awake);

  std::vector<TileId> list;
  awake.for_each([&](TileId id) {
    if (tiles[id].bed->pipes.empty()) return;
    list.push_back(id);
    tiles[id].liquid.write();  // a fork's copy is made now, before other threads read the page
  });
  jobs.for_each(list.size(), [&](std::size_t item) { plan(tiles, list[item]); });
}

void CaveStep::find_groups(const Tiles& tiles, TileSet& awake) {
  SpanMarks grouped(tiles);
  std::vector<TileId> waiting = awake.list();
  const auto reach = [&](TileId id) {
    if (id < 0 || awake.contains(id)) return;
    awake.insert(id);
    waiting.push_back(id);
  };
  const auto gather = [&](SpanId seed) {
    if (!full(tiles, seed) || !grouped.mark(seed)) return;
    std::vector<SpanId> group{seed};
    for (std::size_t next = 0; next < group.size(); ++next) {
      reach(group[next].tile);
      for_each_cave_pipe(tiles, group[next], [&](const Pipe& pipe) {
        reach(pipe.far.tile);
        if (pipe.window > 0 && full(tiles, pipe.far) && grouped.mark(pipe.far)) {
          group.push_back(pipe.far);
        }
      });
    }
    press(tiles, std::move(group));
  };
  while (!waiting.empty()) {
    const TileId id = waiting.back();
    waiting.pop_back();
    for (int span = tiles[id].first_roofed(); span < tiles[id].spans(); ++span) gather({id, span});
    // A group next door may open into this tile.
    for (const Bed::CavePipe& pipe : tiles[id].bed->pipes) {
      if (pipe.crosses) gather({tiles[id].next[pipe.side], pipe.far});
    }
  }
}

// The head is the highest at which the pipes take no more than the group holds above it. Holding it
// at the ceilings instead would pump water round for ever.
void CaveStep::press(const Tiles& tiles, std::vector<SpanId> group) {
  std::vector<std::pair<Valve, Units>> ends;
  Units lowest_full = 0;
  for (const SpanId span : group) {
    lowest_full = std::max(lowest_full, tiles[span.tile].ceiling(span.span));
    for_each_cave_pipe(tiles, span, [&](const Pipe& pipe) {
      if (!full(tiles, pipe.far)) ends.emplace_back(Valve(tiles, span, pipe), pipe.far_level);
    });
  }
  const Pool pool(tiles, group);
  const std::int64_t overfill = pool.volume() - pool.capacity(lowest_full);
  const Units head = highest_that([&](Units tried) {
    std::int64_t outflow = 0;
    for (const auto& [valve, far_level] : ends) outflow += valve.flux(tried, far_level);
    return outflow <= overfill ||
           (tried < lowest_full && outflow <= pool.volume() - pool.capacity(tried));
  });

  for (const SpanId span : group) {
    const Tile& tile = tiles[span.tile];
    heads_[span.tile].resize(tile.bed->roofs.size());
    heads_[span.tile][span.span - tile.first_roofed()] = head;
  }
  if (std::ranges::any_of(ends,
                          [&](const auto& end) { return end.first.flux(head, end.second); })) {
    moving_groups_.push_back(std::move(group));
  }
}

Units CaveStep::head(const Tiles& tiles, SpanId span) const {
  if (span.tile == beyond) return 0;
  const Tile& tile = tiles[span.tile];
  return full(tiles, span) ? heads_[span.tile][span.span - tile.first_roofed()]
                           : tile.liquid->level[span.span];
}

void CaveStep::plan(Tiles& tiles, TileId id) {
  Tile& tile = tiles[id];
  Lanes<Units>& fluxes = tile.liquid.write().flux;
  heat_[id].resize(tile.bed->pipes.size());
  for (int span = 0; span < tile.spans(); ++span) {
    const SpanId from{id, span};
    for_each_cave_pipe(tiles, from, [&](const Pipe& pipe) {
      const bool dry = tile.liquid->level[span] <= pipe.sill && pipe.far_level <= pipe.sill;
      const bool inner = full(tiles, from) && full(tiles, pipe.far);
      const Units flux =
          dry || inner ? 0
                       : Valve(tiles, from, pipe).flux(head(tiles, from), head(tiles, pipe.far));
      fluxes[pipe.slot] = flux;
      if (flux == 0) return;
      const SpanId giver = flux > 0 ? from : pipe.far;
      heat_[id][pipe.slot - tile.cave_pipes()] =
          round_energy(flux * tiles[giver.tile].liquid->warmth(giver.span));
    });
  }
}

bool CaveStep::apply(Tile& tile, TileId id) const {
  if (tile.bed->pipes.empty()) return false;
  Liquid& liquid = tile.liquid.write();
  bool moved = false;
  for (std::size_t at = 0; at < tile.bed->pipes.size(); ++at) {
    const Bed::CavePipe& pipe = tile.bed->pipes[at];
    const Parcel out{liquid.flux[tile.cave_pipes() + at], heat_[id][at]};
    if (out.amount == 0) continue;
    moved = true;
    liquid.add(pipe.span, -out);
    if (pipe.crosses && tile.next[pipe.side] == beyond) tile.exchange.book(-out);
  }
  return moved;
}

void CaveStep::level_groups(Cycle& cycle) const {
  std::vector<Pool::Change> changes;
  for (const std::vector<SpanId>& group : moving_groups_) {
    Pool pool(cycle.tiles, group);
    if (pool.level_out(pool.volume())) pool.list_changes({}, changes);
    // Pressure is felt at once in every tile of the group, whether or not its own levels change.
    for (const SpanId span : group) cycle.unsettled.insert(span.tile);
  }
  apply_changes(cycle, changes);
}

}  // namespace corrie
