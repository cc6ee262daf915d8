#include "formats/document.hpp"

#include "files.hpp"

namespace corrie {
namespace {

using testing::HasSubstr;

using Document = InScratchFolder;

TEST_F(Document, TomlAndJsonGiveTheSameValueInTheOrderWrittenWithItsLines) {
  const Value toml = parse_toml("z = 1.5\n\n[a]\ny = [1,\n  true]\nb = 'é'", "a.toml");
  const Value json =
      parse_json("{\"z\": 1.5,\n// a note\n\"a\": {\n\"y\": [1,\ntrue],\n\"b\": \"é\"}}", "a.json");
  const Value wanted = {{"z", 1.5}, {"a", {{"y", Value::array({1, true})}, {"b", "é"}}}};
  for (const Value& read : {toml, json}) {
    EXPECT_EQ(to_json(read), to_json(wanted));
    const Value& table = *read.find("a");
    EXPECT_EQ(table.place().line, 3);
    EXPECT_EQ(table.find("y")->get_if<Value::Array>()->back().place().line, 5);
    EXPECT_EQ(table.find("b")->place().line, 6);
  }
}

TEST_F(Document, WhatIsNotTextIsRefusedByName) {
  put("picture.toml", std::string_view("\x89PNG\0\0", 6));
  put("cut.json", std::string_view("\xff\xfe{\0}", 5));
  EXPECT_THAT(refusal([] { read_document("picture.toml"); }),
              HasSubstr("picture.toml: is not text"));
  EXPECT_THAT(refusal([] { read_document("cut.json"); }), HasSubstr("cut.json: is not sound"));
}

TEST_F(Document, ASettingIsTomlButItsTextNeedsNoQuotes) {
  const auto value_of = [](std::string_view text) { return to_json(parse_setting(text, "--set")); };
  EXPECT_EQ(value_of("a.b = [1, 2]"), to_json({{"a", {{"b", Value::array({1, 2})}}}}));
  EXPECT_EQ(value_of("a=two words=3"), to_json({{"a", "two words=3"}}));
  EXPECT_EQ(value_of("a=.5"), to_json({{"a", 0.5}}));
  EXPECT_THAT(refusal([&] { value_of("a=[1,"); }), HasSubstr("--set: the value must be TOML"));
}

TEST_F(Document, AnOverlayMergesTablesAndReplacesTheRest) {
  Value base = {{"world", {{"size", Int3{1, 2, 3}}, {"seed", 1}}}};
  overlay(base, {{"world", {{"size", Value::array({4})}}}, {"more", true}});
  EXPECT_EQ(base, (Value{{"world", {{"size", Value::array({4})}, {"seed", 1}}}, {"more", true}}));
}

}  // namespace
}  // namespace corrie
