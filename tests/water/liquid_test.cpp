#include <gtest/gtest.h>

#include <functional>

#include "water/random_world.hpp"

namespace corrie {
namespace {

constexpr Units flat = full_voxel / 1000;

std::int64_t spread_of(const Pond& pond) {
  const std::vector<float> depths = pond.map(WaterMap::depth);
  const auto [least, most] = std::ranges::minmax(depths);
  return std::llround((most - least) * full_voxel);
}

TEST(Liquid, ADamBreakRestsFlatWithinNineTicksAVoxel) {
  for (const int length : {64, 100, 128, 255, 600, 2048}) {
    Pond pond({length, 12, 4});
    pond.pour({{0, 0, 0}, {length / 2, 9, 4}});
    EXPECT_TRUE(pond.settle(9 * length)) << length;
    EXPECT_LE(spread_of(pond), 1) << length;
    EXPECT_EQ(pond.sum(WaterLayer::water), std::int64_t{length / 2} * 9 * 4 * full_voxel);
  }
}

void expect_to_stay_still(Pond& pond) {
  const std::vector<Units> rested = pond.layer(WaterLayer::water, pond.terrain.bounds());
  pond.step(2);
  for (int tick = 0; tick < 1000; ++tick) {
    pond.step();
    ASSERT_TRUE(pond.water.cycle().unsettled.empty());
  }
  EXPECT_EQ(pond.layer(WaterLayer::water, pond.terrain.bounds()), rested);
}

TEST(Liquid, ALakeKeepsItsOddUnitsAndThenCostsNothing) {
  Pond pond({16, 130, 16});
  pond.pour({{0, 0, 0}, {1, 128, 1}});
  pond.pour({{0, 128, 0}, {1, 129, 1}}, 37);
  ASSERT_TRUE(pond.settle(1000));
  EXPECT_LE(spread_of(pond), 1);
  EXPECT_EQ(pond.sum(WaterLayer::water), 256 * (full_voxel / 2) + 37);
  expect_to_stay_still(pond);
}

TEST(Liquid, BothArmsOfAUBendReachTheSameLevel) {
  for (const int length : {3, 8, 40, 256}) {
    Pond pond({length, 320, 3});
    pond.fill(pond.terrain.bounds());
    pond.dig({{0, 1, 1}, {length, 2, 2}});
    for (const int x : {0, length - 1}) pond.dig({{x, 1, 1}, {x + 1, 320, 2}});
    pond.pour({{0, 1, 1}, {1, length + 21, 2}});
    ASSERT_TRUE(pond.settle(20'000)) << length;
    EXPECT_NEAR(pond.in_column(0, 1), 11 * full_voxel, flat) << length;
    EXPECT_NEAR(pond.in_column(length - 1, 1), 11 * full_voxel, flat) << length;
    expect_to_stay_still(pond);
  }
}

TEST(Liquid, PassesUnderAnOverhangButNotThroughAThinFloor) {
  Pond pond({12, 8, 1});
  pond.fill({{0, 0, 0}, {12, 1, 1}}, material::rock, full_voxel / 4);
  pond.fill({{0, 1, 0}, {12, 2, 1}}, material::rock, 1);
  pond.fill({{5, 3, 0}, {7, 8, 1}});
  pond.pour({{0, 2, 0}, {5, 7, 1}});
  ASSERT_TRUE(pond.settle(2000));
  EXPECT_EQ(pond.sum(WaterLayer::water, {{0, 0, 0}, {12, 1, 1}}), 0);
  EXPECT_NEAR(pond.in_column(11, 0), (25. - 2 * 2) * full_voxel / 10, flat);
}

TEST(Liquid, WaterInAShaftEndsAtTheBottomWhereverTheShaftIs) {
  for (const int shift : {0, 1, 7, 8, 31, 32, -33}) {
    const Int3 foot{40 + shift, 40 + shift, 40 + shift};
    Pond pond({80, 180, 80});
    pond.fill(pond.terrain.bounds());
    pond.dig({foot, foot + Int3{1, 100, 1}});
    pond.pour({foot + Int3{0, 99, 0}, foot + Int3{1, 100, 1}}, 10'000);
    for (int tick = 0; tick < 20; ++tick) {
      ASSERT_EQ(pond.ledger().liquid, 10'000);
      pond.step();
    }
    EXPECT_EQ(pond.sum(WaterLayer::water, {foot, foot + Int3{1, 1, 1}}), 10'000);
  }
}

TEST(Liquid, FloodedCavesComeToRestWithNoVoxelOverfull) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Lots lots(seed);
    Pond pond({48, 28, 48}, seed % 2 == 1 ? Edges::open : Edges::closed);
    for (const Fitting& fitting : random_fittings(lots, {48, 24, 48})) {
      pond.fill(fitting.box, fitting.material, fitting.solid);
    }
    pond.water.pour_depth(pond.setting(), 3);
    ASSERT_TRUE(pond.settle(60'000)) << seed;
    EXPECT_TRUE(pond.balances());
    const auto [least, most] =
        std::ranges::minmax(pond.layer(WaterLayer::water, pond.terrain.bounds()));
    EXPECT_EQ(least, 0);
    EXPECT_LE(most, full_voxel) << seed;
  }
}

// Runs one scene of caves, with each box put through `place`, and reads it back the same way.
std::vector<Units> run_placed(std::uint64_t seed, Int3 realm,
                              const std::function<Box(Box)>& place) {
  constexpr Int3 size{45, 20, 38};
  Lots lots(seed);
  Pond pond(realm, seed % 2 == 1 ? Edges::open : Edges::closed);
  pond.fill(pond.terrain.bounds());
  pond.dig(place({{}, size}));
  for (const Fitting& fitting : random_fittings(lots, size)) {
    pond.fill(place(fitting.box), fitting.material, fitting.solid);
  }
  for (int pour = 0; pour < 8; ++pour) {
    pond.pour(place(lots.box(size, {25, 20, 25})));
    pond.step(100);
  }
  std::vector<Units> water;
  for (int column = 0; column < size.x * size.z; ++column) {
    const Int3 foot{column % size.x, 0, column / size.x};
    const auto voxels = pond.layer(WaterLayer::water, place({foot, foot + Int3{1, size.y, 1}}));
    water.insert(water.end(), voxels.begin(), voxels.end());
  }
  return water;
}

TEST(Liquid, AMirroredWorldGivesTheMirroredResult) {
  constexpr Int3 size{45, 20, 38};
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const auto plain = run_placed(seed, size, [](Box box) { return box; });
    for (const auto axis : {&Int3::x, &Int3::z}) {
      const auto mirror = [&](Box box) {
        box.low.*axis = size.*axis - std::exchange(box.high.*axis, size.*axis - box.low.*axis);
        return box;
      };
      EXPECT_TRUE(plain == run_placed(seed, size, mirror))
          << seed << (axis == &Int3::x ? " in x" : " in z");
    }
  }
}

TEST(Liquid, AShiftAcrossTileBordersChangesNothing) {
  for (const std::uint64_t seed : {0, 2}) {
    const auto shifted = [&](Int3 by) {
      return run_placed(seed, {110, 60, 100}, [&](Box box) {
        return Box{box.low + by, box.high + by};
      });
    };
    const auto plain = shifted({1, 0, 1});
    for (const Int3 by : {Int3{8, 0, 0}, {31, 7, 7}, {32, 33, 55}})
      EXPECT_TRUE(plain == shifted(by)) << by.x;
  }
}

TEST(Liquid, WhatFlowsOverAnOpenEdgeIsCountedAsRemoved) {
  Pond pond({9, 8, 9}, Edges::open);
  pond.fill({{0, 0, 0}, {9, 3, 9}});
  pond.dig({{3, 1, 3}, {6, 3, 6}});
  pond.pour({{0, 0, 0}, {9, 6, 9}});
  ASSERT_TRUE(pond.settle(5000));
  EXPECT_NEAR(pond.in_column(4, 4), 2 * full_voxel, flat);
  EXPECT_NEAR(static_cast<double>(pond.ledger().removed), 81. * 3 * full_voxel, 9 * flat);
}

TEST(Liquid, AFloodedTubDrainsToItsRimAndNoFurther) {
  for (const int side : {5, 10, 18, 34, 66}) {
    Pond pond({side, 16, side}, Edges::open);
    pond.fill({{0, 0, 0}, {side, 3, side}});
    pond.dig({{1, 0, 1}, {side - 1, 3, side - 1}});
    pond.water.pour_depth(pond.setting(), 8);
    ASSERT_TRUE(pond.settle(5000));
    EXPECT_NEAR(pond.in_column(side / 2, side / 2), 3 * full_voxel, flat) << side;
  }
}

TEST(Liquid, TheFlowRateIsStepsATick) {
  const auto after = [](double rate, int ticks) {
    Pond pond({64, 12, 4});
    pond.constants.flow_rate = rate;
    pond.pour({{0, 0, 0}, {20, 9, 4}});
    pond.step(ticks);
    return pond.map(WaterMap::depth);
  };
  EXPECT_EQ(after(4, 10), after(1, 40));
  EXPECT_EQ(after(0.5, 80), after(1, 40));
  EXPECT_EQ(after(0, 40), after(1, 0));
}

TEST(Liquid, TheFlowMapShowsASpringsRateAllTheWayDownstream) {
  Pond pond({40, 50, 3}, Edges::open);
  for (int x = 0; x < 40; ++x) pond.fill({{x, 0, 0}, {x + 1, x == 0 ? 50 : 41 - x, 3}});
  for (const int z : {0, 2}) pond.fill({{0, 0, z}, {40, 50, z + 1}});
  pond.water.set_source({.to = Int3{1, 45, 1}, .rate = 10'000});
  pond.step(1000);
  for (int x = 1; x < 40; ++x) EXPECT_NEAR(pond.map(WaterMap::flow)[40 + x], 0.01 * 20, 1e-3) << x;
}

}  // namespace
}  // namespace corrie
