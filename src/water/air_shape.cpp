#include "water/air_shape.hpp"

#include <bit>

#include "core/maths.hpp"

namespace corrie {
namespace {

constexpr CellMask whole_cell = ~CellMask{0};
constexpr CellMask one_column = 0x0001'0001'0001'0001;
constexpr std::array axes{x_axis, y_axis, z_axis};

// By axis: the distance between the bits of neighbours, and the voxels on the cell's low face.
constexpr std::array<int, 3> bit_step{1, 16, 4};
constexpr std::array<CellMask, 3> low_face{0x1111'1111'1111'1111, 0xffff, 0x000f'000f'000f'000f};

// The voxels of each cell that are open, that see the sky, and that have solid in their bottom.
struct Masks {
  std::vector<CellMask> open, sky, floored;
};

Masks read_masks(const Setting& setting, const Tile& tile, AirShape& shape) {
  const std::vector<CellMask> none(shape.first_pocket());
  Masks masks{none, none, none};
  for (int column = 0; column < tile.columns(); ++column) {
    const Int3 at = tile.voxel(column, 0);
    const int base = shape.cell_at(at);
    const CellMask line = one_column << bit_of(at);
    tile.for_each_span(column, [&](int span) {
      const Units ground = tile.ground(span);
      const int low = ground / full_voxel;
      const int high = tile.top(span, setting.brim()) / full_voxel;
      for (int y = low / cell_side; y * cell_side < high; ++y) {
        const int below = std::max(low - y * cell_side, 0);
        const int above = std::max((y + 1) * cell_side - high, 0);
        const CellMask run = line & whole_cell << 16 * below & whole_cell >> 16 * above;
        masks.open[base + y] |= run;
        if (!tile.roofed(span)) masks.sky[base + y] |= run;
      }
      masks.floored[base + low / cell_side] |= CellMask{1} << bit_of({at.x, low, at.z});
      if (!tile.roofed(span)) {
        shape.exposure[base + (ground - 1) / full_voxel / cell_side] |= AirShape::in_sun;
      }
    });
  }
  return masks;
}

// The open voxels that can be reached from the first of them.
CellMask first_node(CellMask open, CellMask floored) {
  if (open == whole_cell && (floored & ~low_face[y_axis]) == 0) return open;
  CellMask reached = open & -open;
  for (CellMask before = 0; reached != before;) {
    before = reached;
    for (const Axis axis : axes) {
      const CellMask enterable = ~low_face[axis] & (axis == y_axis ? ~floored : whole_cell);
      reached |= (reached << bit_step[axis] & enterable) | (reached & enterable) >> bit_step[axis];
      reached &= open;
    }
  }
  return reached;
}

void split_cell(AirShape& shape, int cell, CellMask open, CellMask floored) {
  while (open != 0) {
    CellMask node = first_node(open, floored);
    open &= ~node;
    if (std::popcount(node) > std::popcount(shape.open[cell])) std::swap(node, shape.open[cell]);
    if (node == 0) continue;
    shape.open.push_back(node);
    shape.pocket_cells.push_back(cell);
  }
}

// Opens a cell to the next along an axis, but not into the voxels that are `shut`.
void join(AirShape& shape, int cell, const AirShape& other, int next, Axis axis, CellMask shut) {
  shape.opening[axis][cell] = 0;
  shape.for_each_node(cell, [&](int node) {
    const CellMask face = shape.open[node] >> (cell_side - 1) * bit_step[axis] & low_face[axis];
    other.for_each_node(next, [&](int far) {
      const auto opening = static_cast<std::uint8_t>(std::popcount(face & other.open[far] & ~shut));
      if (node == cell && far == next) {
        shape.opening[axis][cell] = opening;
      } else if (opening > 0) {
        (&other == &shape ? shape.inner_vents : shape.crossing_vents)
            .push_back({node, far, opening, axis});
      }
    });
  });
}

// Opens the cells along a side of the realm to what lies past it, which only the wind can use.
void open_to_outside(AirShape& shape, Axis axis, int voxels_long) {
  const int shift = (voxels_long - 1) % cell_side * bit_step[axis];
  for (int line = 0; line < shape.lines(axis); ++line) {
    const int last = shape.column_on(axis, line, shape.length(axis) - 1);
    for (int cell = last; cell < last + shape.height; ++cell) {
      shape.opening[axis][cell] = std::popcount(shape.open[cell] >> shift & low_face[axis]);
    }
  }
}

void link_tile(Tiles& tiles, Tile& tile) {
  AirShape& shape = tile.shape.write();
  shape.crossing_vents.clear();
  for (const Side side : {east, south}) {
    const Axis axis = side == east ? x_axis : z_axis;
    if (tile.next[side] == beyond)
      open_to_outside(shape, axis, side == east ? tile.width : tile.depth);
    if (tile.next[side] < 0 || !tiles[tile.next[side]].shape) continue;
    const AirShape& other = *tiles[tile.next[side]].shape;
    for (int line = 0; line < shape.lines(axis); ++line) {
      const int last = shape.column_on(axis, line, shape.length(axis) - 1);
      for (int y = 0; y < shape.height; ++y) {
        join(shape, last + y, other, other.column_on(axis, line, 0) + y, axis, 0);
      }
    }
  }
}

}  // namespace

AirShape shape_air(const Setting& setting, const Tile& tile) {
  const Int3 size{tile.width, setting.terrain.size().y, tile.depth};
  AirShape shape{
      {divide_up(size.x, cell_side), divide_up(size.y, cell_side), divide_up(size.z, cell_side)}};
  const int cells = shape.first_pocket();
  shape.open.resize(cells);
  shape.solid.assign(cells, cell_voxels);
  shape.exposure.resize(cells);
  for (auto& opening : shape.opening) opening.resize(cells);

  const Masks masks = read_masks(setting, tile, shape);
  for (int cell = 0; cell < cells; ++cell) {
    split_cell(shape, cell, masks.open[cell], masks.floored[cell]);
    shape.solid[cell] -= std::popcount(masks.open[cell]);
  }
  shape.voxels.reserve(shape.open.size());
  for (const CellMask node : shape.open) shape.voxels.push_back(std::popcount(node));

  for (int cell = 0; cell < cells; ++cell) {
    if (shape.open[cell] == 0) continue;
    const Int3 corner = shape.corner(cell);
    const Int3 rest = size - corner;
    if (rest.x > cell_side) join(shape, cell, shape, cell + shape.column(1, 0), x_axis, 0);
    if (rest.y > cell_side) join(shape, cell, shape, cell + 1, y_axis, masks.floored[cell + 1]);
    if (rest.z > cell_side) join(shape, cell, shape, cell + shape.column(0, 1), z_axis, 0);

    const int area = std::min(rest.x, cell_side) * std::min(rest.z, cell_side);
    const bool roofed = rest.y > cell_side && shape.opening[y_axis][cell] < area;
    if (roofed || shape.voxels[cell] < area * std::min(rest.y, cell_side)) {
      shape.exposure[cell] |= AirShape::on_surface;
    }
    if ((shape.open[cell] & masks.sky[cell]) != 0) shape.exposure[cell] |= AirShape::in_wind;
  }
  return shape;
}

Air dry_air(const AirShape& shape) {
  return {.vapour = Lanes<Units>(shape.nodes()),
          .cloud = Lanes<Units>(shape.nodes()),
          .room = shape.voxels,
          .heat = Lanes<Energy>(shape.first_pocket())};
}

void link_air(Tiles& tiles, const TileSet& changed) {
  tiles.with_neighbours(changed).for_each([&](TileId id) {
    if (tiles[id].shape) link_tile(tiles, tiles[id]);
  });
}

void give_air(const Setting& setting, Tiles& tiles, std::span<const TileId> list) {
  TileSet airless;
  for (const TileId id : list) {
    if (!tiles[id].air) airless.insert(id);
  }
  const std::vector<TileId> made = airless.list();
  setting.jobs.for_each(made.size(), [&](std::size_t item) {
    Tile& tile = tiles[made[item]];
    tile.shape = make_page<AirShape>(shape_air(setting, tile));
    tile.air = make_page<Air>(dry_air(*tile.shape));
  });
  link_air(tiles, airless);
}

}  // namespace corrie
