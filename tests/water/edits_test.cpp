#include <gtest/gtest.h>

#include "corrie/error.hpp"
#include "water/random_world.hpp"

namespace corrie {
namespace {

TEST(Ledgers, BalanceOnEveryTickOfRandomWorlds) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    RandomWorld world(seed);
    const Pond& pond = world.pond;
    for (int tick = 1; tick <= 600; ++tick) {
      world.step();
      ASSERT_TRUE(pond.ledger().balances()) << "seed " << seed << ", tick " << tick;
      ASSERT_TRUE(pond.water.energy_ledger().balances()) << "seed " << seed << ", tick " << tick;
      if (tick % 75 != 0) continue;
      ASSERT_EQ(pond.sum(WaterLayer::water), pond.ledger().liquid);
      ASSERT_EQ(pond.sum(WaterLayer::vapour), pond.ledger().vapour);
      ASSERT_EQ(
          pond.sum(WaterLayer::ice) + pond.sum(WaterLayer::soaked) + pond.water.cycle().buried,
          pond.ledger().bound);
      for (const auto layer : {WaterLayer::water, WaterLayer::vapour, WaterLayer::ice}) {
        ASSERT_EQ(std::ranges::min(pond.layer(layer, pond.terrain.bounds())), 0);
      }
    }
    EXPECT_GT(pond.ledger().vapour, 0);
    EXPECT_GT(pond.ledger().bound, 0);
  }
}

TEST(Ledgers, NoWaterIsEverShownInsideSolid) {
  RandomWorld world(1);
  world.step(300);
  const Box all = world.pond.terrain.bounds();
  const std::vector<Units> water = world.pond.layer(WaterLayer::water, all);
  const std::vector<Units> vapour = world.pond.layer(WaterLayer::vapour, all);
  std::vector<Units> solid(water.size());
  world.pond.terrain.read<Units>(Layer::solid, all, solid);
  for (std::size_t voxel = 0; voxel < solid.size(); ++voxel) {
    if (solid[voxel] == full_voxel) {
      ASSERT_EQ(water[voxel] + vapour[voxel], 0);
    }
  }
}

