#include "core/fields.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "core/binary.hpp"
#include "core/description.hpp"
#include "core/error_of.hpp"

namespace corrie {
namespace {

using testing::HasSubstr;

enum class Mood : std::uint8_t { calm, angry };
auto choices(Mood /*tag*/) {
  return std::array{"calm", "angry"};
}

struct Item {
  std::string label = "rope";
  std::int16_t count = 1;

  static auto describe() {
    return Record<Item>("item").field("label", &Item::label).field("count", &Item::count, {-5, 99});
  }
};

// Has padding, and a field of every kind.
struct Pack {
  bool open = false;
  double weight = 2.5;
  float wear = 0.1F;
  Mood mood = Mood::calm;
  std::array<std::uint8_t, 2> dyes = {3, 4};
  std::vector<Item> items;
  Vec3 strap;
  Entity owner;
  FlavourId refill;

  static auto describe() {
    return Record<Pack>("pack")
        .field("open", &Pack::open)
        .field("weight", &Pack::weight, {.min = 0})
        .field("wear", &Pack::wear)
        .field("mood", &Pack::mood)
        .field("dyes", &Pack::dyes)
        .field("items", &Pack::items)
        .field("strap", &Pack::strap, {-9, 9})
        .field("owner", &Pack::owner)
        .field("refill", &Pack::refill);
  }
};

const Type& pack_type() {
  return *type_of<Pack>();
}

Value full_pack() {
  return {{"open", true},
          {"weight", 7.0},
          {"wear", 0.3},
          {"mood", "angry"},
          {"dyes", Value::array({255, 0})},
          {"items", Value::array({{{"label", std::string(40, 'x')}, {"count", -5}},
                                  {{"label", "nail"}, {"count", 99}}})},
          {"strap", Vec3{1, 2, 3}},
          {"owner", 0},
          {"refill", ""}};
}

std::shared_ptr<void> made(const TypePtr& type, const Value& value) {
  std::shared_ptr<void> box = make_boxed(type);
  read_fields(*type, box.get(), Reader(value, type->name));
  return box;
}

TypePtr described(const Value& description) {
  return read_description("pack", Reader(description, "pack"));
}

std::string error_reading(std::string_view key, Value value) {
  value.set_place({std::make_shared<std::string>("a.toml"), 7});
  return error_of([&] { made(type_of<Pack>(), {{std::string(key), value}}); });
}

TEST(Fields, AValueIsReadAndWrittenBackUnchanged) {
  const auto box = made(type_of<Pack>(), full_pack());
  const Pack& pack = *static_cast<Pack*>(box.get());
  EXPECT_EQ(pack.mood, Mood::angry);
  EXPECT_EQ(pack.items.at(0).count, -5);
  EXPECT_EQ(pack.strap, (Vec3{1, 2, 3}));
  EXPECT_EQ(to_value(pack_type(), &pack), full_pack());
}

TEST(Fields, WhatIsLeftOutKeepsItsValue) {
  Pack pack = {.weight = 9, .items = {{"a", 7}, {"b", 8}}, .strap = {1, 2, 3}};
  const Value some = {{"strap", {{"y", 5}}}, {"items", Value::array({{{"label", "c"}}})}};
  read_fields(pack_type(), &pack, Reader(some, "pack"));
  EXPECT_EQ(pack.weight, 9);
  EXPECT_EQ(pack.strap, (Vec3{1, 5, 3}));
  ASSERT_EQ(pack.items.size(), 1U);
  EXPECT_EQ(pack.items[0].count, 1);
}

TEST(Fields, ErrorsGiveTheLineAndTheCause) {
  EXPECT_EQ(error_reading("wieght", 1),
            R"(a.toml:7: unknown key "wieght" in pack; did you mean "weight"?)");
  EXPECT_EQ(error_reading("weight", "heavy"),
            R"(a.toml:7: "weight" in pack must be a number of at least 0, not "heavy")");
  EXPECT_THAT(error_reading("wear", std::nan("")), HasSubstr("a.toml:7: \"wear\" in pack must"));
  EXPECT_THAT(error_reading("wear", 1e39), HasSubstr("32-bit float"));
  EXPECT_THAT(error_reading("mood", "angri"), HasSubstr("did you mean \"angry\""));
  EXPECT_THAT(error_reading("dyes", Value::array({1, 256})), HasSubstr("from 0 to 255, not 256"));
  EXPECT_THAT(error_reading("dyes", Value::array({1})), HasSubstr("an array of 2"));
  EXPECT_THAT(error_reading("strap", Vec3{0, 10, 0}), HasSubstr("from -9 to 9"));
  EXPECT_THAT(error_reading("items", Value::array({{{"count", 100}}})), HasSubstr("-5 to 99"));
}

TEST(Fields, TheBinaryFormIsTheFieldsInOrder) {
  const Item item = {"ab", -2};
  std::string bytes;
  encode(*type_of<Item>(), &item, 1, bytes);
  EXPECT_EQ(bytes, std::string("\2\0\0\0ab\xfe\xff", 8));
}

TEST(Fields, TheBinaryFormRoundTripsAndRefusesEveryTruncation) {
  std::string bytes;
  encode(pack_type(), made(type_of<Pack>(), full_pack()).get(), 1, bytes);
  std::string untyped;
  encode(full_pack(), untyped);
  Pack pack;
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    std::string_view cut(bytes.data(), size);
    EXPECT_THROW(decode(pack_type(), &pack, 1, cut), Error);
  }
  for (std::size_t size = 0; size < untyped.size(); ++size) {
    std::string_view cut(untyped.data(), size);
    EXPECT_THROW(decode_value(cut), Error);
  }
  std::string_view rest = bytes;
  decode(pack_type(), &pack, 1, rest);
  EXPECT_EQ(to_value(pack_type(), &pack), full_pack());
  rest = untyped;
  EXPECT_EQ(decode_value(rest), full_pack());
  EXPECT_TRUE(rest.empty());
}

TEST(Fields, ADescriptionStandsInForTheStruct) {
  const TypePtr twin = described(description_of(pack_type()));
  const Pack defaults;
  EXPECT_EQ(to_value(*twin, make_boxed(twin).get()), to_value(pack_type(), &defaults));
  EXPECT_EQ(description_of(*twin), description_of(pack_type()));

  AnyVector many(twin);
  for (int count = 0; count < 9; ++count) many.append(made(twin, full_pack()).get());
  const AnyVector copy = many;
  many.replace_with_last_of(0, many);
  EXPECT_EQ(to_value(*twin, many.at(0)), full_pack());

  Hasher native;
  Hasher described;
  hash_into(native, pack_type(), made(type_of<Pack>(), full_pack()).get());
  hash_into(described, *twin, copy.at(8));
  EXPECT_EQ(native.result(), described.result());
  Hasher other;
  hash_into(other, pack_type(), &defaults);
  EXPECT_NE(native.result(), other.result());
}

TEST(Fields, ATypeThatHasChangedIsMatchedByName) {
  const TypePtr old = described({{"fields",
                                  {{"gone", "text"},
                                   {"mood", {{"choices", Value::array({"angry", "calm"})}}},
                                   {"items", {{"list", {{"fields", {{"count", "int64"}}}}}}},
                                   {"weight", "int8"}}}});
  const auto was = made(old, {{"weight", 4}, {"items", Value::array({{{"count", 12}}})}});
  Pack pack;
  convert(*old, was.get(), pack_type(), &pack);
  EXPECT_EQ(pack.weight, 4);
  EXPECT_EQ(pack.mood, Mood::angry);
  EXPECT_EQ(pack.wear, 0.1F);
  EXPECT_EQ(pack.items.at(0).count, 12);
  EXPECT_EQ(pack.items.at(0).label, "rope");
}

TEST(Fields, ABadDescriptionIsRefused) {
  const auto error = [](const Value& value) { return error_of([&] { described(value); }); };
  EXPECT_THAT(error({{"type", "flaot64"}}), HasSubstr("did you mean \"float64\""));
  EXPECT_THAT(error({{"feilds", Value::table()}}), HasSubstr("did you mean \"fields\""));
  EXPECT_THAT(error({{"type", "int8"}, {"max", 3}, {"default", 4}}), HasSubstr("to 3, not 4"));
  EXPECT_THAT(error({{"fields", {{"a", 1}}}}), HasSubstr("must be a type"));
  EXPECT_THAT(error({{"list", "vec3"}, {"count", 60'000}}), HasSubstr("more than 65536 bytes"));
}

TEST(Fields, ANumberWithNoDefaultStartsWithinItsRange) {
  const auto start = [](const Value& description) {
    const TypePtr type = described(description);
    return to_value(*type, make_boxed(type).get());
  };
  EXPECT_EQ(start({{"type", "int32"}, {"min", 1.5}}), Value(2));
  EXPECT_EQ(start({{"type", "float64"}, {"max", -0.5}}), Value(-0.5));
  EXPECT_EQ(start({{"type", "int8"}, {"min", -3}, {"max", 3}}), Value(0));
  EXPECT_EQ(start({{"list", "int8"}, {"count", 2}, {"min", 1}}), Value::array({1, 1}));
  EXPECT_EQ(start({{"fields", {{"a", "int8"}}}, {"min", 4}})["a"], Value(4));
  EXPECT_THAT(error_of([] { described({{"type", "int8"}, {"min", 300}}); }), HasSubstr("range"));
}

}  // namespace
}  // namespace corrie
