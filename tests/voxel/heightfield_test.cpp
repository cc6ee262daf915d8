#include <gmock/gmock.h>

#include <cmath>
#include <string>

#include "core/maths.hpp"
#include "corrie/error.hpp"
#include "voxel/terrain.hpp"

namespace corrie {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Heightfield hills(int columns, int rows, double cell_size, double relief) {
  Heightfield field = {columns, rows, cell_size};
  for (int z = 0; z < rows; ++z) {
    for (int x = 0; x < columns; ++x) {
      field.heights.push_back(relief * (noise(1, x / 60.0, z / 60.0) - 0.3));
    }
  }
  return field;
}

std::vector<float> map_of(const Terrain& terrain, MapLayer layer) {
  std::vector<float> map(static_cast<std::size_t>(terrain.size().x) * terrain.size().z);
  terrain.read(layer, terrain.bounds(), map);
  terrain.blank_outside(terrain.bounds(), map);
  return map;
}

TEST(Heightfield, TheGroundComesBackInItsOwnDatumToAUnit) {
  const Heightfield field = hills(75, 43, 30, 300);
  const Terrain terrain = Terrain::from(field);
  const std::vector<float> ground = map_of(terrain, MapLayer::ground);
  for (std::size_t n = 0; n < ground.size(); ++n) {
    ASSERT_NEAR(ground[n], field.heights[n], 30.0 / full_voxel);
  }
  EXPECT_GE(terrain.datum() + (terrain.size().y - 32) * 30, std::ranges::max(field.heights));
}

TEST(Heightfield, BuildsWhatFillingEachColumnWould) {
  Heightfield field = hills(45, 37, 1, 150);
  field.datum = 0;
  for (double& height : field.heights) height += 50;
  field.outside.resize(field.heights.size());
  field.cover.resize(field.heights.size());
  field.outside[100] = 1;
  field.cover[200] = material::sand;
  const Terrain laid = Terrain::from(field, {}, {}, Jobs(3));

  Terrain filled(laid.size());
  for (int cell = 0; cell < 45 * 37; ++cell) {
    const auto run = [&](int low, int high) {
      return Box{{cell % 45, low, cell / 45}, {cell % 45 + 1, high, cell / 45 + 1}};
    };
    const auto units = static_cast<Units>(std::lround(field.heights[cell] * full_voxel));
    const int top = divide_up(units, full_voxel);
    const MaterialId cover = cell == 200 ? material::sand : material::soil;
    filled.fill(run(0, top), material::rock);
    filled.fill(run(0, std::min(8, top - 3)), material::bedrock);
    filled.fill(run(top - 2, top), cover);
    filled.fill(run(top - 1, top), cover, units - (top - 1) * full_voxel);
    if (cell == 100) filled.mark_outside(run(0, 1));
  }
  EXPECT_EQ(laid.hash(), filled.hash());
  EXPECT_EQ(laid.solid_voxels(), filled.solid_voxels());
  EXPECT_TRUE(std::isnan(map_of(laid, MapLayer::ground)[100]));
  EXPECT_EQ(map_of(laid, MapLayer::material)[200], material::sand);
}

TEST(Heightfield, AGivenSizeCropsItOrLeavesRoom) {
  const Heightfield field = {.columns = 2, .rows = 2, .heights = {10, 11.5, 12, 13}};
  const Terrain terrain = Terrain::from(field, Int3{3, 9, 1});
  EXPECT_THAT(map_of(terrain, MapLayer::ground), ElementsAre(10, 11.5, terrain.datum()));
  EXPECT_THAT(
      [&] {
        Terrain::from(field, Int3{2, 6, 2});
      },
      ThrowsMessage<Error>(HasSubstr("7 voxels tall")));
}

TEST(Heightfield, TooTallATerrainIsToldAVoxelSizeThatFits) {
  Heightfield field = {.columns = 2, .rows = 1, .cell_size = 0.5, .heights = {-40, 8848}};
  try {
    Terrain::from(field);
    FAIL() << "it was not refused";
  } catch (const Error& error) {
    const std::string message = error.what();
    field.cell_size = std::stod(message.substr(message.find("voxel_size = ") + 13));
  }
  EXPECT_GT(Terrain::from(field).size().y, 1900);
}

TEST(Heightfield, WhatIsMalformedIsRefused) {
  const auto refused = [](const Heightfield& field, const std::string& words) {
    EXPECT_THAT([&] { Terrain::from(field); }, ThrowsMessage<Error>(HasSubstr(words)));
  };
  refused({}, "0 x 0");
  refused({2, 2, 1, {1, 2, 3}}, "3 entries");
  refused({2, 1, 1, {1, std::nan("")}}, "column 1, row 0");
  refused({1, 1, 0, {1}}, "voxel_size");
  refused({1, 1, 1, {1}, {1}}, "every cell");
  refused({1, 1, 1, {1}, {}, {99}}, "material 99");
  refused({1, 1, 1, {1}, {}, {}, 5}, "datum");
}

TEST(Heightfield, MountainsCostUnderEightyBytesAColumn) {
  const Terrain terrain = Terrain::from(hills(600, 600, 30, 1350));
  EXPECT_LT(terrain.memory(Layer::material) + terrain.memory(Layer::solid), 80 * 600 * 600);
}

}  // namespace
}  // namespace corrie
