#include <gmock/gmock.h>

#include "core/error_of.hpp"
#include "corrie/describe.hpp"
#include "corrie/value.hpp"

namespace corrie {
namespace {

struct Haul {
  Entity by;
  Vec3 to;
  int sacks = 1;

  static auto describe() {
    return Record<Haul>("haul")
        .field("by", &Haul::by)
        .field("to", &Haul::to)
        .field("sacks", &Haul::sacks, {1, 9});
  }
};

TEST(FromValue, ReadsWhatIsGivenAndKeepsTheDefaults) {
  const auto haul = from_value<Haul>({{"by", 7}, {"to", Int3{1, 2, 3}}});
  EXPECT_EQ(haul.by, Entity(7));
  EXPECT_EQ(haul.to, (Vec3{1, 2, 3}));
  EXPECT_EQ(haul.sacks, 1);
  EXPECT_EQ(from_value<Haul>({}).sacks, 1);
}

TEST(FromValue, NamesTheKeyThatIsWrong) {
  const auto fault = [](const Value& given) { return error_of([&] { from_value<Haul>(given); }); };
  EXPECT_THAT(fault({{"sacks", 10}}), testing::HasSubstr("sacks"));
  EXPECT_THAT(fault({{"sack", 1}}), testing::HasSubstr("did you mean \"sacks\""));
  EXPECT_THAT(fault({{"by", -1}}), testing::HasSubstr("\"by\""));
}

}  // namespace
}  // namespace corrie
