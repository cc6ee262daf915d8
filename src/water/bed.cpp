#include "water/bed.hpp"

#include <tuple>

#include "water/pipes.hpp"

namespace corrie {
namespace {

std::uint8_t in_255ths(float share) {
  return static_cast<std::uint8_t>(std::clamp(share, 0.F, 1.F) * 255);
}

// Names a pipe's end in a way that survives the renumbering of spans.
auto key_of(const Tile& tile, const Bed::CavePipe& pipe) {
  return std::tuple(tile.column_of(pipe.span), pipe.side, pipe.sill);
}

void find_cave_pipes(const Setting& setting, const Tiles& tiles, TileId id, int span,
                     std::vector<Bed::CavePipe>& pipes) {
  const Tile& tile = tiles[id];
  for (const Side side : sides) {
    const SpanId beside = column_beside(tiles, id, tile.column_of(span), side);
    if (beside.tile == beyond && setting.edges == Edges::open && tile.roofed(span)) {
      pipes.push_back({span, 0, tile.ground(span), side, true});
    }
    if (beside.tile < 0) continue;
    const Tile& other = tiles[beside.tile];
    const auto join = [&](int far) {
      const Units sill = std::max(tile.ground(span), other.ground(far));
      if (sill < std::min(tile.top(span, wall), other.top(far, wall))) {
        pipes.push_back({span, far, sill, side, beside.tile != id});
      }
    };
    other.for_each_roofed(beside.span, join);
    if (tile.roofed(span)) join(beside.span);
  }
}

}  // namespace

void lay_bed(const Setting& setting, Tile& tile) {
  Gaps gaps;
  setting.terrain.read_gaps(tile.x / chunk_side, tile.z / chunk_side, gaps);

  Bed bed;
  Liquid liquid;
  liquid.floor.assign(tile.first_roofed(), wall);
  bed.permeability.resize(tile.first_roofed());
  std::vector<std::int32_t> first_roof{0};
  for (int column = 0; column < tile.columns(); ++column) {
    const Int3 at = tile.voxel(column, 0);
    if (gaps.outside[at.z * chunk_side + at.x] && setting.edges == Edges::open) {
      liquid.floor[column] = 0;
      bed.drains.push_back(column);
    }
    for (const Gap& gap : gaps.column(at.x, at.z)) {
      if (gap.ceiling == open_sky) {
        liquid.floor[column] = gap.floor;
        bed.permeability[column] = in_255ths(gap.permeability);
      } else {
        liquid.floor.push_back(gap.floor);
        bed.permeability.push_back(in_255ths(gap.permeability));
        bed.roofs.push_back({gap.ceiling, column});
      }
    }
    first_roof.push_back(static_cast<std::int32_t>(bed.roofs.size()));
  }
  if (!bed.roofs.empty()) bed.first_roof = std::move(first_roof);

  liquid.level = liquid.floor;
  liquid.heat.resize(liquid.floor.size());
  liquid.drag.assign(liquid.floor.size(), initial_drag);
  liquid.deepest.resize(tile.first_roofed());
  liquid.flux.resize(tile.cave_pipes());
  tile.bed = make_page<Bed>(std::move(bed));
  tile.liquid = make_page<Liquid>(std::move(liquid));
  tile.stores = {};
}

void lay_cave_pipes(const Setting& setting, Tiles& tiles, TileId id, const Tile& before) {
  Tile& tile = tiles[id];
  const bool caves_near =
      !tile.bed->roofs.empty() || std::ranges::any_of(tile.next, [&](TileId next) {
        return next >= 0 && !tiles[next].bed->roofs.empty();
      });
  if (!caves_near && tile.bed->pipes.empty()) return;
  tiles.note_caves();

  std::map<std::tuple<int, Side, Units>, Units> old_flux;
  for (int slot = before.cave_pipes(); const Bed::CavePipe& pipe : before.bed->pipes) {
    const Units flux = before.liquid->flux[slot++];
    if (flux != 0) old_flux[key_of(before, pipe)] = flux;
  }

  std::vector<Bed::CavePipe> pipes;
  std::vector<std::int32_t> first_pipe{0};
  for (int span = 0; span < tile.spans(); ++span) {
    if (span < tile.columns() || tile.roofed(span))
      find_cave_pipes(setting, tiles, id, span, pipes);
    first_pipe.push_back(static_cast<std::int32_t>(pipes.size()));
  }
  if (pipes.empty()) first_pipe = {};

  Lanes<Units>& flux = tile.liquid.write().flux;
  flux.resize(tile.cave_pipes());
  for (const Bed::CavePipe& pipe : pipes) {
    const auto found = old_flux.find(key_of(tile, pipe));
    flux.push_back(found == old_flux.end() ? 0 : found->second);
  }
  Bed& bed = tile.bed.write();
  bed.pipes = std::move(pipes);
  bed.first_pipe = std::move(first_pipe);
}

}  // namespace corrie
