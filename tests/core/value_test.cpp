#include <gmock/gmock.h>

#include <cmath>

#include "core/error_of.hpp"
#include "core/reader.hpp"

namespace corrie {
namespace {

using testing::HasSubstr;

TEST(Value, ALiteralKeepsItsOrderAndTypes) {
  const Value value = {{"op", "tune"},
                       {"box", Box{{0, 0, 0}, {1, 2, 3}}},
                       {"values", {{"gravity", 9.0}, {"on", true}}},
                       {"one", {{"a", "b"}}},
                       {"list", Value::array({1, "two", Value()})}};
  EXPECT_EQ(to_json(value),
            R"({"op": "tune", "box": [[0, 0, 0], [1, 2, 3]], "values": {"gravity": 9.0, )"
            R"("on": true}, "one": {"a": "b"}, "list": [1, "two", null]})");
  Value copy = value;
  EXPECT_EQ(copy, value);
  copy["values"]["gravity"] = 1;
  EXPECT_NE(copy, value);
}

TEST(Value, AnyTextStaysTextInJson) {
  EXPECT_EQ(to_json("a\"\\\n\x01é\xff"), R"("a\"\\\n\u0001é\ufffd")");
  EXPECT_EQ(to_json(std::nan("")), "null");
}

TEST(Reader, AnUnknownKeyGetsItsLineAndTheNearestKey) {
  Value world = {{"sise", Int3{1, 2, 3}}};
  world["sise"].set_place({std::make_shared<std::string>("valley.toml"), 14});
  EXPECT_EQ(error_of([&] {
              Reader(world, "[world]").allow({"seed", "size", "edges"});
            }),
            R"(valley.toml:14: unknown key "sise" in [world]; did you mean "size"?)");
}

TEST(Reader, GivesWhatIsInRangeAndNamesWhatIsNot) {
  const Value value = {{"material", "rok"},
                       {"rate", 1e6},
                       {"half", 0.5},
                       {"endless", HUGE_VAL},
                       {"box", Box{{4, 0, 0}, {1, 1, 1}}}};
  const Reader fill(value, "fill");
  EXPECT_EQ(fill["rate"].integer(0), 1'000'000);
  EXPECT_EQ(fill["material"].choice({"rock", "rok"}), 1);
  EXPECT_EQ(error_of([&] {
              return fill["material"].choice({"air", "rock"});
            }),
            R"(unknown material "rok" in fill; did you mean "rock"?)");
  EXPECT_EQ(error_of([&] { return fill["half"].integer(0, 9); }),
            R"("half" in fill must be a whole number from 0 to 9, not 0.5)");
  EXPECT_EQ(error_of([&] { return fill["at"]; }), R"(fill needs "at")");
  EXPECT_THAT(error_of([&] { return fill["endless"].number(); }), HasSubstr("not inf"));
  EXPECT_THAT(error_of([&] { return fill["box"].box(); }), HasSubstr("the low corner and then"));
}

TEST(Suggestion, ListsEveryNameWhenNoneIsNear) {
  EXPECT_THAT(suggestion("zzz", Names{"open", "closed"}), HasSubstr(R"("open" or "closed")"));
  EXPECT_EQ(suggestion("OPNE", Names{"closed", "open"}), R"(; did you mean "open"?)");
}

}  // namespace
}  // namespace corrie
