#include <gtest/gtest.h>

#include "water/random_world.hpp"

namespace corrie {
namespace {

// A pool on rock, under an open sky.
Pond warm_pool(double kelvin, Units depth = full_voxel, double voxel_size = 1) {
  Pond pond(Terrain({16, 32, 16}, voxel_size));
  pond.fill({{0, 0, 0}, {16, 4, 16}});
  pond.pour({{0, 4, 0}, {16, 5, 16}}, depth);
  pond.heat({{0, 0, 0}, {16, 8, 16}}, kelvin);
  return pond;
}

// Cloud that forms under the top of a dry realm.
Pond overcast(Int3 size) {
  Pond pond(size);
  pond.climate.moisture = 400;
  return pond;
}

std::vector<Drop> drops_of(const Pond& pond) {
  const Page<Drops>& drops = pond.water.cycle().tiles[0].drops;
  return drops ? drops->falling : std::vector<Drop>();
}

TEST(Evaporation, TakesItsRateInMicrometresAndCoolsTheWater) {
  for (const double voxel_size : {0.5, 1., 4.}) {
    Pond pond = warm_pool(130, full_voxel, voxel_size);
    pond.step(16);
    const double units = 8 * 16 / voxel_size;
    EXPECT_EQ(pond.ledger().vapour, units * 256);
    EXPECT_EQ(pond.water.energy_ledger().latent, pond.ledger().vapour * heat_of_vaporisation);
    EXPECT_NEAR(pond.kelvin({3, 4, 3}), 130 - units / full_voxel * 585, 0.1);
    EXPECT_LT(pond.kelvin({3, 4, 3}), 130);
  }
}

TEST(Evaporation, NeedsHeatDepthAndAirAbove) {
  Pond cool = warm_pool(119.9);
  Pond shallow = warm_pool(130, 119'999);
  Pond covered = warm_pool(130);
  covered.fill({{0, 5, 0}, {16, 6, 16}});
  Pond just_enough = warm_pool(130, 120'000);
  for (Pond* pond : {&cool, &shallow, &covered, &just_enough}) {
    pond->step(64);
    EXPECT_EQ(pond->ledger().vapour > 0, pond == &just_enough);
  }
}

TEST(Evaporation, StartsWhenItsThresholdIsTunedDown) {
  Pond pond({8, 8, 8});
  pond.pour({{0, 0, 0}, {8, 1, 8}});
  pond.step(100);
  pond.constants.evaporation_heat = 110;
  pond.water.retune();
  EXPECT_FALSE(pond.water.at_rest(pond.setting()));
  pond.step(40);
  EXPECT_GT(pond.ledger().vapour, 0);
}

TEST(Vapour, RisesAsFarAsTheCloudCeiling) {
  Pond pond = warm_pool(140);
  pond.constants.cloud_ceiling = 24;
  pond.constants.saturation = 1e5;
  pond.step(160);
  pond.constants.evaporation_rate = 0;
  pond.heat(pond.terrain.bounds(), initial_temperature);
  pond.step(4000);
  const auto between = [&](int low, int high) {
    return pond.sum(WaterLayer::vapour, {{0, low, 0}, {16, high, 16}});
  };
  EXPECT_EQ(between(24, 32), 0);
  // Rise and diffusion balance where each cell holds (0.125 + 0.04) / 0.125 of the one below.
  EXPECT_NEAR(1. * between(20, 24) / between(16, 20), 1.32, 0.01);
}

TEST(Vapour, FollowsTheWindAtItsSpeed) {
  for (const double wind : {-2., 12.}) {
    Pond pond({512, 8, 4});
    pond.constants.saturation = 1e5;
    pond.constants.evaporation_rate = 10'000;
    pond.constants.conduction = 0;
    pond.fill({{199, 0, 0}, {205, 2, 4}});
    pond.dig({{200, 1, 0}, {204, 2, 4}});
    pond.pour({{200, 1, 0}, {204, 2, 4}});
    pond.heat({{200, 0, 0}, {204, 4, 4}}, 200);
    pond.step(16);
    pond.constants.evaporation_rate = 0;
    pond.climate.wind_x = wind;
    pond.step(400);
    double moment = 0;
    for (int x = 0; x < 512; ++x) {
      moment += (x + 0.5) * pond.sum(WaterLayer::vapour, {{x, 0, 0}, {x + 1, 8, 4}});
    }
    EXPECT_NEAR(moment / pond.sum(WaterLayer::vapour) - 202, wind * 20, std::abs(wind));
  }
}

TEST(Vapour, NeverCrossesAOneVoxelWall) {
  // The box's walls fall at every place in a cell, and on both sides of a tile's border.
  for (int shift = 0; shift < 8; ++shift) {
    const Int3 low{24 + shift, 1 + shift, 29 - shift};
    const Box outer{low, low + Int3{7, 7, 7}};
    const Box inner{low + Int3{1, 1, 1}, low + Int3{6, 6, 6}};
    Pond pond({48, 20, 48});
    pond.climate.wind_x = 3;
    pond.fill(outer);
    pond.dig(inner);
    pond.pour({inner.low, inner.low + Int3{5, 1, 5}});
    pond.heat(outer, 170);
    pond.step(400);
    EXPECT_GT(pond.sum(WaterLayer::vapour, inner), 0);
    EXPECT_EQ(pond.sum(WaterLayer::vapour, inner), pond.ledger().vapour) << shift;
    EXPECT_EQ(pond.sum(WaterLayer::water, inner), pond.ledger().liquid) << shift;

    pond.dig({low + Int3{3, 6, 3}, low + Int3{4, 7, 4}});
    pond.step(200);
    EXPECT_LT(pond.sum(WaterLayer::vapour, outer), pond.ledger().vapour) << shift;
  }
}

TEST(Vapour, NeverCrossesAFloorThinnerThanAVoxel) {
  for (int y = 6; y < 10; ++y) {
    Pond pond = warm_pool(150);
    pond.fill({{0, y, 0}, {16, y + 1, 16}}, material::rock, 1000);
    pond.step(200);
    EXPECT_GT(pond.ledger().vapour, 0);
    EXPECT_EQ(pond.sum(WaterLayer::vapour, {{0, y, 0}, {16, 32, 16}}), 0) << y;
  }
}

TEST(Condensation, ColdAirMakesCloudAndIsWarmedByIt) {
  Pond pond = warm_pool(150);
  pond.constants.conduction = 0;
  pond.constants.rain_height = 1000;
  pond.step(320);
  const Box high{{0, 12, 0}, {16, 16, 16}};
  pond.heat(high, 60);
  const std::int64_t before = pond.sum(WaterLayer::cloud, high);
  pond.constants.vapour_rise = 0;
  pond.step(5);
  const double condensed = static_cast<double>(pond.sum(WaterLayer::cloud, high) - before) / 16;
  EXPECT_GT(condensed, 1000);
  EXPECT_NEAR(pond.kelvin({5, 13, 5}) - 60, condensed * 585 / (64 * air_capacity), 0.2);
}

TEST(Condensation, AColdRoofDripsWhereNoWaterCouldFlow) {
  Pond pond({24, 12, 8});
  pond.fill({{0, 10, 0}, {24, 12, 8}});
  pond.fill({{8, 0, 0}, {9, 4, 8}});
  pond.pour({{0, 0, 0}, {8, 2, 8}});
  pond.heat({{0, 0, 0}, {8, 4, 8}}, 180);
  pond.heat({{12, 8, 0}, {24, 12, 8}}, 102);
  pond.step(2000);
  EXPECT_GT(pond.sum(WaterLayer::water, {{9, 0, 0}, {24, 1, 8}}), 10'000);
  EXPECT_GT(pond.kelvin({20, 11, 4}), 102);
}

TEST(Rain, AcceleratesToItsTerminalSpeed) {
  Pond pond = overcast({4, 200, 4});
  pond.step(7);
  const Drop first = drops_of(pond).at(0);
  EXPECT_EQ(first.speed, 2000);  // 5 m/s^2 for 0.4 s
  pond.step(80);
  const Drop later = drops_of(pond).at(0);
  EXPECT_EQ(later.speed, 9000);
  const auto fallen = [](double t) { return t < 1.8 ? 2.5 * t * t : 8.1 + 9 * (t - 1.8); };
  EXPECT_NEAR(first.height - later.height, (fallen(4.4) - fallen(0.4)) * full_voxel, 100);
}

TEST(Rain, SplashesAndHeatsWhereItLands) {
  Pond pond = overcast({4, 40, 4});
  pond.constants.flow_rate = 0;
  pond.constants.saturation = 0;
  pond.step(7);
  pond.climate.moisture = 0;
  pond.constants.rain_height = 1000;
  const Drop drop = drops_of(pond).at(0);
  pond.step(200);
  EXPECT_GE(std::ranges::count_if(pond.map(WaterMap::depth), [](float depth) { return depth > 0; }),
            3);
  EXPECT_EQ(pond.ledger().liquid, drop.amount);
  EXPECT_NEAR(static_cast<double>(pond.water.energy_ledger().stored),
              drop.amount * 9. * 9 / 2 / 4186 * 100, 1);
}

TEST(Rain, WaitsForItsHeightAndItsDropSize) {
  Pond low = overcast({8, 40, 8});
  low.constants.rain_height = 41;
  Pond fine = overcast({8, 40, 8});
  fine.constants.drop_size = 1e6;
  for (Pond* pond : {&low, &fine}) {
    pond->step(200);
    EXPECT_GT(pond->sum(WaterLayer::cloud), 0);
    EXPECT_EQ(pond->ledger().liquid, 0);
  }
}

TEST(Heat, IsConductedUntilAllIsAtTheMean) {
  Pond pond({16, 4, 4});
  pond.fill(pond.terrain.bounds());
  pond.constants.conduction = 8;
  pond.heat({{0, 0, 0}, {4, 4, 4}}, 195);
  pond.step(100'000);
  for (const int x : {0, 15}) EXPECT_NEAR(pond.kelvin({x, 0, 0}), 135, 0.05);
  EXPECT_TRUE(pond.water.cycle().weathered.empty());
}

TEST(Heat, GoesWithTheFlow) {
  Pond pond({64, 8, 2});
  pond.constants.conduction = 0;
  pond.constants.evaporation_rate = 0;
  pond.pour({{0, 0, 0}, {8, 6, 2}});
  pond.heat({{0, 0, 0}, {8, 8, 2}}, 160);
  pond.step(600);
  EXPECT_NEAR(pond.kelvin({63, 0, 0}), 160, 0.01);
}

TEST(Heat, TheSunWarmsOpenGroundByDayOnly) {
  Pond pond({16, 16, 8});
  pond.climate.sun = 20;
  pond.constants.conduction = 0;
  pond.fill({{0, 0, 0}, {16, 2, 8}});
  pond.fill({{8, 9, 0}, {16, 10, 8}});
  pond.step(800);
  EXPECT_NEAR(pond.kelvin({2, 1, 2}), 132, 1.5);
  EXPECT_EQ(pond.kelvin({12, 1, 2}), 115);
  pond.step(1600);
  EXPECT_NEAR(pond.kelvin({2, 1, 2}), 115, 0.2);
}

TEST(Ice, ColdWaterFreezesByItsLatentHeatAndThawsAgain) {
  Pond pond = warm_pool(80);
  pond.constants.conduction = 0;
  pond.step(16);
  EXPECT_EQ(pond.sum(WaterLayer::ice), 256 * (full_voxel / 4));  // 20 K of the 80 that fusion gives
  EXPECT_NEAR(pond.kelvin({3, 4, 3}), 100, 0.01);
  pond.constants.conduction = 8;
  pond.heat({{0, 0, 0}, {16, 4, 16}}, 119);
  pond.step(8000);
  EXPECT_EQ(pond.ledger().bound, 0);
  EXPECT_TRUE(pond.balances());
}

TEST(Ice, StaysAboveAbsoluteZeroAndAnswersToCommands) {
  Pond pond = warm_pool(0);
  pond.step(32);
  EXPECT_EQ(pond.sum(WaterLayer::ice), 256 * full_voxel);
  EXPECT_GE(pond.kelvin({3, 3, 3}), 0);
  pond.water.drain(pond.setting(), {{0, 0, 0}, {4, 9, 16}});
  pond.heat({{4, 0, 0}, {8, 9, 16}}, 110);
  EXPECT_EQ(pond.ledger().removed, 64 * full_voxel);
  EXPECT_EQ(pond.ledger().liquid, 64 * full_voxel);
  EXPECT_EQ(pond.kelvin({5, 4, 3}), 110);
  EXPECT_TRUE(pond.balances());
}

TEST(Ice, RainOnFrozenGroundIsSnow) {
  Pond pond = overcast({32, 24, 8});
  pond.constants.conduction = 0;
  pond.fill({{0, 0, 0}, {32, 4, 8}});
  pond.fill({{15, 0, 0}, {17, 6, 8}});
  pond.heat({{0, 0, 0}, {16, 8, 8}}, 70);
  pond.step(200);
  EXPECT_GT(pond.sum(WaterLayer::ice, {{0, 0, 0}, {16, 24, 8}}), 0);
  EXPECT_EQ(pond.sum(WaterLayer::ice, {{16, 0, 0}, {32, 24, 8}}), 0);
}

TEST(Soil, SoaksUpWaterByItsPermeabilityUntilItIsFull) {
  for (const auto& [id, soaked] : {std::pair(material::sand, 50'000), {material::bedrock, 0}}) {
    Pond pond({4, 8, 4});
    pond.climate.soaking = 100;
    pond.fill({{0, 0, 0}, {4, 2, 4}}, id);
    pond.pour({{0, 2, 0}, {4, 3, 4}});
    pond.step(160);
    EXPECT_EQ(pond.ledger().bound, soaked > 0 ? 16 * 16'000 : 0);
    ASSERT_TRUE(pond.settle(5000));
    EXPECT_NEAR(pond.sum(WaterLayer::soaked, {{0, 1, 0}, {1, 2, 1}}), soaked, 255);
  }
}

TEST(Cycle, AHeatedPoolInAClosedWorldRainsBackUntilItStopsEvaporating) {
  Pond pond = warm_pool(135);
  const WaterLedger before = pond.ledger();
  const EnergyLedger energy = pond.water.energy_ledger();
  pond.step(2000);
  EXPECT_FALSE(drops_of(pond).empty());
  pond.constants.evaporation_rate = 0;
  EXPECT_TRUE(pond.settle(400'000));
  EXPECT_EQ(pond.ledger().liquid + pond.ledger().vapour, before.liquid);
  EXPECT_EQ(pond.water.energy_ledger().removed, energy.removed);
}

TEST(Cycle, GoesOnForAHundredThousandTicksInATemperateValley) {
  Pond pond = Pond::temperate(generate_valley({.columns = 96, .rows = 64, .cell_size = 160}));
  pond.step(50'000);
  const WaterLedger midway = pond.ledger();
  pond.step(50'000);
  const WaterLedger end = pond.ledger();
  EXPECT_TRUE(pond.balances());
  EXPECT_NEAR(static_cast<double>(end.liquid) / static_cast<double>(midway.liquid), 1, 0.5);
  EXPECT_NEAR(static_cast<double>(end.vapour) / static_cast<double>(midway.vapour), 1, 0.5);
  EXPECT_GT(std::ranges::max(pond.map(WaterMap::flow)), 0);
  EXPECT_NEAR(static_cast<double>(end.bound) / static_cast<double>(midway.bound), 1, 0.2);

  const Int3 size = pond.terrain.size();
  std::vector<float> kelvin(std::size_t{1} * size.x * size.y * size.z);
  pond.water.read_temperature(pond.setting(), pond.terrain.bounds(), kelvin);
  EXPECT_LT(std::ranges::max(kelvin), 135);
}

}  // namespace
}  // namespace corrie
