// From a world to its exported layers, and to the survey that its picture is painted from.
#include "corrie/world.hpp"
#include "formats/files.hpp"
#include "formats/layer_export.hpp"
#include "formats/survey.hpp"

namespace corrie {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using LayerFile = InScratchFolder;

TEST_F(LayerFile, VoxelsAreIndexedXYZAcrossSlabs) {
  World world({.size = Int3{70, 256, 300}});
  world.apply(Fill{Box{{65, 3, 299}, {66, 4, 300}}, "sand"});
  export_layer(world, parse_layer_export("material=m.npy"), {});

  const std::string bytes = contents("m.npy");
  EXPECT_THAT(bytes.substr(0, 128),
              HasSubstr("{'descr': '<i4', 'fortran_order': False, 'shape': (70, 256, 300), }"));
  std::vector<std::int32_t> expected(70 * 256 * 300);
  expected[(65 * 256 + 3) * 300 + 299] = material::sand;
  EXPECT_TRUE(values_in<std::int32_t>(bytes.substr(128)) == expected);
}

TEST_F(LayerFile, GroundKeepsItsDatumAndLiesAtTheOriginWithoutAGeoreference) {
  const World world({}, {3, 2, 10, {410, 415, 420, 425, 0, 435}, {0, 0, 0, 0, 1, 0}});
  for (const std::string file : {"g.TIFF", "g.asc"}) {
    export_layer(world, parse_layer_export("ground=" + file), {});
    EXPECT_EQ(shell("gdal_translate -q -of XYZ " + file + " /vsistdout/"),
              "5 15 410\n15 15 415\n25 15 420\n5 5 425\n15 5 -9999\n25 5 435\n");
  }
}

TEST(LayerRequest, AMistakeIsNamedBeforeAnyWorldIsBuilt) {
  const auto problem = [](std::string_view request) {
    return refusal([&] { parse_layer_export(request); });
  };
  EXPECT_THAT(problem("depth="), HasSubstr("LAYER=FILE"));
  EXPECT_THAT(problem("vapor=v.npy"), HasSubstr("did you mean \"vapour\"?"));
  EXPECT_THAT(problem("water=w.tif"), HasSubstr("w.tif: water is a 3D layer"));
  EXPECT_EQ(parse_layer_export("flow=a=b.asc").file, "a=b.asc");
}

TEST(Survey, AWideWorldIsAveragedUpToItsLastColumn) {
  World world({.size = Int3{4801, 8, 100}, .voxel_size = 2});
  world.apply(Fill{Box{{0, 0, 99}, {1, 6, 100}}, "rock"});
  world.apply(Fill{Box{{4800, 0, 99}, {4801, 5, 100}}, "sand"});
  const Survey survey = survey_of(world);
  EXPECT_EQ(survey.cell_size, 6);
  ASSERT_THAT((std::array{survey.ground.columns, survey.ground.rows}), ElementsAre(1601, 34));
  EXPECT_EQ(survey.ground(0, 33), 4);
  EXPECT_EQ(survey.ground(1600, 33), 10);
  EXPECT_EQ(survey.material(1600, 33), material::sand);
}

TEST(Survey, AVastWorldIsSampled) {
  World world({.size = Int3{600'000, 8, 6000}});
  world.apply(Fill{Box{{299'990, 0, 1990}, {300'010, 3, 2010}}, "rock"});
  const Survey survey = survey_of(world);
  EXPECT_EQ(survey.cell_size, 1000);
  EXPECT_EQ(survey.ground(300, 2), 3);
  EXPECT_EQ(survey.ground(301, 2), 0);
}

}  // namespace
}  // namespace corrie
