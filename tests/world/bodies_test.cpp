#include <gtest/gtest.h>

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

}  // namespace
}  // namespace corrie
