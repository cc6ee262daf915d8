// Maps of small made-up surveys, read back from their pixels.
#include <cmath>

#include "formats/files.hpp"
#include "formats/filters.hpp"
#include "formats/map_sheet.hpp"

namespace corrie {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A round hill on a plain, in cells of 10 m.
Survey hill(int columns = 120, int rows = 60) {
  const FloatPlane zero(columns, rows);
  const auto height = [](int x, int z) {
    return 500 +
           100 * std::exp(static_cast<float>(-(x - 30) * (x - 30) - (z - 30) * (z - 30)) / 200);
  };
  return {.cell_size = 10,
          .voxel_size = 10,
          .ground = field_like(zero, [&](int x, int z) { return height(x, z) + 0.01F * x; }),
          .depth = zero,
          .flow = zero,
          .ice = zero,
          .cloud = zero,
          .material = {columns, rows, material::soil}};
}

void set(FloatPlane& field, int left, int top, int columns, int rows, float value) {
  for (int z = top; z < top + rows; ++z) std::fill_n(&field(left, z), columns, value);
}

Colour at_cell(const PaintedMap& map, int x, int z) {
  const double pixels = 10 / map.pixel_size;
  return map.image.at(static_cast<int>((x + 0.5) * pixels), static_cast<int>((z + 0.5) * pixels));
}

float brightness(Colour colour) {
  return (colour.red + colour.green + colour.blue) / 3;
}

bool is_blue(Colour colour) {
  return colour.blue > colour.red + 60 && colour.blue > colour.green;
}

std::vector<std::string> names_in_legend(const PaintedMap& map) {
  std::vector<std::string> names(map.keys.size());
  std::ranges::transform(map.keys, names.begin(), &MapKey::name);
  return names;
}

TEST(Picture, DryLandIsLitFromTheNorthWestAndItsLegendClaimsNothingMore) {
  const PaintedMap map = paint_map(hill());
  EXPECT_GT(brightness(at_cell(map, 23, 23)), brightness(at_cell(map, 37, 37)) + 50);
  ASSERT_THAT(names_in_legend(map), ElementsAre("Ground"));
  EXPECT_EQ(map.keys[0].low, "500 m");
  EXPECT_EQ(map.keys[0].high, "600 m");
}

TEST(Picture, LakesRiversSnowAndCloudShowWhereTheyAreAndNowhereElse) {
  Survey survey = hill();
  set(survey.depth, 0, 0, 120, 60, 0.001F);  // the film that rain leaves
  set(survey.depth, 60, 5, 10, 10, 1);
  set(survey.depth, 70, 5, 10, 10, 8);
  for (int x = 0; x < 120; ++x) survey.ground(x, 55) -= 3;
  set(survey.flow, 0, 55, 120, 1, 400);
  set(survey.ice, 27, 27, 7, 7, 0.5F);
  set(survey.cloud, 95, 20, 20, 20, 0.05F);
  set(survey.ground, 0, 0, 8, 8, NAN);
  const PaintedMap map = paint_map(survey);

  EXPECT_TRUE(is_blue(at_cell(map, 64, 10)));
  EXPECT_LT(brightness(at_cell(map, 75, 10)), brightness(at_cell(map, 64, 10)) - 30);
  EXPECT_TRUE(is_blue(at_cell(map, 60, 55)));
  EXPECT_GT(brightness(at_cell(map, 30, 30)), 225);
  EXPECT_GT(brightness(at_cell(map, 105, 30)), brightness(at_cell(map, 70, 30)) + 50);
  EXPECT_EQ(brightness(at_cell(map, 3, 3)), brightness(map.keys.back().colours[0]));
  EXPECT_NEAR(at_cell(map, 65, 30).blue, at_cell(paint_map(hill()), 65, 30).blue, 2);
  ASSERT_THAT(names_in_legend(map),
              ElementsAre("Ground", "Snow and ice", "Rivers", "Water depth", "Cloud", "No data"));
  EXPECT_EQ(map.keys[3].high, "8 m");
}

TEST(Picture, NoRiverIsDrawnInADryGullyOrWhereWaterRunsInASheet) {
  Survey survey = hill();
  for (int x = 0; x < 120; ++x) survey.ground(x, 55) -= 3;
  set(survey.flow, 0, 0, 120, 20, 400);
  const PaintedMap map = paint_map(survey);
  EXPECT_FALSE(is_blue(at_cell(map, 60, 55)));
  for (int x = 0; x < 120; ++x) {
    for (int z = 0; z < 10; ++z) ASSERT_FALSE(is_blue(at_cell(map, x, z))) << x << ' ' << z;
  }
}

TEST(Picture, OtherMaterialsHaveTheirOwnColourAndName) {
  Survey survey = hill();
  survey.material(100, 30) = survey.materials.define({.name = "brick", .colour = {200, 40, 30}});
  const PaintedMap map = paint_map(survey);
  EXPECT_GT(at_cell(map, 100, 30).red, at_cell(map, 100, 30).green + 100);
  EXPECT_THAT(names_in_legend(map), ElementsAre("Ground", "Brick"));
}

TEST(Picture, TheScaleBarIsARoundLengthOnTheGround) {
  const PaintedMap map = {Canvas(1500, 10, paper), 7};
  const Canvas page = draw_sheet(map, {});
  int longest = 0;
  for (int y = 0; y < page.height(); ++y) {
    for (int x = 0, run = 0; x < page.width(); ++x) {
      run = brightness(page.at(x, y)) < 60 ? run + 1 : 0;
      longest = std::max(longest, run);
    }
  }
  EXPECT_NEAR((longest - 2) * map.pixel_size, 1000, 7);  // less its frame
}

using PictureFile = InScratchFolder;

TEST_F(PictureFile, AWorldOfAnyShapeGivesAPngThatHoldsEveryPixel) {
  for (const auto& [columns, rows] : {std::pair{1, 1}, {2400, 1}, {3, 700}}) {
    const PaintedMap map = paint_map(hill(columns, rows));
    const int side = std::max(map.image.width(), map.image.height());
    EXPECT_TRUE(side >= 1200 && side <= 2400) << side;

    const Canvas page = draw_sheet(map, {std::string(500, 'W'), "Mongón \xff 富士", "credit"});
    page.save_png("map.png");
    translate("-of ENVI -b 3 map.png blue.raw");
    std::string blue;
    for (int i = 0; i < page.width() * page.height(); ++i) {
      blue += static_cast<char>(static_cast<int>(page.at(i % page.width(), i / page.width()).blue));
    }
    EXPECT_TRUE(contents("blue.raw") == blue);
    EXPECT_THAT(contents("blue.hdr"), HasSubstr(fmt::format("samples = {}\n", page.width())));
  }
}

}  // namespace
}  // namespace corrie
