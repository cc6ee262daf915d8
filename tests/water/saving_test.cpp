#include <gtest/gtest.h>

#include "core/archive.hpp"
#include "water/random_world.hpp"

namespace corrie {
namespace {

void reload(Pond& pond) {
  MemoryArchive archive;
  Saver saver(archive);
  const Value terrain = pond.terrain.save(saver);
  const Value water = pond.water.save(saver);
  Loader loader(archive);
  pond.terrain = Terrain::load(Reader(terrain, "terrain"), loader);
  pond.water = Water::load(Reader(water, "water"), loader, pond.setting());
}

TEST(SavedWater, GoesOnAsIfItHadNeverStopped) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    RandomWorld unbroken(seed);
    RandomWorld reloaded(seed);
    for (int leg = 0; leg < 12; ++leg) {
      reload(reloaded.pond);
      unbroken.step(13);
      reloaded.step(13);
      ASSERT_EQ(reloaded.pond.terrain.hash(), unbroken.pond.terrain.hash()) << seed << ' ' << leg;
      ASSERT_EQ(reloaded.pond.water.hash(), unbroken.pond.water.hash()) << seed << ' ' << leg;
    }
  }
}

TEST(SavedWater, IsRefusedOnOtherGround) {
  RandomWorld world(2);
  MemoryArchive archive;
  Saver saver(archive);
  const Value water = world.pond.water.save(saver);
  world.pond.terrain.fill(Box{{9, 0, 9}, {10, 21, 10}}, material::rock);
  Loader loader(archive);
  EXPECT_THROW(Water::load(Reader(water, "water"), loader, world.pond.setting()), Error);
}

}  // namespace
}  // namespace corrie
