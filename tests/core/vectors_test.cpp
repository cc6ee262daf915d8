#include "corrie/vectors.hpp"

#include <gtest/gtest.h>

namespace corrie {
namespace {

TEST(Vectors, AThirdOfATurnAboutTheDiagonalSendsEachAxisToTheNext) {
  constexpr Rotation third = {0.5, 0.5, 0.5, 0.5};
  EXPECT_EQ((third * Vec3{1, 2, 3}), (Vec3{3, 1, 2}));
  EXPECT_EQ((inverse(third) * Vec3{3, 1, 2}), (Vec3{1, 2, 3}));
  EXPECT_EQ(cross({1, 0, 0}, {0, 1, 0}), (Vec3{0, 0, 1}));
  EXPECT_EQ(length({2, -3, 6}), 7);
}

TEST(Vectors, APointIsInTheVoxelBelowItOnBothSidesOfZero) {
  EXPECT_EQ(voxel_at({-0.1, 0, 5.9}, 2), (Int3{-1, 0, 2}));
  EXPECT_EQ(middle_of({-1, 0, 2}, 2), (Vec3{-1, 1, 5}));
}

}  // namespace
}  // namespace corrie
