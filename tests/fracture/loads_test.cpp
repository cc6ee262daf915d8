#include "fracture/loads.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "voxel/boxes.hpp"

namespace corrie {
namespace {

using testing::Each;
using testing::Field;
using testing::IsEmpty;
using testing::SizeIs;

Terrain ground(double voxel_size = 1) {
  Terrain terrain({300, 64, 24}, voxel_size);
  terrain.fill(Box{{0, 0, 0}, {300, 2, 24}}, material::rock);
  return terrain;
}

// In voxels, from 3 d L^2 / h = capacity.
double longest_cantilever(const Terrain& terrain, MaterialId id, int depth) {
  const Material& made_of = terrain.materials()[id];
  return std::sqrt(made_of.load_capacity * depth * terrain.voxel_size() / (3 * made_of.density)) /
         terrain.voxel_size();
}

TEST(Loads, ACantileverBreaksAtItsRootAtTheLengthThatBeamTheoryGives) {
  for (const double voxel_size : {0.5, 1., 2.}) {
    for (const int depth : {1, 3}) {
      Terrain terrain = ground(voxel_size);
      terrain.fill(Box{{0, 2, 4}, {8, 20, 12}}, material::rock);
      const auto most = static_cast<int>(longest_cantilever(terrain, material::wood, depth));
      terrain.fill(Box{{8, 10, 6}, {8 + most, 10 + depth, 8}}, material::wood);
      const Box tip = {{8 + most, 10, 6}, {9 + most, 10 + depth, 8}};
      EXPECT_THAT(overloaded(terrain, tip), IsEmpty());
      terrain.fill(tip, material::wood);
      EXPECT_THAT(overloaded(terrain, tip), AllOf(SizeIs(2 * depth), Each(Field(&Int3::x, 8))));
    }
  }
}

TEST(Loads, ASpanGivesWayWhenItsMiddlePierIsTaken) {
  Terrain terrain = ground();
  const int span = static_cast<int>(1.5 * longest_cantilever(terrain, material::rock, 1));
  for (const int x : {10, 10 + span, 10 + 2 * span}) {
    terrain.fill(Box{{x, 2, 8}, {x + 2, 10, 12}}, material::rock);
  }
  terrain.fill(Box{{10, 10, 8}, {12 + 2 * span, 11, 12}}, material::rock);
  const Box pier = {{10 + span, 2, 8}, {12 + span, 10, 12}};
  EXPECT_THAT(overloaded(terrain, pier), IsEmpty());
  terrain.fill(pier, material::air);
  EXPECT_THAT(overloaded(terrain, pier),
              AllOf(SizeIs(8), Each(Field(&Int3::x, testing::AnyOf(12, 9 + 2 * span)))));
}

TEST(Loads, APillarIsCrushedByMoreThanItsCrossSectionCarries) {
  Terrain terrain = ground();
  const Box neck = {{20, 5, 10}, {23, 6, 13}};
  terrain.fill(Box{{20, 2, 10}, {23, 10, 13}}, material::rock);
  terrain.fill(Box{{17, 10, 7}, {26, 12, 16}}, material::rock);
  const float carried = (9 * 4 + 81 * 2) * 2700.F / 9;
  terrain.set({.region = neck, .load_capacity = carried * 1.01F});
  EXPECT_THAT(overloaded(terrain, neck), IsEmpty());
  terrain.set({.region = neck, .load_capacity = carried * 0.99F});
  EXPECT_THAT(overloaded(terrain, cube_at({17, 11, 7})),
              AllOf(SizeIs(9), Each(Field(&Int3::y, 5))));
}

TEST(Loads, ARopeSnapsUnderWhatHangsFromIt) {
  Terrain terrain = ground();
  terrain.fill(Box{{0, 2, 0}, {4, 44, 24}}, material::rock);
  terrain.fill(Box{{4, 40, 0}, {12, 44, 24}}, material::rock);
  terrain.fill(Box{{8, 36, 8}, {9, 40, 9}}, material::soil);
  terrain.fill(cube_at({8, 35, 8}), material::rock);
  EXPECT_THAT(overloaded(terrain, cube_at({8, 35, 8})), IsEmpty());
  terrain.fill(Box{{8, 33, 8}, {9, 35, 9}}, material::rock);
  EXPECT_THAT(overloaded(terrain, cube_at({8, 33, 8})), testing::ElementsAre(Int3{8, 39, 8}));
}

TEST(Loads, DeepSoilBesideAPitHolds) {
  Terrain terrain({100, 64, 100});
  terrain.fill(Box{{0, 0, 0}, {100, 40, 100}}, material::soil);
  const Box pit = {{48, 10, 48}, {52, 40, 52}};
  terrain.fill(pit, material::air);
  EXPECT_THAT(overloaded(terrain, pit), IsEmpty());
}

}  // namespace
}  // namespace corrie
