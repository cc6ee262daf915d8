#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "ecs/samples.hpp"
#include "flavour/edit.hpp"
#include "flavour/spawn.hpp"

namespace corrie::samples {
namespace {

using testing::HasSubstr;

using Speed = Number<'s'>;  // an invariant

struct Shape {
  std::vector<double> corners;

  static auto describe() { return Record<Shape>("shape").field("corners", &Shape::corners); }
};

struct Perimeter {
  double length = 0;
};

template <char Name>
struct Fires {
  std::vector<FlavourId> shots;

  static auto describe() {
    return Record<Fires>(std::string{Name}, Form::single).field("shots", &Fires::shots);
  }
};
using Gun = Fires<'g'>;    // an invariant
using Ammo = Fires<'m'>;   // a component
using Spare = Fires<'x'>;  // sparse
using Shot = Fires<'e'>;   // an event

struct Home {
  Vec3 at;
  double luck = 0;

  static auto describe() {
    return Record<Home>("home").field("at", &Home::at).field("luck", &Home::luck);
  }
};

struct Flavoured : testing::Test {
  int inferences = 0;
  Schema schema = sample_entities().schema();
  Entities entities;
  Flavours flavours;

  Flavoured() {
    schema.define<Speed>(Role::invariant);
    schema.define<Shape>(Role::invariant);
    schema.define<Gun>(Role::invariant);
    schema.define<Ammo>();
    schema.define<Spare>(Role::sparse);
    schema.define<Shot>(Role::event);
    schema.define<Home>();
    schema.infer<Shape, Perimeter>([this](const Shape& shape) {
      ++inferences;
      if (shape.corners.empty()) throw Error("it has no corners");
      return Perimeter{shape.corners.front() * 4};
    });
    schema.on_birth<Home>([](Home& home, Birth& birth) {
      home = {birth.position, home.luck + birth.dice.fraction()};
    });
  }

