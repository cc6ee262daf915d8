#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "water/random_world.hpp"

namespace corrie {
namespace {

Hash hash_after(std::uint64_t seed, int threads, int ticks) {
  RandomWorld world(seed, threads);
  world.step(ticks);
  return world.pond.water.hash();
}

TEST(Determinism, OneTwoAndEightThreadsGiveOneHash) {
  for (const std::uint64_t seed : {2, 3}) {
    const Hash alone = hash_after(seed, 1, 140);
    EXPECT_EQ(hash_after(seed, 2, 140), alone);
    EXPECT_EQ(hash_after(seed, 8, 140), alone);
  }
}

// A change of the rules changes these. Every processor and compiler must then agree on the new
// ones.
TEST(Determinism, EveryInstructionSetGivesTheGoldenHash) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  EXPECT_TRUE(targets.back() == HWY_SCALAR || targets.back() == HWY_EMU128);
  for (const std::int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(hash_after(0, 1, 200), 0xe9b4eb002ddcbb0aU) << hwy::TargetName(target);
    EXPECT_EQ(hash_after(3, 1, 200), 0xd7d9531f01f5216fU) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

// A copy has none of the original's caches, so this also shows that they can be dropped.
TEST(Determinism, ACopyRunsOnAsTheOriginalDoesAndLeavesItAlone) {
  RandomWorld original(5);
  RandomWorld copied = original;
  for (int tick = 0; tick < 150; ++tick) {
    const Hash before = copied.pond.water.hash();
    RandomWorld next = copied;
    next.step();
    ASSERT_EQ(copied.pond.water.hash(), before);
    copied = next;
    original.step();
    ASSERT_EQ(copied.pond.water.hash(), original.pond.water.hash()) << "tick " << tick;
  }
}

}  // namespace
}  // namespace corrie
