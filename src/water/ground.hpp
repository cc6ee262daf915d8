// Where a span meets the solid under it: the cell that it trades heat with, and its ice.
#pragma once

#include "water/sky.hpp"
#include "water/tile.hpp"

namespace corrie {

inline int ground_cell(const Tile& tile, int span) {
  return tile.shape->cell_at(
      tile.voxel(tile.column_of(span), (tile.ground(span) - 1) / full_voxel));
}

// How far the ground is above freezing. A cell has one temperature, so it is corrected for the
// height within the cell: otherwise the snow line would be a staircase.
inline double above_freezing(const Tile& tile, const Sky& sky, int span, int cell) {
  const double middle = (cell % tile.shape->stride() + 0.5) * cell_side;
  const double higher = tile.ground(span) * (1. / full_voxel) - middle;
  return tile.air->warmth(*tile.shape, cell) - sky.lapse * higher - warmth_of(freezing_point);
}

// Lays some water down as ice, under the span's liquid. Returns the heat that it gives up.
inline Energy lay_ice(Tile& tile, int span, Parcel parcel) {
  const auto amount = static_cast<Units>(parcel.amount);
  Liquid& liquid = tile.liquid.write();
  tile.write_stores().ice[span] += amount;
  liquid.floor[span] += amount;
  liquid.level[span] += amount;
  return parcel.heat - amount * (heat_in_ice - heat_of_fusion);
}

}  // namespace corrie
