#include <gtest/gtest.h>

#include <vector>

#include "measure.hpp"
#include "row.hpp"

namespace corrie::bench {
namespace {

TEST(Bench, ATargetIsMetOnlyOnItsOwnSideOfTheRatio) {
  EXPECT_TRUE(times_less({.ours = 1, .theirs = 200}, 200).met);
  EXPECT_FALSE(times_less({.ours = 1, .theirs = 199}, 200).met);
  EXPECT_TRUE(times_more({.ours = 12, .theirs = 1}, 12).met);
  EXPECT_FALSE(times_more({.ours = 13, .theirs = 1}, 12).met);
}

TEST(Bench, ATargetWhosePeerIsAbsentIsNotMet) {
  const std::vector<Row> rows = {times_less({"walk", "EnTT", 2, std::nullopt, "ns"}, 1)};
  EXPECT_EQ(to_json(rows), R"([{"name": "walk", "peer": "EnTT", "ours": 2.0, "theirs": null, )"
                           R"("unit": "ns", "ratio": null, "target": 1.0, "met": false}])"
                           "\n");
}

TEST(Bench, PeakMemoryCountsWhatAJobFreedAndForgetsEarlierJobs) {
  constexpr double bytes = 64e6;
  const auto large = peak_bytes([] { keep(std::vector<char>(std::size_t{64'000'000}, 1)); });
  const auto small = peak_bytes([] {});
  EXPECT_NEAR(static_cast<double>(large - small), bytes, 0.1 * bytes);
}

}  // namespace
}  // namespace corrie::bench
