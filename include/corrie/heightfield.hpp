// A landscape as a grid of heights, from which a world is built.
//
// It takes eight bytes a cell. A world reads it once, and is not touched by any later change to it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "corrie/materials.hpp"

namespace corrie {

// Cell (column, row) is entry row * columns + column, and becomes the voxels at
// x = column, z = row.
struct Heightfield {
  std::int32_t columns = 0, rows = 0;
  double cell_size = 1;               // metres; cells are square, and this is the voxel size
  std::vector<double> heights;        // metres
  std::vector<std::uint8_t> outside;  // optional: not zero where a cell is no part of the world
  std::vector<MaterialId> cover;      // optional: what lies on top; air stands for the usual soil
  std::optional<double> datum;        // the height of y = 0; by default a little under the lowest
};

struct ValleyOptions {
  std::int32_t columns = 384, rows = 256;
  double cell_size = 40;  // metres; the relief keeps in proportion to the shorter side
  std::uint64_t seed = 0;
  std::optional<std::int32_t> height;  // voxels: lowers the mountains to suit a realm this tall
};

// Mountains, with side valleys that drain through lakes to a river.
Heightfield generate_valley(const ValleyOptions& options = {});
// Low, rolling ground with hollows for ponds. Both sides are at least one cell.
Heightfield generate_meadow(std::int32_t columns, std::int32_t rows, double cell_size = 1,
                            std::uint64_t seed = 0);

}  // namespace corrie
