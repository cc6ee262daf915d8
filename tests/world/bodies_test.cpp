#include <gmock/gmock.h>

#include <cmath>

#include "corrie/error.hpp"
#include "corrie/world.hpp"

namespace corrie {
namespace {

World yard() {
  World world({.size = Int3{16, 16, 16}, .threads = 1});
  world.apply(Fill{Box{{0, 0, 0}, {16, 1, 16}}, "rock"});
  world.apply(
      CreateFlavour{"crate", {{"collider", Value::table()}, {"rigid_body", Value::table()}}});
  return world;
}

Entity crate_at(World& world, Vec3 position) {
  return world.apply(Spawn{"crate", position}).entities.at(0);
}

TEST(WorldBodies, QueriesSeeOnlyTheirOwnRealm) {
  World world = yard();
  const RealmView other = world.realm(world.open_realm({.name = "other"}));
  const RealmView here = world.realm(main_realm);
  const Entity crate = crate_at(world, {8, 5, 8});
  const Collider ball = {{.shape = ShapeKind::sphere}};
  EXPECT_EQ(here.raycast({8, 9, 8}, {0, -2, 0}, 20).value().entity, crate);
  EXPECT_NEAR(here.raycast({8, 9, 8}, {0, -1, 0}, 20, {.except = crate}).value().distance, 8, 1e-4);
  EXPECT_NEAR(here.sweep(ball, {8, 9, 8}, {}, {0, -1, 0}, 20).value().distance, 3, 2e-3);
  EXPECT_EQ(here.overlap(ball, {8, 5.9, 8}).size(), 1);
  EXPECT_FALSE(other.raycast({8, 9, 8}, {0, -1, 0}, 20));
  world.apply(Teleport{crate, "other"});
  EXPECT_TRUE(here.overlap(ball, {8, 5.9, 8}).empty());
  EXPECT_EQ(other.overlap(ball, {8, 5.9, 8}).at(0).entity, crate);
}

TEST(WorldBodies, ASystemHearsOfALandingAndCanThrowTheSleeper) {
  World world = yard();
  const Entity crate = crate_at(world, {8, 4, 8});
  std::vector<Contact> heard;
  world.add_system(
      {.name = "throw", .reads = {"contact"}, .writes = {"velocity"}, .run = [&](Tick& tick) {
         for (const Contact& contact : tick.events<Contact>()) heard.push_back(contact);
         if (tick.number() == 61) tick.write<Velocity>(crate)->y = 5;
       }});
  world.step(60);
  EXPECT_TRUE(world.at_rest());
  ASSERT_EQ(heard.size(), 1);
  EXPECT_EQ(heard[0].b, crate);
  EXPECT_NEAR(heard[0].speed, 5, 0.1);
  world.step(20);
  EXPECT_NEAR(world.entities().get<Position>(crate)->y, 4, 0.02);
}

TEST(WorldBodies, ANewColliderReachesSleepersAndABadOneChangesNothing) {
  World world = yard();
  const Entity crate = crate_at(world, {8, 1.5, 8});
  world.step(20);
  const std::uint64_t before = world.hash();
  EXPECT_THROW(world.apply(SetFlavour{"crate", {{"collider", {{"shape", "hull"}}}}}), Error);
  EXPECT_THROW(world.apply(Set{crate, {{"joint", {{"to", crate.id()}}}}}), Error);
  EXPECT_EQ(world.hash(), before);
  World fork = world;
  fork.apply(SetFlavour{"crate", {{"collider", {{"size", Vec3{1, 0.5, 1}}}}}});
  fork.step(40);
  EXPECT_NEAR(fork.entities().get<Position>(crate)->y, 1.25, 0.005);
  EXPECT_EQ(world.hash(), before);
}

TEST(WorldBodies, ACopyOfARealmInMidCollisionRunsAsTheOriginalDoes) {
  World world = yard();
  std::vector<Entity> crates(8);
  for (int n = 0; n < 8; ++n) crates[n] = crate_at(world, {8 + 0.3 * n, 2 + 1.1 * n, 8});
  world.apply(Set{crates[7], {{"joint", {{"kind", "ball"}, {"to", crates[6].id()}}}}});
  world.step(25);
  const RealmId copy = world.open_realm({.name = "copy", .like = "main"});
  world.step(40);
  const auto places = [&](RealmId realm) {
    std::vector<Vec3> all;
    world.realm(realm).query().each([&](const Position& position) { all.push_back(position); });
    return all;
  };
  EXPECT_EQ(places(copy), places(main_realm));
  EXPECT_LT(world.entities().get<Position>(crates[7])->y, 6);
}

TEST(WorldBodies, ASystemThatWritesNonsenseIsToldWhereAndTheRestGoOn) {
  World world = yard();
  const Entity bad = crate_at(world, {4, 9, 8});
  const Entity good = crate_at(world, {8, 9, 8});
  world.add_system({.name = "spoil", .writes = {"velocity"}, .run = [&](Tick& tick) {
                      tick.write<Velocity>(bad)->x = NAN;
                      tick.write<Velocity>(good)->x = 2;
                    }});
  EXPECT_THAT([&] { world.step(); }, testing::ThrowsMessage<Error>(
                                         testing::HasSubstr("entity " + std::to_string(bad.id()))));
  EXPECT_NEAR(world.entities().get<Position>(good)->x, 8.1, 1e-6);
}

TEST(WorldBodies, WhatASystemSpawnsDestroysOrStripsIsFollowed) {
  World world = yard();
  const Entity low = crate_at(world, {8, 1.5, 8});
  const Entity high = crate_at(world, {8, 2.5, 8});
  const Entity falling = crate_at(world, {4, 15, 4});
  world.add_system({.name = "meddle", .run = [&](Tick& tick) {
                      if (tick.number() == 20) tick.later().remove<RigidBody>(falling);
                      if (tick.number() == 30) tick.later().destroy(low);
                    }});
  world.step(80);
  EXPECT_NEAR(world.entities().get<Position>(high)->y, 1.5, 0.005);
  EXPECT_NEAR(world.entities().get<Position>(falling)->y, 12.5, 0.02);
  EXPECT_EQ(world.summary().bodies, 1);
}

TEST(WorldBodies, ASleeperFallsWhenTheSandUnderItRunsAway) {
  World world = yard();
  world.apply(Fill{Box{{5, 1, 5}, {12, 5, 12}}, "rock"});
  world.apply(Fill{Box{{8, 4, 8}, {9, 5, 9}}, "sand"});
  world.apply(SetFlavour{"crate", {{"collider", {{"size", Vec3{0.5, 0.5, 0.5}}}}}});
  const Entity crate = crate_at(world, {8.5, 5.25, 8.5});
  world.step(30);
  ASSERT_TRUE(world.at_rest());
  world.apply(Fill{Box{{8, 1, 8}, {9, 3, 9}}, "air"});
  world.step(30);
  ASSERT_TRUE(world.entities().get<BodyState>(crate)->asleep);
  world.apply(Fill{Box{{8, 3, 8}, {9, 4, 9}}, "air"});
  world.step(100);
  EXPECT_LT(world.entities().get<Position>(crate)->y, 2.3);
}

TEST(WorldBodies, TheGridAndPhysicsNeverMoveOneEntity) {
  World world = yard();
  const Entity crate = crate_at(world, {8, 1.5, 8});
  EXPECT_THROW(world.apply(Set{crate, {{"mover", Value::table()}}}), Error);
  world.apply(CreateFlavour{"ox", {{"collider", Value::table()}, {"mover", Value::table()}}});
  const Entity ox = world.apply(Spawn{"ox", Vec3{2.5, 1.5, 2.5}}).entities.at(0);
  world.apply(Move{ox, Int3{5, 1, 2}});
  world.step(200);
  EXPECT_EQ(world.realm(main_realm).raycast({5.5, 9, 2.5}, {0, -1, 0}, 20).value().entity, ox);
}

}  // namespace
}  // namespace corrie
