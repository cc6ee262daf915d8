#include <gtest/gtest.h>

#include "core/archive.hpp"
#include "voxel/terrain.hpp"
#include "voxel/terrain_column.hpp"

namespace corrie {
namespace {

Terrain slab() {
  Terrain terrain({96, 16, 64});
  terrain.fill(Box{{}, {96, 4, 64}}, material::rock);
  terrain.set({.region = Box{{30, 0, 0}, {40, 2, 4}}, .biomass = 7});
  return terrain;
}

TEST(Residency, AnAbsentColumnIsAWallThatKeepsItsVoxels) {
  Terrain terrain = slab();
  const Hash whole = terrain.hash();
  const TerrainColumn column = terrain.unload({1, 0});
  EXPECT_FALSE(terrain.resident(1, 0));
  EXPECT_TRUE(terrain.resident(1, 1));
  EXPECT_TRUE(terrain.resident(-1, 0));
  EXPECT_TRUE(terrain.resident(Box{{-5, 0, 0}, {32, 1, 99}}));
  EXPECT_FALSE(terrain.resident(Box{{-5, 90, 31}, {33, 91, 99}}));
  EXPECT_EQ(terrain.solid_voxels(), 96 * 4 * 64);
  Gaps gaps;
  terrain.read_gaps(1, 0, gaps);
  EXPECT_TRUE(gaps.gaps.empty());
  EXPECT_FALSE(gaps.outside[0]);

  terrain.reload({1, 0}, column);
  EXPECT_EQ(terrain.hash(), whole);
  EXPECT_EQ(terrain.get(Layer::biomass, {39, 1, 3}), 7);
}

TEST(Residency, EditsPassAnAbsentColumnBy) {
  Terrain terrain = slab();
  const TerrainColumn column = terrain.unload({1, 0});
  EXPECT_EQ(terrain.fill(Box{{0, 4, 0}, {96, 5, 64}}, material::sand).added, 5 * 32 * 32);
  terrain.reload({1, 0}, column);
  EXPECT_EQ(terrain.get(Layer::material, {40, 4, 4}), material::air);
  EXPECT_EQ(terrain.get(Layer::material, {40, 3, 4}), material::rock);
}

TEST(Residency, IsSaved) {
  Terrain terrain = slab();
  terrain.unload({2, 1});
  MemoryArchive archive;
  Saver saver(archive);
  const Value link = terrain.save(saver);
  Loader loader(archive);
  const Terrain loaded = Terrain::load(Reader(link, "a terrain"), loader);
  EXPECT_FALSE(loaded.resident(2, 1));
  EXPECT_EQ(loaded.hash(), terrain.hash());
}

}  // namespace
}  // namespace corrie