  void load(const Value& table) {
    entities = Entities(schema);
    flavours = Flavours(schema, table);
  }
  void change(const char* name, const Value& values, const std::vector<std::string>& unset = {}) {
    flavours = with_changes(flavours, schema, flavours[name], values, unset);
  }
  void erase(const char* name) { flavours = without(flavours, flavours[name], entities); }
  [[nodiscard]] Overrides overrides(const Value& values) const {
    return {Reader(values, "values"), entities.schema(), {}};
  }
  Entity make(const char* name, const Value& values = Value::table()) {
    return spawn(entities, flavours, 0, flavours[name], overrides(values));
  }
  void alter(Entity entity, const Amendment& amendment, const Value& values = Value::table()) {
    amend(entities, flavours, entity, amendment, overrides(values));
  }
  [[nodiscard]] std::int64_t speed_of(Entity entity) const {
    return flavours.get<Speed>(*entities.get<FlavourId>(entity))->value;
  }
  std::string refusal(const Value& table) {
    return error_of([&] { load(table); });
  }
};

Value square(double side) {
  return {{"corners", Value::array({side})}};
}

Value list(const char* name) {
  return Value::array({name});
}

TEST_F(Flavoured, AChangedBaseReachesEveryEntityThatDoesNotOverrideIt) {
  load({{"base", {{"s", 5}}}, {"derived", {{"base", "base"}, {"s", 9}}}});
  const Entity a = make("base");
  const Entity b = make("derived");
  const Flavours before = flavours;
  change("base", {{"s", 6}, {"health", {{"current", 3}}}});
  const Entity c = make("base");
  const Entity d = make("base", {{"r", 1}, {"a", 1}});

  entities = reloaded(entities);
  flavours = Flavours::from_binary(schema, flavours.to_binary());
  for (const Entity entity : {a, c, d}) EXPECT_EQ(speed_of(entity), 6);
  EXPECT_EQ(speed_of(b), 9);
  for (const Entity entity : {c, d}) EXPECT_EQ(entities.get<Health>(entity)->current, 3);
  for (const Entity entity : {a, b}) EXPECT_EQ(entities.get<Health>(entity), nullptr);

  flavours = before;
  EXPECT_EQ(speed_of(a), 5);
}

TEST_F(Flavoured, InheritsFieldByFieldAndStoresOnlyWhatIsSet) {
  const Value table = {
      {"calf", {{"base", "cow"}, {"health", {{"current", 2}}}, {"without", list("a")}}},
      {"cow", {{"health", {{"current", 8}, {"max", 9}}}, {"a", 1}, {"velocity", Vec3{1, 2, 3}}}}};
  load(table);
  EXPECT_EQ(flavours.to_value(), table);
  change("cow", {{"health", {{"max", 20}}}, {"velocity", {{"y", 5}}}});
  EXPECT_EQ(to_json(flavours.flattened(flavours["calf"])),
            R"({"velocity": [1.0, 5.0, 3.0], "health": {"current": 2.0, "max": 20.0}})");
  change("calf", Value::table(), {"health.current", "without"});
  EXPECT_EQ(flavours.flattened(flavours["calf"]), flavours.flattened(flavours["cow"]));
  EXPECT_THAT(error_of([&] { change("calf", Value::table(), {"a"}); }), HasSubstr("does not set"));
}

TEST_F(Flavoured, TheHashIsOfMeaningAndNotOfSpelling) {
  const auto hash = [&](const Value& kid) {
    return Flavours(schema, {{"old", {{"a", 1}}}, {"kid", kid}}).hash();
  };
  const Hash plain = hash({{"base", "old"}, {"velocity", Value::array({1, 2, 3})}});
  EXPECT_EQ(hash({{"velocity", {{"z", 3.0}, {"y", 2}, {"x", 1}}}, {"base", "old"}}), plain);
  EXPECT_NE(hash({{"base", "old"}, {"velocity", Vec3{1, 2, 4}}}), plain);
  // It reads the same today, but would not follow an edit of its base.
  EXPECT_NE(hash({{"base", "old"}, {"velocity", Vec3{1, 2, 3}}, {"a", 1}}), plain);
}

TEST_F(Flavoured, AShapeAndItsCacheAreSharedAndRebuiltOnlyWhereTheyChange) {
  load({{"spare", Value::table()},
        {"box", {{"shape", square(1)}}},
        {"heavy box", {{"base", "box"}, {"s", 1}}},
        {"slab", {{"shape", square(2)}}}});
  const auto cache = [&](const char* name) {
    return flavours.inferred<Shape, Perimeter>(flavours[name]);
  };
  flavours = with_copy(flavours, schema, flavours["slab"], "tile");
  EXPECT_EQ(flavours.get<Shape>(flavours["box"]), flavours.get<Shape>(flavours["heavy box"]));
  EXPECT_EQ(cache("tile"), cache("slab"));
  change("box", {{"s", 4}});
  erase("spare");
  EXPECT_EQ(inferences, 2);

  change("box", {{"shape", square(3)}});
  EXPECT_EQ(inferences, 3);
  EXPECT_EQ(cache("heavy box")->length, 12);
  EXPECT_EQ(cache("slab")->length, 8);
  EXPECT_EQ(refusal({{"flat", {{"shape", Value::table()}}}}),
            R"("shape" in [flavours.flat]: it has no corners)");
}

TEST_F(Flavoured, DeletingOneInUseIsRefusedSayingWhatUsesIt) {
  load({{"bolt", {{"g", list("bolt")}}},
        {"bow", {{"g", list("bolt")}}},
        {"dart", {{"base", "bolt"}}}});
  const Fires<'m'> ammo = {{flavours["bolt"]}};
  entities.rename(make("bolt"), "first");
  entities.spawn(ammo);
  entities.send(Shot{ammo.shots});
  EXPECT_EQ(error_of([&] { erase("bolt"); }),
            R"(flavour "bolt" cannot be deleted; it is used by "g" of flavour "bow", the base of )"
            R"(flavour "dart", entity "first", "m" of entity 2, an event "e")");
  EXPECT_EQ(flavours.size(), 3U);
}

TEST_F(Flavoured, DeletingOneRenumbersEveryReferenceAndChangesNoRow) {
  const Value rest = {{"bow", {{"g", list("bolt")}, {"m", list("bolt")}}},
                      {"bolt", Value::table()},
                      {"longbow", {{"base", "bow"}}}};
  const auto play = [&] {
    const Entity entity = make("longbow");
    entities.add(entity, Spare{{flavours["bow"], FlavourId(), flavours["bolt"]}});
    step(entities);
    entities.send(Shot{{flavours["bolt"]}});
  };
  load(rest);
  play();
  const std::pair never_had_it(flavours.hash(), entities.hash());

  Value all = rest;
  auto& members = *all.get_if<Value::Table>();
  members.insert(members.begin() + 1, {"unused", {{"g", list("unused")}}});
  load(all);
  play();
  const Entities fork = entities;
  erase("unused");
  EXPECT_EQ(std::pair(flavours.hash(), entities.hash()), never_had_it);
  EXPECT_EQ(flavours.name(flavours.get<Gun>(flavours["longbow"])->shots[0]), "bolt");
  EXPECT_EQ(fork.get<FlavourId>(Entity(1))->number, 4U);
}

TEST_F(Flavoured, AnEntityChangesFlavourKeepingItsValuesOrNot) {
  load({{"egg", {{"s", 0}, {"a", 1}, {"health", {{"current", 1}}}}},
        {"hen", {{"s", 3}, {"b", 2}, {"health", {{"current", 50}}}, {"home", Value::table()}}}});
  for (const bool keep : {true, false}) {
    const Entity entity = make("egg", {{"position", Vec3{1, 2, 3}}, {"r", 7}});
    alter(entity, {.flavour = flavours["hen"], .keep_values = keep});
    EXPECT_EQ(speed_of(entity), 3);
    EXPECT_EQ(entities.get<Health>(entity)->current, keep ? 1 : 50);
    EXPECT_EQ(entities.get<A>(entity), nullptr);
    EXPECT_EQ(entities.get<B>(entity)->value, 2);
    EXPECT_EQ(entities.get<Rare>(entity)->value, 7);
    EXPECT_EQ(entities.get<Home>(entity)->at, (Vec3{1, 2, 3}));
    EXPECT_EQ(entities.get<Position>(entity)->z, 3);
  }
}

TEST_F(Flavoured, SettingOneComponentChangesNoOther) {
  load({{"cow", {{"a", 1}, {"health", {{"max", 9}}}}}});
  const Entity cow = make("cow");
  step(entities), step(entities);
  alter(cow, {}, {{"health", {{"current", 4}}}});
  EXPECT_EQ(entities.get<Health>(cow)->max, 9);
  EXPECT_EQ(entities.query().changed<Health>().count(), 1U);
  EXPECT_EQ((entities.query().changed<A, Position, FlavourId>().count()), 0U);
}

TEST_F(Flavoured, RulesAddWhatIsImpliedAndRefuseWhatCannotGoTogether) {
  schema.imply("s", "velocity");
  schema.imply("velocity", "r");
  schema.always_together("a", "b");
  schema.never_together("r", "d");
  EXPECT_EQ(refusal({{"f", {{"b", 1}}}}),
            R"([flavours.f] has "b" without "a", and they always go together)");
  EXPECT_THAT(refusal({{"f", {{"s", 1}, {"d", Value::table()}}}}),
              HasSubstr(R"("d" and "r" (implied), and they never go together)"));
  EXPECT_THAT(refusal({{"f", {{"s", 1}, {"without", list("velocity")}}}}), HasSubstr("implies"));

  load({{"car", {{"s", 1}}}, {"wreck", {{"base", "car"}, {"without", list("s")}}}});
  const Entity car = make("car");
  EXPECT_NE(entities.get<Rare>(car), nullptr);
  EXPECT_EQ(entities.get<Velocity>(make("wreck")), nullptr);
  const Hash before = entities.hash();
  EXPECT_THROW(make("car", {{"a", 1}}), Error);
  EXPECT_THROW(flavours.spawn(entities, flavours["car"], {}, Diary{}), Error);
  EXPECT_THROW(alter(car, {}, {{"health", Value::table()}, {"d", Value::table()}}), Error);
  EXPECT_THROW(alter(car, {.removed = {schema["velocity"].id}}), Error);
  EXPECT_EQ(entities.hash(), before);
}

TEST_F(Flavoured, ConstructorsKnowThePlaceOfBirthAndRollSeededDice) {
  const auto lucks = [&](RealmIndex realm, int strangers) {
    load({{"cat", {{"home", {{"luck", 10}}}}}});
    std::vector<Entity> made(strangers);
    flavours.spawn_into(entities, made, 7, flavours["cat"]);
    made.resize(20);
    flavours.spawn_into(entities, made, realm, flavours["cat"]);
    std::set<double> all;
    for (const Entity entity : made) all.insert(entities.get<Home>(entity)->luck);
    return all;
  };
  const std::set<double> alone = lucks(0, 0);
  EXPECT_EQ(alone.size(), 20U);
  EXPECT_TRUE(*alone.begin() >= 10 && *alone.rbegin() < 11);
  EXPECT_EQ(lucks(3, 100), alone);

  const Home home =
      *entities.get<Home>(make("cat", {{"position", Vec3{4, 5, 6}}, {"home", {{"luck", -1}}}}));
  EXPECT_EQ(home.at, (Vec3{4, 5, 6}));
  EXPECT_EQ(home.luck, -1);
}

TEST_F(Flavoured, AQuerySpawnsFromAFlavourOnceItEnds) {
  load({{"bow", {{"g", list("bolt")}}}, {"bolt", {{"a", 4}}}});
  flavours.spawn(entities, flavours["bow"], {1, 0, 0});
  const FlavourColumn<Gun> guns = flavours.column<Gun>();
  entities.query().each([&](FlavourId flavour, const Position& at, Deferred& later) {
    flavours.spawn(later, guns[flavour]->shots[0], at, Velocity{{9, 0, 0}});
  });
  EXPECT_EQ((entities.query().with<A, Velocity, Position>().count()), 1U);
  EXPECT_FALSE(guns[flavours["bolt"]] || guns[FlavourId()] || guns[FlavourId{99}]);
}

TEST_F(Flavoured, BadDefinitionsAreNamed) {
  EXPECT_EQ(refusal({{"x", {{"base", "a"}}}, {"a", {{"base", "b"}}}, {"b", {{"base", "a"}}}}),
            R"(flavours form a cycle: "a" has the base "b" has the base "a")");
  EXPECT_THAT(refusal({{"cow", {{"base", "cwo"}}}}), HasSubstr(R"(did you mean "cow"?)"));
  EXPECT_THAT(refusal({{"f", {{"helth", 1}}}}), HasSubstr(R"(did you mean "health"?)"));
  EXPECT_THAT(refusal({{"f", {{"health", {{"max", std::nan("")}}}}}}), HasSubstr("not nan"));
  EXPECT_THAT(refusal({{"f", {{"rotation", Value::array({0, 0, 0, 0})}}}}), HasSubstr("length 1"));
  EXPECT_THAT(refusal({{"f", 3}}), HasSubstr("must be a table"));
  load({{"f", Value::table()}});
  EXPECT_THAT(error_of([&] { make("f", {{"s", 1}}); }), HasSubstr("is an invariant"));
  EXPECT_THAT(error_of([&] { change("f", {{"base", "f"}}); }), HasSubstr("cycle"));
}

TEST_F(Flavoured, ALongLineOfBasesIsNoTrouble) {
  Value::Table table;
  for (int at = 0; at < 20'000; ++at) {
    table.push_back({std::to_string(at), {{"base", std::to_string(at + 1)}}});
  }
  table.push_back({"20000", {{"s", 8}}});
  load(table);
  EXPECT_EQ(flavours.get<Speed>(flavours["0"])->value, 8);
}

TEST_F(Flavoured, DamagedBytesAreRefused) {
  load({{"cow", {{"health", {{"max", 9.5}}}}}});
  const std::string bytes = flavours.to_binary();
  EXPECT_EQ(Flavours::from_binary(schema, bytes).to_value(), flavours.to_value());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] ^= 1;
    EXPECT_THROW(Flavours::from_binary(schema, damaged), Error);
    EXPECT_THROW(Flavours::from_binary(schema, bytes.substr(0, at)), Error);
  }
}

}  // namespace
}  // namespace corrie::samples
