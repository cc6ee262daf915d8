#include <gmock/gmock.h>

#include <cmath>

#include "corrie/error.hpp"
#include "voxel/terrain.hpp"

namespace corrie {
namespace {

// The level at which water would stand in each cell if it could leave only by the east side, found
// by lowering a flood until nothing changes.
std::vector<double> lake_levels(const Heightfield& field) {
  const int columns = field.columns;
  std::vector<double> level(field.heights.size(), 1e9);
  for (bool changed = true; changed;) {
    changed = false;
    for (int cell = static_cast<int>(level.size()) - 1; cell >= 0; --cell) {
      double spill = cell % columns == columns - 1 ? 0 : level[cell + 1];
      if (cell % columns > 0) spill = std::min(spill, level[cell - 1]);
      if (cell >= columns) spill = std::min(spill, level[cell - columns]);
      if (cell / columns + 1 < field.rows) spill = std::min(spill, level[cell + columns]);
      spill = std::max(spill, field.heights[cell]);
      changed |= spill < level[cell];
      level[cell] = std::min(level[cell], spill);
    }
  }
  return level;
}

TEST(Valley, HasSnowyHeightsAndDrainsToLakesOnItsFloor) {
  const Heightfield field = generate_valley();
  const auto [low, high] = std::ranges::minmax(field.heights);
  EXPECT_GT(high - low, 2600);

  const std::vector<double> level = lake_levels(field);
  int flooded = 0;
  for (std::size_t cell = 0; cell < level.size(); ++cell) {
    if (level[cell] == field.heights[cell]) continue;
    ++flooded;
    ASSERT_LT(level[cell], low + (high - low) / 10);
  }
  EXPECT_GT(flooded, 500);
  EXPECT_LT(flooded, 5000);
}

TEST(Valley, DependsOnItsSeedAlone) {
  const auto heights = [](std::uint64_t seed) {
    return generate_valley({60, 50, 1, seed}).heights;
  };
  EXPECT_EQ(heights(0), heights(0));
  EXPECT_NE(heights(0), heights(1));
}

TEST(Valley, ComesInAnySize) {
  for (const Int3 size : {Int3{1, 8, 1}, Int3{2, 8, 300}, Int3{300, 64, 3}, Int3{97, 16, 101}}) {
    const Heightfield field =
        generate_valley({.columns = size.x, .rows = size.z, .height = size.y});
    EXPECT_GE(Terrain::from(field, size).solid_voxels(), 4 * size.x * size.z);
  }
  EXPECT_THROW(generate_valley({5000, 5000}), Error);
  EXPECT_THROW(generate_valley({0, 5}), Error);
}

}  // namespace
}  // namespace corrie
