// The air and the heat of one tile, on a grid of 4x4x4 voxels.
//
// The air and solid of a cell share one temperature. Vapour is kept by node: a part of a cell whose
// open voxels touch. A cell's largest node has the cell's own number, and any others (its pockets)
// are numbered after the last cell, so that a wall inside a cell holds vapour back. Cells are
// stored column by column, each padded to whole vectors with cells of solid.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/hash.hpp"
#include "corrie/geometry.hpp"
#include "water/heat.hpp"
#include "water/lanes.hpp"

namespace corrie {

inline constexpr int cell_side = 4;
inline constexpr int cell_voxels = 64;
inline constexpr int air_lanes = 8;

// The air takes one step in this many ticks, a stage a tick. The tiles that take part are chosen
// once a round, in which each also has its surface seen to.
inline constexpr int air_ticks = 8;
inline constexpr int round_ticks = 16;

// Nothing adds to a node that holds this much vapour, or this much cloud.
inline constexpr Units most_airborne = 1 << 28;

// The voxels of a cell. Voxel (x, y, z) is bit 16 y + 4 z + x.
using CellMask = std::uint64_t;

constexpr int bit_of(Int3 voxel) {
  return voxel.y % cell_side * 16 + voxel.z % cell_side * 4 + voxel.x % cell_side;
}
constexpr Int3 voxel_of(int bit) {
  return {bit % 4, bit / 16, bit / 4 % 4};
}

enum Axis : std::uint8_t { x_axis, y_axis, z_axis };

struct AirLayout {
  int width = 0, height = 0, depth = 0;  // in cells

  [[nodiscard]] int stride() const { return (height + air_lanes - 1) / air_lanes * air_lanes; }
  [[nodiscard]] int columns() const { return width * depth; }
  [[nodiscard]] int first_pocket() const { return columns() * stride() + air_lanes; }
  [[nodiscard]] int column(int x, int z) const { return (z * width + x) * stride(); }
  // Along x or z, the columns stand in lines.
  [[nodiscard]] int lines(Axis axis) const { return axis == x_axis ? depth : width; }
  [[nodiscard]] int length(Axis axis) const { return axis == x_axis ? width : depth; }
  [[nodiscard]] int column_on(Axis axis, int line, int place) const {
    return axis == x_axis ? column(place, line) : column(line, place);
  }
  // Voxels count from the tile's corner.
  [[nodiscard]] int cell_at(Int3 voxel) const {
    return column(voxel.x / cell_side, voxel.z / cell_side) + voxel.y / cell_side;
  }
  [[nodiscard]] Int3 corner(int cell) const {
    const int column = cell / stride();
    return {column % width * cell_side, cell % stride() * cell_side, column / width * cell_side};
  }
};

// All that follows from the terrain alone: a cache.
struct AirShape : AirLayout {
  enum Exposure : std::uint8_t {
    in_wind = 1,    // its largest node is open to the sky
    in_sun = 2,     // it holds ground that is
    on_surface = 4  // it holds solid, or lies under a roof
  };

  // An opening that has a pocket at either end.
  struct Vent {
    std::int32_t node;
    std::int32_t far;  // a node of this tile, or of the next along `axis` if the vent crosses
    std::uint8_t opening;
    Axis axis;
  };

  std::vector<CellMask> open;                  // of each node
  std::vector<std::int32_t> pocket_cells;      // ascending
  Lanes<std::uint8_t> voxels;                  // of each node
  Lanes<std::uint8_t> solid;                   // voxels of each cell
  Lanes<std::uint8_t> exposure;                // of each cell
  std::array<Lanes<std::uint8_t>, 3> opening;  // voxel faces, toward the next cell on each axis
  std::vector<Vent> inner_vents, crossing_vents;

  [[nodiscard]] int nodes() const { return static_cast<int>(open.size()); }
  [[nodiscard]] int cell_of(int node) const {
    return node < first_pocket() ? node : pocket_cells[node - first_pocket()];
  }
  [[nodiscard]] std::int32_t dry_capacity(int cell) const {
    return cell_voxels * air_capacity + solid[cell] * (solid_capacity - air_capacity);
  }

  template <class Visit>
  void for_each_node(int cell, Visit visit) const {
    if (open[cell] == 0) return;
    visit(cell);
    if (voxels[cell] + solid[cell] == cell_voxels) return;
    for (auto at = std::ranges::lower_bound(pocket_cells, cell);
         at != pocket_cells.end() && *at == cell; ++at) {
      visit(first_pocket() + static_cast<int>(at - pocket_cells.begin()));
    }
  }
  // For an open voxel.
  [[nodiscard]] int node_at(Int3 voxel) const {
    int found = cell_at(voxel);
    const CellMask bit = CellMask{1} << bit_of(voxel);
    if ((open[found] & bit) != 0) return found;
    for_each_node(found, [&](int node) { found = (open[node] & bit) != 0 ? node : found; });
    return found;
  }
};

struct Air {
  Lanes<Units> vapour;       // of each node
  Lanes<Units> cloud;        // of each node: droplets too small to fall
  Lanes<std::uint8_t> room;  // of each node: its voxels above water, when last counted
  Lanes<Energy> heat;        // of each cell

  [[nodiscard]] double capacity(const AirShape& shape, int cell) const {
    return static_cast<double>(shape.dry_capacity(cell)) + vapour[cell] + cloud[cell];
  }
  [[nodiscard]] double warmth(const AirShape& shape, int cell) const {
    return static_cast<double>(heat[cell]) / capacity(shape, cell);
  }
  // Water that is about to leave a cell, with its share of the heat.
  Parcel take_heat(const AirShape& shape, int cell, Units amount) {
    const Parcel parcel{amount, round_energy(amount * warmth(shape, cell))};
    heat[cell] -= parcel.heat;
    return parcel;
  }

  void hash_into(Hasher& hasher) const {
    hasher.add_all(vapour).add_all(cloud).add_all(room).add_all(heat);
  }
};

struct Drop {
  // The speed of water that a command left in mid-air. It waits there until the tick begins, so
  // that the commands of one tick see each other's water where it was put.
  static constexpr std::int32_t hanging = -1;

  Energy heat;
  Units amount;
  Units height;
  std::int32_t speed;  // millimetres a second
  std::int32_t column;
};

struct Drops {
  std::vector<Drop> falling;

  void hash_into(Hasher& hasher) const { hasher.add_all(falling); }
};

}  // namespace corrie
