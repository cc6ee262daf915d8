#include "corrie/save.hpp"
#include "corrie/scene.hpp"
#include "formats/files.hpp"

namespace corrie {
namespace {

using OwnTerrain = InScratchFolder;

TEST_F(OwnTerrain, HeightsAreReadReshapedAndGivenToAScene) {
  put("a.asc",
      "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -1\n"
      "5 5 8\n5 -1 5\n5 5 5\n");
  auto [land, warnings] = load_terrain("a.asc");
  EXPECT_EQ(land.cell_size, 10);
  EXPECT_THAT(land.heights,
              testing::ElementsAre(5, 5, 8, 5, testing::DoubleNear(5, 1), 5, 5, 5, 5));
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("holes are filled")));

  land.heights[2] = 30;
  put("a.toml", "[terrain]\ngenerate = 'valley'\n[constants]\ngravity = 3\n");
  const World world = load_scene("a.toml", land, {}).world;
  EXPECT_EQ(world.size().x, 3);
  EXPECT_NEAR(world.map(MapLayer::ground).at(2, 0), 30, 1e-3);
  EXPECT_EQ(world.constants().gravity, 3);
}

TEST_F(OwnTerrain, IsRefusedWhereItMakesNoSense) {
  put("notes.txt", "no heights");
  EXPECT_THAT(refusal([] { load_terrain("notes.txt"); }), testing::StartsWith("notes.txt: "));
  save_world(World(), "a.corrie");
  EXPECT_THAT(refusal([] { load_scene("a.corrie", generate_meadow(4, 4), {}); }),
              testing::StartsWith("a.corrie: is a saved world"));
}

}  // namespace
}  // namespace corrie
