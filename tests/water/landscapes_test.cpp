#include <gtest/gtest.h>

#include <filesystem>
#include <queue>

#include "formats/terrain_import.hpp"
#include "water/pond.hpp"

namespace corrie {
namespace {

const std::filesystem::path landscapes = CORRIE_SHARED_DATA "/terrain";

class Landscapes : public testing::Test {
  void SetUp() override {
    if (!exists(landscapes)) GTEST_SKIP() << "this clone has no " << landscapes;
  }
};

// The level to which each cell fills before it spills to the border or out of the world.
std::vector<double> priority_flood(const Heightfield& field) {
  std::vector<double> level(field.heights.size(), std::nan(""));
  std::priority_queue<std::pair<double, int>> front;
  const auto reach = [&](int x, int z, double from) {
    const int cell = z * field.columns + x;
    if (x < 0 || z < 0 || x >= field.columns || z >= field.rows || !std::isnan(level[cell])) return;
    const bool outside = !field.outside.empty() && field.outside[cell] != 0;
    level[cell] = outside ? -HUGE_VAL : std::max(field.heights[cell], from);
    front.emplace(-level[cell], cell);
  };
  for (int x = 0; x < field.columns; ++x) {
    for (const int z : {0, field.rows - 1}) reach(x, z, -HUGE_VAL);
  }
  for (int z = 0; z < field.rows; ++z) {
    for (const int x : {0, field.columns - 1}) reach(x, z, -HUGE_VAL);
  }
  while (!front.empty()) {
    const int cell = front.top().second;
    front.pop();
    for (const Side side : sides) {
      reach(cell % field.columns + side_dx[side], cell / field.columns + side_dz[side],
            level[cell]);
    }
  }
  return level;
}

TEST_F(Landscapes, AFloodDrainsToTheLakesOfAPriorityFlood) {
  for (const char* name :
       {"potholes_predictor3.tif", "mongon.tif", "hugo_site.asc", "front_range.asc"}) {
    const Heightfield field = import_terrain(landscapes / name).heightfield;
    Pond pond(Terrain::from(field), Edges::open);
    pond.pour(pond.terrain.bounds());
    ASSERT_TRUE(pond.settle(300'000)) << name;
    EXPECT_TRUE(pond.balances());

    const std::vector<double> level = priority_flood(field);
    const std::vector<float> depth = pond.map(WaterMap::depth);
    double worst = 0;
    for (std::size_t cell = 0; cell < depth.size(); ++cell) {
      if (std::isinf(level[cell])) continue;
      worst = std::max(worst, std::abs(level[cell] - field.heights[cell] - depth[cell]));
    }
    EXPECT_LT(worst, field.cell_size / 1000) << name;
  }
}

TEST_F(Landscapes, TemperateRainGathersIntoRiversWithinTheDefaultRun) {
  const Heightfield field =
      import_terrain(landscapes / "big_tujunga.tif", {.crop = Crop{{0, 0}, {256, 256}}})
          .heightfield;
  Pond pond = Pond::temperate(field);
  pond.step(1000);
  std::vector<float> flow = pond.map(WaterMap::flow);
  std::ranges::sort(flow);
  EXPECT_GT(flow[flow.size() * 995 / 1000], 50 * flow[flow.size() / 2]);
  EXPECT_GT(pond.sum(WaterLayer::cloud), 0);
}

}  // namespace
}  // namespace corrie
