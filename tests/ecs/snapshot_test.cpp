#include <gmock/gmock.h>

#include <limits>

#include "core/description.hpp"
#include "ecs/samples.hpp"

namespace corrie::samples {
namespace {

using testing::HasSubstr;

Entities village() {
  Schema schema = sample_entities().schema();
  schema.imply("d", "health");
  Entities entities(schema);
  entities.spawn_batch(10'000, A{1}, Position{});
  step(entities);
  const Entity ann = entities.spawn(A{2}, Diary{{"rain", "more rain"}}, Note{{"call"}});
  entities.rename(ann, "ann");
  entities.move(ann, 3);
  entities.send(Ping{9}, 3);
  return entities;
}

TEST(Snapshot, AProgramThatLacksAComponentLosesNothingOfIt) {
  const Entities original = village();
  Shelf first;
  first.save(original);
  const Entities stranger = first.load(Schema());
  EXPECT_EQ(stranger.hash(), original.hash());
  EXPECT_EQ(stranger.schema()["d"].implies, std::vector{stranger.schema()["health"].id});

  Shelf second;
  second.save(stranger);
  const Entities back = second.load(original.schema());
  EXPECT_EQ(back.hash(), original.hash());
  EXPECT_EQ(back.get<Diary>(back.named("ann"))->all.at(1), "more rain");
  EXPECT_EQ(back.get<Note>(back.named("ann"))->all.at(0), "call");
  ASSERT_EQ(back.events<Ping>(3).size(), 1U);
  EXPECT_EQ(back.events<Ping>(3)[0].value, 9);
}

struct OldBag {
  std::int32_t coins = 0, stones = 0;
  std::string label;

  static auto describe() {
    return Record<OldBag>("bag")
        .field("coins", &OldBag::coins)
        .field("stones", &OldBag::stones)
        .field("label", &OldBag::label);
  }
};

struct NewBag {
  std::string label;
  double weight = 1.5;
  std::int16_t coins = 0;

  static auto describe() {
    return Record<NewBag>("bag")
        .field("label", &NewBag::label)
        .field("weight", &NewBag::weight)
        .field("coins", &NewBag::coins);
  }
};

TEST(Snapshot, FieldsLoadByNameAndWhatNoLongerFitsIsRefused) {
  Entities old;
  old.define<OldBag>();
  const Entity entity = old.spawn(OldBag{7, 8, "silk"});
  Schema schema;
  schema.define<NewBag>();
  Shelf shelf;
  shelf.save(old);
  const NewBag bag = *shelf.load(schema).get<NewBag>(entity);
  EXPECT_EQ(std::tuple(bag.label, bag.weight, bag.coins), std::tuple("silk", 1.5, 7));

  old.write<OldBag>(entity)->coins = 40'000;
  shelf.save(old);
  EXPECT_THAT(error_of([&] { (void)shelf.load(schema); }), HasSubstr("\"bag\" has changed"));
}

TEST(Snapshot, OnlyThePagesThatWereWrittenAreNew) {
  Entities entities = village();
  Shelf shelf;
  shelf.save(entities);
  entities.write<A>(Entity(5000))->value = 3;
  EXPECT_EQ(shelf.save(entities), 1U);
}

TEST(Snapshot, AnyDamageIsRefused) {
  const Entities entities = village();
  Shelf shelf;
  shelf.save(entities);
  std::vector<std::string*> pieces = {&shelf.index};
  for (auto& page : shelf.pages) pieces.push_back(&page.second);
  for (std::string* piece : pieces) {
    const std::string whole = *piece;
    for (const std::size_t at : {std::size_t{0}, whole.size() / 2, whole.size() - 1}) {
      (*piece)[at] ^= 0x10;
      EXPECT_THROW((void)shelf.load(entities.schema()), Error);
      *piece = whole.substr(0, at);
      EXPECT_THROW((void)shelf.load(entities.schema()), Error);
      *piece = whole;
    }
  }
}

struct Wayward {
  double reach = std::numeric_limits<double>::infinity();
  std::int32_t legs = 0;

  static auto describe() {
    return Record<Wayward>("wayward")
        .field("reach", &Wayward::reach, {.max = std::numeric_limits<double>::infinity()})
        .field("legs", &Wayward::legs, {.min = 1});
  }
};

TEST(StoredDefaults, NeverFailALoad) {
  Schema schema;
  schema.define<Wayward>();
  Entities entities(schema);
  entities.spawn(Wayward{2, 4});
  Shelf shelf;
  shelf.save(entities);
  const Entities loaded = shelf.load(Schema());
  EXPECT_EQ(loaded.hash(), entities.hash());
  EXPECT_EQ(description_of(*loaded.schema()["wayward"].type), description_of(*type_of<Wayward>()));
}

}  // namespace
}  // namespace corrie::samples