TEST(Edits, APourFillsOnlyTheRoomThatThereIs) {
  Pond pond({2, 6, 1});
  pond.fill({{0, 0, 0}, {1, 1, 1}}, material::rock, 300'000);
  pond.fill({{1, 1, 0}, {2, 2, 1}});
  pond.pour({{0, 0, 0}, {2, 3, 1}});
  pond.pour({{-5, -5, -5}, {9, 3, 9}});
  EXPECT_EQ(pond.in_column(0, 0), 2'700'000);
  EXPECT_EQ(pond.in_column(1, 0), 2'000'000);
  pond.water.drain(pond.setting(), {{0, 1, 0}, {2, 2, 1}});
  EXPECT_EQ(pond.ledger().removed, full_voxel);
}

TEST(Edits, CommandsOfOneTickSeeWaterWhereItWasPut) {
  Pond pond({4, 16, 4});
  const auto layers = [](int low, int high) { return Box{{0, low, 0}, {4, high, 4}}; };
  pond.pour(layers(4, 8));
  pond.pour(layers(0, 6));
  pond.pour(layers(12, 14), 600'000);
  pond.pour(layers(12, 14), 600'000);
  EXPECT_EQ(pond.sum(WaterLayer::water, layers(12, 14)), 2 * 16 * full_voxel);
  pond.fill(layers(10, 11));
  pond.heat(layers(12, 14), 117);
  EXPECT_EQ(pond.kelvin({1, 13, 1}), 117);
  pond.step();
  EXPECT_EQ(pond.sum(WaterLayer::water, layers(11, 13)), 2 * 16 * full_voxel);
  for (int y = 0; y < 8; ++y) pond.water.drain(pond.setting(), layers(y, y + 1));
  EXPECT_EQ(pond.ledger().removed, 8 * 16 * full_voxel);
  EXPECT_EQ(pond.ledger().liquid, 2 * 16 * full_voxel);
}

TEST(Edits, ABlockInAFullSealedCaveSendsItsVolumeToTheSurface) {
  for (const int height : {8, 12}) {
    Pond pond({8, 12, 8});
    pond.fill({{0, 0, 0}, {8, height, 8}});
    pond.dig({{1, 1, 1}, {5, 5, 5}});
    pond.pour({{1, 1, 1}, {5, 5, 5}});
    pond.fill({{2, 2, 2}, {4, 4, 4}});
    ASSERT_TRUE(pond.settle(1000));
    EXPECT_EQ(pond.sum(WaterLayer::water, {{0, 0, 0}, {8, 8, 8}}), 56 * full_voxel);
    EXPECT_EQ(pond.ledger().bound, height == 12 ? 8 * full_voxel : 0);
    EXPECT_TRUE(pond.balances());
  }
}

TEST(Edits, ABlockInALakeRaisesItByItsOwnVolume) {
  for (const int height : {2, 9}) {
    Pond pond({40, 12, 10});
    pond.pour({{0, 0, 0}, {40, 4, 10}});
    pond.fill({{27, 0, 0}, {37, height, 5}});
    EXPECT_EQ(pond.ledger().liquid, 1'600'000'000);
    ASSERT_TRUE(pond.settle(3000));
    EXPECT_NEAR(pond.in_column(0, 0), height == 2 ? 1700e6 / 400 : 1600e6 / 350, 2);
  }
}

TEST(Edits, WaterWithNowhereToGoComesOutOnTopOrIsBuried) {
  for (const int height : {6, 8}) {
    Pond pond({4, 8, 4});
    pond.fill({{0, 0, 0}, {4, height, 4}});
    const Box cave{{1, 1, 1}, {3, 2, 3}};
    pond.dig(cave);
    pond.pour(cave);
    pond.fill(cave);
    EXPECT_EQ(height == 6 ? pond.ledger().liquid : pond.ledger().bound, 4 * full_voxel);
    EXPECT_TRUE(pond.balances());
  }
}

TEST(Edits, DiggingThroughADamWakesTheLake) {
  Pond pond({70, 8, 3});
  pond.fill({{32, 0, 0}, {33, 8, 3}});
  pond.pour({{0, 0, 0}, {32, 5, 3}});
  ASSERT_TRUE(pond.settle(10));
  pond.dig({{32, 0, 1}, {33, 1, 2}});
  ASSERT_TRUE(pond.settle(20'000));
  EXPECT_NEAR(pond.in_column(69, 0), (32. * 15 - 1) / (69 * 3) * full_voxel, 2);
}

TEST(Sources, ASpringRunsAtItsRateUntilItIsRepeated) {
  Pond pond({8, 8, 8});
  pond.water.set_source({.name = "well", .to = Int3{2, 3, 2}, .rate = 700});
  pond.step(10);
  pond.water.set_source({.name = "well", .to = Int3{2, 3, 2}, .rate = 5});
  pond.step(10);
  EXPECT_FALSE(pond.water.at_rest(pond.setting()));
  pond.water.set_source({.name = "well", .to = Int3{2, 3, 2}});
  EXPECT_TRUE(pond.settle(1000));
  EXPECT_EQ(pond.ledger().added, 7050);
}

TEST(Sources, ASpringFillsASealedCaveAndStops) {
  Pond pond({8, 8, 8});
  pond.fill(pond.terrain.bounds());
  pond.dig({{1, 1, 1}, {4, 3, 4}});
  pond.water.set_source({.to = Int3{1, 1, 1}, .rate = 77'777});
  ASSERT_TRUE(pond.settle(5000));
  EXPECT_EQ(pond.ledger().liquid, 18 * full_voxel);
}

TEST(Sources, ASpringInAFloodedPipePushesWaterUpItsFarEnd) {
  Pond pond({12, 12, 3});
  pond.fill(pond.terrain.bounds());
  pond.dig({{0, 1, 1}, {12, 2, 2}});
  pond.dig({{11, 1, 1}, {12, 12, 2}});
  pond.water.set_source({.to = Int3{0, 1, 1}, .rate = 50'000});
  pond.step(400);
  EXPECT_NEAR(pond.in_column(11, 1), 9 * full_voxel, 100'000);
}

TEST(Sources, APumpLiftsWaterDownToItsIntakeAndASinkRemovesIt) {
  Pond pond({9, 12, 1});
  pond.fill({{4, 0, 0}, {5, 12, 1}});
  pond.pour({{0, 0, 0}, {4, 5, 1}});
  pond.water.set_source({"pump", Int3{0, 2, 0}, Int3{8, 11, 0}, 20'000});
  ASSERT_TRUE(pond.settle(5000));
  EXPECT_NEAR(pond.in_column(2, 0), 2 * full_voxel, 20'000);  // one tick's worth
  EXPECT_EQ(pond.ledger().removed, 0);
  pond.water.set_source({.from = Int3{6, 1, 0}, .rate = 20'000});
  ASSERT_TRUE(pond.settle(5000));
  EXPECT_NEAR(pond.in_column(7, 0), full_voxel, 20'000);
  EXPECT_EQ(pond.ledger().removed, 20 * full_voxel - pond.sum(WaterLayer::water));
}

TEST(Sources, RainBringsItsDepthAtAnyVoxelSizeAndStaysOutOfCaves) {
  for (const double voxel_size : {0.25, 1., 30.}) {
    Pond pond(Terrain({6, 8, 6}, voxel_size));
    pond.fill({{0, 3, 0}, {6, 4, 6}});
    pond.water.rain(pond.setting(), pond.terrain.bounds(), 900, 12.1);
    ASSERT_TRUE(pond.settle(1000));
    EXPECT_NEAR(pond.map(WaterMap::depth)[7], 0.9 * 12.1 / 3600, voxel_size / full_voxel);
    EXPECT_EQ(pond.sum(WaterLayer::water, {{0, 0, 0}, {6, 4, 6}}), 0);
  }
}

TEST(Edits, ADryRealmStoresNothingAndAWideOneOnlyWhatIsNearItsWater) {
  Pond pond({1 << 20, 64, 1 << 20});
  pond.step(100);
  EXPECT_EQ(pond.water.memory().water, 0);
  pond.pour({{500'000, 0, 900'000}, {500'001, 1, 900'001}}, 1000);
  ASSERT_TRUE(pond.settle(1000));
  EXPECT_LT(pond.water.memory().water, 1'000'000);
  EXPECT_THROW(pond.water.pour_depth(pond.setting(), 1), Error);
  EXPECT_EQ(pond.ledger().liquid, 1000);
}

}  // namespace
}  // namespace corrie
