// One collapse, with every part of it, on any threads and any processor.
#include <gtest/gtest.h>

#include "corrie/world.hpp"

namespace corrie {
namespace {

// Towers in a pond lose their feet: they topple, shatter, float, sink and settle.
World collapse(int threads) {
  World world({.size = Int3{40, 24, 40},
               .threads = threads,
               .constants = {.settle_after = 0.5, .overloading = true}});
  world.apply(Fill{Box{{}, {40, 1, 40}}, "bedrock"});
  const std::array stuffs = {"wood", "glass", "rock", "ice"};
  for (int n = 0; n < 9; ++n) {
    const Int3 foot = {8 + n % 3 * 10, 1, 8 + n / 3 * 10};
    world.apply(Fill{Box{foot, foot + Int3{1, 14, 1}}, "rock"});
    world.apply(Fill{Ball{{foot.x + 0.4, 16, foot.z - 0.3}, 2.6}, stuffs.at(n % 4)});
    world.apply({Explode{{1. * foot.x, 3. + n, 1. * foot.z}, 2}, 3 * n});
  }
  world.apply(Pour{Box{{0, 1, 0}, {20, 3, 40}}});
  world.apply({Explode{{18, 12, 18}, 4}, 30});
  return world;
}

TEST(Collapse, GoldenHashHoldsOnAnyThreads) {
  for (const int threads : {1, 3}) {
    World world = collapse(threads);
    world.step(80);
    EXPECT_GT(world.summary().bodies, 9);
    World fork = world;
    world.step(120);
    fork.step(120);
    EXPECT_EQ(fork.hash(), world.hash());
    EXPECT_EQ(world.hash(), 536329750085394068U);
  }
}

TEST(Collapse, AGoldenLogOfTiltedBoxesTwinsAndRainReplaysAtEveryTickOnEightThreads) {
  World world = collapse(1);
  world.keep_history({.check_every = 1});
  world.step();
  world.apply(
      CreateFlavour{"crate", {{"collider", Value::table()}, {"rigid_body", {{"mass", 2}}}}});
  for (int n = 0; n < 6; ++n) {
    world.apply(Spawn{"crate", Vec3{34, 3. + 2 * n, 4}, Rotation{0.36, 0.48, 0, 0.8}});
  }
  for (int twin = 0; twin < 2; ++twin) world.apply(Spawn{"crate", Vec3{34, 2, 34}});
  world.apply(Rain{50'000, 2});
  world.step(59);
  EXPECT_EQ(world.hash(), 1868994803481569728U);
  world.set_threads(8);
  EXPECT_EQ(world.replay().hash(), world.hash());
}

}  // namespace
}  // namespace corrie
