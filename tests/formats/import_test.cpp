#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/files.hpp"
#include "formats/plane.hpp"
#include "formats/terrain_import.hpp"

namespace corrie {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

double slope(double x, double z) {
  return 100 + 2 * x - 0.5 * z;
}

double height_at(const Heightfield& field, int x, int z) {
  return field.heights[z * field.columns + x];
}

TEST(Holes, AHarmonicSurfaceIsRestoredFromItsRim) {
  const auto saddle = [](int x, int z) { return ((x - 20) * (x - 20) - z * z + x * z) / 10.0; };
  Plane<double> heights(60, 50);
  for (int z = 0; z < 50; ++z) {
    for (int x = 0; x < 60; ++x)
      heights(x, z) = std::hypot(x - 30, z - 25) < 20 ? NAN : saddle(x, z);
  }
  EXPECT_GT(fill_holes(heights).filled, 1200);
  for (int z = 0; z < 50; ++z) {
    for (int x = 0; x < 60; ++x) ASSERT_NEAR(heights(x, z), saddle(x, z), 1e-3);
  }
}

TEST(Resampling, LargerCellsKeepTheVolumeAndSmallerOnesDigNoPits) {
  Plane<double> heights(12, 12);
  for (std::size_t i = 0; i < heights.values.size(); ++i)
    heights.values[i] = i * i % 7 < 2 ? 50 : 0;
  const auto sum = [](const Plane<double>& plane) {
    return std::accumulate(plane.values.begin(), plane.values.end(), 0.0);
  };
  EXPECT_NEAR(sum(resample(heights, {5, 2.4}, {8, 1.5})) * 2.4 * 1.5, sum(heights), 1e-9);
  const auto [low, high] = std::ranges::minmax(resample(heights, {48, 0.25}, {30, 0.4}).values);
  EXPECT_EQ(low, 0);
  EXPECT_EQ(high, 50);
}

using Import = InScratchFolder;

TEST_F(Import, CellsThatAreSquareToWithinRoundingBecomeOneColumnEach) {
  put("a.asc", "ncols 3\nnrows 2\ndx 30.85\ndy 30.84999999\n1 2 3\n4 5 6.123456789\n");
  const ImportedTerrain terrain = import_terrain("a.asc");
  EXPECT_THAT(terrain.heightfield.heights, ElementsAre(1, 2, 3, 4, 5, 6.123456789));
  EXPECT_EQ(terrain.heightfield.cell_size, 30.85);
  EXPECT_THAT(terrain.heightfield.outside, testing::IsEmpty());
  EXPECT_THAT(terrain.warnings, testing::IsEmpty());
}

TEST_F(Import, ASlopeStaysWhereItWasThroughCropScaleAndResampling) {
  put_grid("a.asc", 40, 30, 10, slope);
  for (const double voxel : {4.0, 10.0, 20.0}) {
    const ImportedTerrain terrain = import_terrain(
        "a.asc", {.voxel_size = voxel, .vertical_scale = 3, .crop = Crop{{6, 4}, {26, 20}}});
    const Heightfield& field = terrain.heightfield;
    const Georeference& place = terrain.georeference;
    ASSERT_EQ(field.columns, 200 / voxel);
    ASSERT_EQ(field.rows, 160 / voxel);
    EXPECT_THAT((std::array{place.west, place.north, place.step_x, place.step_y}),
                ElementsAre(1060, 2260, voxel, voxel));
    for (int z = 1; z < field.rows - 1; ++z) {
      for (int x = 1; x < field.columns - 1; ++x) {
        ASSERT_NEAR(height_at(field, x, z),
                    3 * slope(5.5 + (x + 0.5) * voxel / 10, 3.5 + (z + 0.5) * voxel / 10), 1e-9);
      }
    }
  }
}

TEST_F(Import, HolesAreFilledAndTheBordersNoDataIsOutsideEachWithAWarning) {
  put_grid("a.asc", 6, 5, 1, [](int x, int z) {
    return (x < 2 && z == 1) || (x == 2 && z == 2) || (x == 3 && z == 2) ? -9999 : slope(x, z);
  });
  const ImportedTerrain terrain = import_terrain("a.asc");
  EXPECT_NEAR(height_at(terrain.heightfield, 2, 2), slope(2, 2), 1e-4);
  EXPECT_EQ(std::ranges::count(terrain.heightfield.outside, 1), 2);
  EXPECT_EQ(terrain.heightfield.outside[7], 1);
  EXPECT_THAT(terrain.warnings, ElementsAre(HasSubstr("filled"), HasSubstr("outside")));
  EXPECT_EQ(std::ranges::count(import_terrain("a.asc", {.voxel_size = 0.5}).heightfield.outside, 1),
            8);
  EXPECT_THAT(refusal([] {
                import_terrain("a.asc", {.crop = Crop{{0, 1}, {2, 2}}});
              }),
              HasSubstr("every cell of the crop is no-data"));
}

TEST_F(Import, AnImageTakesItsScaleFromTheUserOrAPrintedGuess) {
  put_raw("in", 128, 128,
          [](int x, int z) { return 127.5 + 127 * std::sin(x / 9.0) * std::cos(z / 7.0); });
  translate("-ot Byte in.raw a.png");
  const ImportedTerrain given =
      import_terrain("a.png", {.cell_size = {{5, 5}}, .height_range = {{1000, 1510}}});
  EXPECT_EQ(height_at(given.heightfield, 0, 0), 1000 + 2 * 128);
  EXPECT_THAT(given.warnings, testing::IsEmpty());

  const ImportedTerrain bare = import_terrain("a.png");
  EXPECT_THAT(bare.warnings,
              ElementsAre(HasSubstr("terrain.height_range"), HasSubstr("terrain.cell_size")));
  for (const TerrainOptions& options :
       {TerrainOptions{}, {.voxel_size = 0.5}, {.height_range = {{0, 9000}}}}) {
    const Heightfield field = import_terrain("a.png", options).heightfield;
    const auto [low, high] = std::ranges::minmax(field.heights);
    EXPECT_EQ(field.columns, 128);
    EXPECT_THAT((high - low) / field.cell_size, AllOf(testing::Gt(5), testing::Lt(30)));
  }
}

TEST_F(Import, LandCoverIsMatchedByPositionAndNamedByALegend) {
  put_grid("a.asc", 4, 2, 10, slope);
  put("cover.asc", "ncols 3\nnrows 1\nxllcorner 980\nyllcorner 2000\ncellsize 20\n99 60 10\n");
  TerrainOptions options{.materials = "cover.asc", .legend = {{60, "rock"}, {10, "sand"}}};
  const ImportedTerrain terrain = import_terrain("a.asc", options);
  using namespace material;
  EXPECT_THAT(terrain.heightfield.cover,
              ElementsAre(rock, rock, sand, sand, rock, rock, sand, sand));
  EXPECT_THAT(terrain.warnings, Contains(HasSubstr("left as soil: 99")));

  options.legend.clear();
  EXPECT_THAT(refusal([&] { import_terrain("a.asc", options); }), HasSubstr("terrain.legend"));
  put("cover.asc", "ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 20\n2\n");
  EXPECT_THAT(refusal([&] { import_terrain("a.asc", options); }), HasSubstr("covers none"));

  put_raw("in", 2, 1, [](int x, int) { return x == 0 ? wood : ice; });
  translate("-ot Byte in.raw cover.png");
  EXPECT_THAT(import_terrain("a.asc", {.crop = Crop{{1, 0}, {3, 1}}, .materials = "cover.png"})
                  .heightfield.cover,
              ElementsAre(wood, ice));
}

TEST_F(Import, BadOptionsAreRefusedByTheirKey) {
  put_grid("a.asc", 40, 30, 10, slope);
  const auto refusal_with = [](const TerrainOptions& options) {
    return refusal([&] { import_terrain("a.asc", options); });
  };
  EXPECT_THAT(refusal_with({.voxel_size = 0.001}), HasSubstr("world.voxel_size = 0.044"));
  EXPECT_THAT(refusal_with({.voxel_size = 1e-300}), HasSubstr("the limit is 67,108,864"));
  EXPECT_THAT(refusal_with({.voxel_size = NAN}), HasSubstr("world.voxel_size"));
  EXPECT_THAT(refusal_with({.vertical_scale = 0}), HasSubstr("terrain.vertical_scale"));
  EXPECT_THAT(refusal_with({.crop = Crop{{0, 0}, {41, 5}}}), HasSubstr("[[0, 0], [40, 30]]"));
  EXPECT_THAT(refusal_with({.height_range = {{0, 1}}}), HasSubstr("is for images"));
  EXPECT_EQ(import_terrain("a.asc", {.voxel_size = 1e300}).heightfield.heights.size(), 1);
}

}  // namespace
}  // namespace corrie
