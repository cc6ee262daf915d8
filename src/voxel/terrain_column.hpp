// All that a terrain holds in one 32x32 column of chunks, while that column is out of it.
#pragma once

#include <array>

#include "voxel/grid.hpp"

namespace corrie {

struct TerrainColumn {
  Page<Stack> matter;                     // empty where it is blank
  std::array<Page<Stack>, 6> properties;  // likewise
};

}  // namespace corrie
