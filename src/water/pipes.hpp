// The pipe rule, and a walk over a span's pipes that hides where each is kept.
#pragma once

#include <cstdlib>

#include "water/tiles.hpp"

namespace corrie {

struct SpanId {
  TileId tile;
  std::int32_t span;

  friend auto operator<=>(SpanId, SpanId) = default;
};

// The flux from a to b for the next step:
//   flux' = flux * (1 - loss) - sign(flux) + (a - b) / (4 * stiffness),
// where a and b are the heads above the sill. Without the sign term, water sloshes for ever. No
// side gives more than a quarter of what stands in the window, so no volume goes below zero.
// Divisions round toward zero: a shift rounds down, which would make every lake drift west.
constexpr Units next_flux(Units flux, Drag drag, Units a, Units b, Units window, int stiffness) {
  const Units size = flux < 0 ? -flux : flux;
  const float loss = static_cast<float>(drag * drag) * drag_scale;
  const Units kept = std::max(size - static_cast<Units>(static_cast<float>(size) * loss) - 1, 0);
  const Units pushed = std::clamp(flux, -kept, kept) + (a - b) / stiffness / 4;
  return std::clamp(pushed, -(std::min(b, window) / 4), std::min(a, window) / 4);
}

// A pipe as seen from one end.
struct Pipe {
  SpanId far;  // its tile is `beyond` where water falls off an open edge
  Units far_level;
  Units sill;
  Units window;       // from the sill to the lower ceiling; zero once ice has closed it
  Units outflow;      // in the last step
  std::int32_t slot;  // of the flux, in this end's tile
};

// The top span of the next column, whose tile may be `absent` or `beyond`.
inline SpanId column_beside(const Tiles& tiles, TileId id, int column, Side side) {
  const Tile& tile = tiles[id];
  const Int3 at = tile.voxel(column, 0) + Int3{side_dx[side], 0, side_dz[side]};
  if (Box{{}, {tile.width, 1, tile.depth}}.contains(at)) return {id, at.z * tile.width + at.x};
  const TileId next = tile.next[side];
  if (next < 0) return {next, 0};
  const Layout::Border border = tiles[next].border(opposite(side));
  return {next, border.first + (side_dx[side] != 0 ? at.z : at.x) * border.stride};
}

template <class Visit>
void for_each_cave_pipe(const Tiles& tiles, SpanId from, Visit visit) {
  const Tile& tile = tiles[from.tile];
  if (tile.bed->pipes.empty()) return;
  for (int at = tile.bed->first_pipe[from.span]; at < tile.bed->first_pipe[from.span + 1]; ++at) {
    const Bed::CavePipe& cave = tile.bed->pipes[at];
    const int slot = tile.cave_pipes() + at;
    Pipe pipe{.far = {cave.crosses ? tile.next[cave.side] : from.tile, cave.far},
              .sill = tile.liquid->floor[from.span],
              .outflow = tile.liquid->flux[slot],
              .slot = slot};
    Units ceiling = tile.ceiling(from.span);
    if (pipe.far.tile != beyond) {
      const Tile& other = tiles[pipe.far.tile];
      pipe.far_level = other.liquid->level[cave.far];
      pipe.sill = std::max(pipe.sill, other.liquid->floor[cave.far]);
      ceiling = std::min(ceiling, other.ceiling(cave.far));
    }
    pipe.window = std::max(ceiling - pipe.sill, 0);
    visit(pipe);
  }
}

// Pipes that lead nowhere (into a wall, or a tile that is absent) are left out.
template <class Visit>
void for_each_pipe(const Tiles& tiles, Edges edges, SpanId from, Visit visit) {
  const Tile& tile = tiles[from.tile];
  const Liquid& liquid = *tile.liquid;
  const int span = from.span;
  const auto dense = [&](SpanId far, Units far_floor, Units far_level, int slot, int sign) {
    if (far_floor == wall) return;
    const Units sill = std::max(liquid.floor[span], far_floor);
    visit(Pipe{far, far_level, sill, open_sky - sill, sign * liquid.flux[slot], slot});
  };
  const auto toward = [&](Side side, bool inside, int step, int slots, int along) {
    if (inside) {
      const int far = span + step;
      dense({from.tile, far}, liquid.floor[far], liquid.level[far], slots + std::min(span, far),
            step > 0 ? 1 : -1);
      return;
    }
    const SpanId far = column_beside(tiles, from.tile, span, side);
    const int slot = tile.border_pipes(side) + along;
    if (far.tile >= 0) {
      const Liquid& other = *tiles[far.tile].liquid;
      dense(far, other.floor[far.span], other.level[far.span], slot, 1);
    } else if (far.tile == beyond && edges == Edges::open) {
      dense(far, 0, 0, slot, 1);
    }
  };
  if (!tile.roofed(span)) {
    const Int3 at = tile.voxel(span, 0);
    toward(west, at.x > 0, -1, Layout::east_pipes, at.z);
    toward(east, at.x + 1 < tile.width, 1, Layout::east_pipes, at.z);
    toward(north, at.z > 0, -tile.width, tile.south_pipes(), at.x);
    toward(south, at.z + 1 < tile.depth, tile.width, tile.south_pipes(), at.x);
  }
  for_each_cave_pipe(tiles, from, visit);
}

// A mark for each span, which costs nothing in the tiles that get none.
class SpanMarks {
 public:
  explicit SpanMarks(const Tiles& tiles) : tiles_(&tiles), marks_(tiles.count()) {}

  // False if it was marked already.
  bool mark(SpanId id) {
    std::vector<std::uint8_t>& marks = marks_[id.tile];
    if (marks.empty()) marks.resize((*tiles_)[id.tile].spans());
    return std::exchange(marks[id.span], 1) == 0;
  }

 private:
  const Tiles* tiles_;
  std::vector<std::vector<std::uint8_t>> marks_;
};

}  // namespace corrie
