#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "core/jobs.hpp"
#include "core/maths.hpp"
#include "core/page.hpp"
#include "core/random.hpp"
#include "corrie/error.hpp"
#include "corrie/geometry.hpp"
#include "corrie/ledger.hpp"

namespace corrie {
namespace {

struct Number {
  int value = 0;
  void hash_into(Hasher& hasher) const { hasher.add(value); }
};

TEST(Page, IsSharedUntilWrittenAndItsHashFollowsItsValue) {
  const auto original = make_page<Number>(Number{1});
  auto copy = original;
  EXPECT_TRUE(copy.shares_with(original));
  copy.write().value = 2;
  EXPECT_EQ(original->value, 1);
  EXPECT_NE(copy.hash(), original.hash());
  copy.write().value = 1;
  EXPECT_EQ(copy.hash(), original.hash());
}

TEST(Jobs, ThreadsRunEveryItemOnceAndPassOnErrors) {
  for (const int threads : {1, 2, 8}) {
    const Jobs jobs(threads);
    std::vector<int> visits(1000);
    jobs.for_each(visits.size(), [&](std::size_t item) { ++visits[item]; });
    EXPECT_EQ(visits, std::vector<int>(1000, 1));
    EXPECT_THROW(jobs.for_each(9, [](std::size_t) { throw Error("failed"); }), Error);
  }
}

TEST(Maths, SineAndCosineAgreeWithTheCLibrary) {
  for (int step = -2000; step < 2000; ++step) {
    const double angle = step * 0.01;
    EXPECT_NEAR(sine(angle), std::sin(angle), 1e-14);
    EXPECT_NEAR(cosine(angle), std::cos(angle), 1e-14);
  }
}

TEST(Random, FractionsAreEvenlySpread) {
  std::vector<int> tenths(10);
  for (int key = 0; key < 100'000; ++key) {
    ++tenths.at(static_cast<std::size_t>(10 * random_fraction(0, purpose("test"), key)));
  }
  for (const int count : tenths) EXPECT_NEAR(count, 10'000, 400);
}

TEST(Region, ABallHoldsTheVoxelsWithinItsRadius) {
  const Region ball = Ball{{2, -1, 0.5}, 5};
  for (int x = -8; x <= 8; ++x) {
    for (int y = -8; y <= 8; ++y) {
      for (int z = -8; z <= 8; ++z) {
        const double squared = (x - 2) * (x - 2) + (y + 1) * (y + 1) + (z - 0.5) * (z - 0.5);
        EXPECT_EQ(ball.contains({x, y, z}), squared <= 25);
      }
    }
  }
}

TEST(Ledger, TotalsPrintBeyond64Bits) {
  EXPECT_EQ(to_string(-(Total{1} << 70)), "-1180591620717411303424");
}

}  // namespace
}  // namespace corrie
