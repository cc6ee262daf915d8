#include "corrie/pieces.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "corrie/error.hpp"
#include "corrie/life.hpp"
#include "corrie/world.hpp"

namespace corrie::piece_tests {
namespace {

// Bedrock whose top is at y = 1.
World yard(WorldOptions options = {}) {
  options.size = options.size.value_or(Int3{32, 32, 32});
  options.threads = 1;
  World world(options);
  world.apply(Fill{Box{{}, {options.size->x, 1, options.size->z}}, "bedrock"});
  return world;
}

std::vector<Entity> pieces_of(const World& world) {
  std::vector<Entity> all;
  world.entities().query().with<Piece>().each([&](Entity entity) { all.push_back(entity); });
  return all;
}

template <class T>
T of(const World& world, Entity entity) {
  return *world.entities().get<T>(entity);
}

Value box_of(Int3 low, Int3 high, MaterialId made_of = material::rock) {
  return {{"low", low}, {"high", high}, {"material", made_of}};
}

Entity spawn(World& world, Vec3 position, Value::Array boxes, Value values = Value::table()) {
  values["voxels"] = {{"boxes", std::move(boxes)}};
  return world.apply(Spawn{.position = position, .values = values}).entities.at(0);
}

Entity spawn_ball(World& world, Vec3 position, double radius, Vec3 velocity = {}, double mass = 1) {
  if (!world.flavours().find("ball")) {
    world.apply(CreateFlavour{"ball",
                              {{"collider", {{"shape", "sphere"}, {"radius", radius}}},
                               {"rigid_body", {{"mass", mass}}}}});
  }
  return world.apply(Spawn{"ball", position, {}, "", {{"velocity", velocity}}}).entities.at(0);
}

void come_to_rest(World& world, int most = 2000) {
  world.step();
  for (int tick = 0; !world.at_rest(); tick += 10) {
    ASSERT_LT(tick, most);
    world.step(10);
  }
}

std::int64_t all_voxels(const World& world) {
  return world.summary().solid_voxels + world.summary().body_voxels;
}

constexpr Box column = {{16, 1, 16}, {17, 8, 17}};
constexpr Box neck = {{16, 7, 16}, {17, 8, 17}};
constexpr Box slab = {{12, 8, 12}, {21, 10, 21}};

World table(const char* top = "rock", const WorldOptions& options = {}) {
  World world = yard(options);
  world.apply(Fill{column, "rock"});
  world.apply(Fill{slab, top});
  return world;
}

TEST(Pieces, ASlabComesLooseOnTheSameTickByEveryRoute) {
  const std::vector<Command> routes = {
      {Fill{neck, "air"}},
      {Fill{neck, "air"}, 3},
      {Fill{Box{{0, 7, 0}, {32, 8, 32}}, "air"}},
      {Fill{Ball{{16, 7, 16}, 0.5}, "air"}},
      {Explode{{16, 7, 16}, 0.5}},
      {Call{"undo"}},
      Command::from({{"op", "explode"}, {"centre", Int3{16, 7, 16}}, {"radius", 0.5}})};
  std::vector<std::uint64_t> hashes;
  for (const Command& route : routes) {
    for (const bool propped : {false, true}) {
      World world = table();
      world.define_command("undo", [](World& own, const Value&, const std::string&) {
        own.apply(Fill{neck, "air"});
      });
      if (propped) {
        world.apply(Fill{Box{{20, 1, 20}, {21, 8, 21}}, "rock"});
        if (&route == &routes[2]) continue;  // it would cut that too
      }
      world.step(3);
      world.apply(route);
      world.step();
      EXPECT_EQ(world.summary().body_voxels, propped ? 0 : 162);
      EXPECT_EQ(world.summary().bodies, propped ? 0 : 1);
      if (!propped) hashes.push_back(world.hash());
    }
  }
  EXPECT_EQ(std::ranges::count(hashes, hashes[0]), routes.size());
}

TEST(Pieces, BedrockAndTheFloorAnchorAndOnlyFacesHold) {
  World world({.size = Int3{32, 32, 32}, .threads = 1});
  world.apply(Fill{Box{{2, 0, 2}, {3, 6, 3}}, "wood"});       // on the floor
  world.apply(Fill{Box{{8, 20, 8}, {9, 21, 9}}, "bedrock"});  // in the sky,
  world.apply(Fill{Box{{8, 14, 8}, {9, 20, 9}}, "wood"});     // with this under it
  world.apply(Fill{Box{{2, 6, 2}, {6, 7, 3}}, "wood"});       // an arm, which loses its root
  world.step();
  world.apply(Fill{Box{{2, 6, 2}, {3, 7, 3}}, "air"});
  world.apply(Fill{Box{{8, 14, 8}, {9, 15, 9}}, "air"});
  world.step();
  EXPECT_EQ(world.summary().body_voxels, 3);
  EXPECT_EQ(world.summary().solid_voxels, 6 + 1 + 5);
}

TEST(Pieces, WhatWasBuiltInMidAirStaysUntilItIsEdited) {
  World world = yard();
  world.apply(Fill{slab, "rock"});
  world.step(5);
  world.apply(Fill{Box{{2, 1, 2}, {4, 3, 4}}, "rock"});
  world.step(5);
  EXPECT_EQ(world.summary().body_voxels, 0);
  world.apply(Fill{Box{{12, 8, 12}, {13, 9, 13}}, "air"});
  world.step();
  EXPECT_EQ(world.summary().body_voxels, 161);
}

TEST(Pieces, ASmallBudgetOnlyPutsTheCutOff) {
  World world = table("rock", {.size = Int3{128, 32, 128}, .constants = {.fracture_budget = 1}});
  world.apply(Fill{Box{{2, 9, 2}, {126, 10, 126}}, "rock"});
  world.apply(Fill{neck, "air"});
  world.step();
  EXPECT_EQ(world.summary().body_voxels, 0);
  while (!world.at_rest() && world.summary().body_voxels == 0) world.step();
  EXPECT_EQ(world.summary().body_voxels, 124 * 124 + 81);
}

TEST(Pieces, ACutThatReachesAnAbsentColumnWaitsUntilItIsLoaded) {
  World world = yard({.size = Int3{256, 16, 32}});
  world.apply(Fill{Box{{8, 1, 8}, {9, 8, 9}}, "rock"});
  world.apply(Fill{Box{{8, 8, 8}, {240, 9, 10}}, "wood"});
  world.apply(Spawn{"", Vec3{8, 12, 8}, {}, "eye", {{"viewpoint", Value::table()}}});
  world.apply(SetStreaming{.radius = 16, .budget = 2});
  world.apply(Explode{{8, 4, 8}, 1});
  come_to_rest(world);
  EXPECT_EQ(world.summary().body_voxels, 0);
  world.apply(SetStreaming{.radius = 256, .budget = 8});
  world.step(2);
  EXPECT_EQ(world.summary().body_voxels, 232 * 2 + 2);
}

TEST(Pieces, OneFallsFreelyAndLiesAtItsTrueHeight) {
  World world = table("wood");
  world.apply(SetVoxels{.region = Box{{12, 9, 12}, {21, 10, 21}}, .solid = 500'000});
  world.apply(Fill{column, "air"});
  world.step(21);
  const Entity piece = pieces_of(world).at(0);
  EXPECT_NEAR(of<RigidBody>(world, piece).mass, 81 * 1.5 * 600, 0.1);
  EXPECT_NEAR(of<Position>(world, piece).y, 9 - 5. / 2, 0.02);
  come_to_rest(world);
  EXPECT_NEAR(of<Position>(world, piece).y, 2, 0.01);
  const Hit hit = world.realm(main_realm).raycast({16, 20, 16}, {0, -1, 0}, 30).value();
  EXPECT_EQ(hit.entity, piece);
  EXPECT_NEAR(hit.point.y, 2.5, 0.01);
}

TEST(Pieces, ARingFallsOverAPostThatJustFitsAndACupHoldsABallAndAnotherPiece) {
  World world = yard();
  world.apply(Fill{Box{{6, 1, 6}, {8, 8, 8}}, "rock"});
  const auto ring = [](int side, int height) {
    const int last = side - 1;
    return Value::Array{box_of({}, {side, height, 1}), box_of({0, 0, last}, {side, height, side}),
                        box_of({0, 0, 1}, {1, height, last}),
                        box_of({last, 0, 1}, {side, height, last})};
  };
  const Entity hoop = spawn(world, {7, 10, 7}, ring(4, 1));
  Value::Array cup = ring(8, 4);
  cup.push_back(box_of({1, 0, 1}, {7, 1, 7}));
  spawn(world, {20, 3, 20}, cup);
  const Entity cube = spawn(world, {18.5, 8, 18.5}, {box_of({}, {2, 2, 2})});
  const Entity ball = spawn_ball(world, {21.5, 8, 21.5}, 0.5);
  come_to_rest(world);
  EXPECT_NEAR(of<Position>(world, hoop).y, 1.5, 0.01);
  EXPECT_NEAR(of<Position>(world, cube).y, 3, 0.01);
  EXPECT_NEAR(of<Position>(world, ball).y, 2.5, 0.01);
}

TEST(Pieces, OneThatIsBuriedNeverLeavesThroughTheFloor) {
  World world = yard();
  const Entity piece = spawn(world, {12, 2, 12}, {box_of({}, {4, 2, 4}, material::wood)});
  come_to_rest(world);
  world.apply(Fill{Box{{8, 1, 8}, {16, 6, 16}}, "rock"});
  come_to_rest(world);
  EXPECT_GE(of<Position>(world, piece).y, 1.99);
}

TEST(Pieces, OneThatGoesOverTheSideIsStrandedAndStillCounts) {
  World world = yard({.constants = {.gravity = 500}});
  const Entity piece = spawn(world, {-5, 2, 12}, {box_of({}, {2, 2, 2})});
  come_to_rest(world);
  EXPECT_EQ(of<Piece>(world, piece).repose, Repose::stranded);
  EXPECT_EQ(world.summary().body_voxels, 8);
}

TEST(Pieces, AMaterialsStrengthSetsItsCapacityUnlessThatIsGiven) {
  const Materials materials =
      Materials::from({{"weak", {{"base", "rock"}, {"strength", 1000}}},
                       {"odd", {{"strength", 1000}, {"load_capacity", 7}}}});
  EXPECT_EQ(materials[materials.id("weak")].load_capacity, 100);
  EXPECT_EQ(materials[materials.id("odd")].load_capacity, 7);
}

TEST(Pieces, AFastBallDoesNotPassThroughAThinFallingSlab) {
  for (int shot = 0; shot < 10; ++shot) {
    World world = yard({.tick_rate = 60});
    const Entity wall = spawn(world, {20, 20, 16}, {box_of({}, {1, 8, 8})});
    const Entity ball = spawn_ball(world, {5 + 0.37 * shot, 20, 16}, 0.1, {150, 0, 0});
    world.step(20);
    EXPECT_LT(of<Position>(world, ball).x, of<Position>(world, wall).x);
  }
}

TEST(Pieces, EachPartOfOneThatIsDugKeepsItsVelocity) {
  World world = yard({.constants = {.gravity = 0}});
  const Entity beam = spawn(world, {16, 16.5, 16.5}, {box_of({}, {12, 1, 1})},
                            {{"velocity", Vec3{1, 0, 0}}, {"angular_velocity", Vec3{0, 0, 0.5}}});
  world.apply(Fill{Box{{18, 0, 0}, {19, 32, 32}}, "air"});
  ASSERT_EQ(pieces_of(world).size(), 2);
  EXPECT_EQ(of<Piece>(world, beam).voxels, 8);
  for (const Entity part : pieces_of(world)) {
    const double x = part == beam ? 14 : 20.5;
    EXPECT_NEAR(of<Position>(world, part).x, x, 1e-5);
    EXPECT_NEAR(of<Velocity>(world, part).x, 1, 1e-5);
    EXPECT_NEAR(of<Velocity>(world, part).y, 0.5 * (x - 16), 1e-5);
    EXPECT_NEAR(of<AngularVelocity>(world, part).z, 0.5, 1e-5);
  }
  world.apply(Explode{{16, 16, 16}, 8});
  EXPECT_EQ(world.summary().bodies, 0);
  EXPECT_EQ(world.summary().entities, 0);
}

TEST(Pieces, AnExplosionDigsABallAndThrowsWhatIsNear) {
  World world = yard();
  world.apply(Fill{Box{{0, 1, 0}, {32, 8, 32}}, "rock"});
  const Entity near = spawn_ball(world, {20.5, 8.5, 16.5}, 0.5);
  const Entity far = spawn_ball(world, {30.5, 8.5, 16.5}, 0.5);
  const Entity piece = spawn(world, {11, 9, 16.5}, {box_of({}, {2, 2, 2})});
  come_to_rest(world);
  World dug = world;
  dug.apply(Fill{Ball{{16, 7, 16}, 3}, "air"});
  world.apply(Explode{{16, 7, 16}, 3});
  EXPECT_EQ(world.summary().solid_voxels, dug.summary().solid_voxels);
  world.step(2);
  EXPECT_GT(of<Velocity>(world, near).x, 2);
  EXPECT_LT(of<Velocity>(world, piece).x, -1);
  EXPECT_EQ(of<Velocity>(world, far).x, 0);
}

TEST(Pieces, GlassShattersWhereRockDoesNot) {
  const auto dropped = [](MaterialId made_of, double height, bool shattering = true) {
    World world = yard({.constants = {.shattering = shattering}});
    spawn(world, {16, height + 2, 16}, {box_of({}, {8, 2, 8}, made_of)});
    come_to_rest(world);
    EXPECT_EQ(world.summary().body_voxels, 128);
    return world.summary().bodies;
  };
  // Glass bears 7.5 m/s, which is a fall of 5.6 m.
  EXPECT_EQ(dropped(material::glass, 4.5), 1);
  EXPECT_GT(dropped(material::glass, 20), 2);
  EXPECT_EQ(dropped(material::glass, 20, false), 1);
  EXPECT_EQ(dropped(material::rock, 20), 1);
}

TEST(Pieces, OneThatLiesStillIsBrokenByWhatFallsOnIt) {
  World world = yard();
  spawn(world, {16, 1.5, 16}, {box_of({}, {6, 1, 6}, material::glass)});
  come_to_rest(world);
  spawn_ball(world, {16, 8, 16}, 1, {0, -30, 0}, 1e5);
  world.step(20);
  EXPECT_GT(pieces_of(world).size(), 1);
  EXPECT_EQ(world.summary().body_voxels, 36);
}

TEST(Pieces, ADraughtAgreesWithArchimedes) {
  for (const double voxel : {1., 0.1}) {
    for (const double density : {50., 300., 600., 917., 1200.}) {
      WorldOptions options = {.voxel_size = voxel};
      const MaterialId made_of = options.materials.define({"stuff", {}, density, 1e9});
      World world = yard(options);
      world.apply(Pour{Box{{0, 1, 0}, {32, 11, 32}}});
      const Entity raft = spawn(world, Vec3{16, 14, 16} * voxel, {box_of({}, {9, 3, 7}, made_of)});
      come_to_rest(world);
      const double draught = 11 - (of<Position>(world, raft).y / voxel - 1.5);
      const double expected = density < 1000 ? 3 * density / 1000 : 10;
      EXPECT_NEAR(draught, expected, 0.05 * expected) << density << " at " << voxel;
    }
  }
}

TEST(Pieces, ARaftThatSleepsRisesAndFallsWithItsLake) {
  World world = yard({.constants = {.settle_after = 0.5}});
  world.apply(Pour{Box{{0, 1, 0}, {32, 5, 32}}});
  const Entity raft = spawn(world, {16, 5, 16}, {box_of({}, {6, 2, 6}, material::wood)});
  come_to_rest(world);
  EXPECT_TRUE(of<BodyState>(world, raft).asleep);
  world.apply(PourDepth{3});
  come_to_rest(world);
  EXPECT_NEAR(of<Position>(world, raft).y, 8 - 1.2 + 1, 0.05);
  world.apply(Drain{world.bounds()});
  EXPECT_FALSE(world.at_rest());
  come_to_rest(world);
  EXPECT_EQ(world.voxel({16, 1, 16}).material, material::wood);
}

TEST(Pieces, ACurrentCarriesOneAtItsOwnSpeed) {
  World world = yard({.size = Int3{8, 8, 128}});
  world.apply(Pour{Box{{0, 1, 0}, {8, 3, 128}}});
  for (int x = 0; x < 8; ++x) {
    world.apply(Pump{{x, 1, 127}, {x, 1, 0}, 50'000, std::to_string(x)});
  }
  world.step(1500);
  const Entity raft = spawn(world, {4, 3, 40}, {box_of({}, {3, 1, 3}, material::wood)});
  world.step(200);
  const double depth =
      world.map(MapLayer::depth).at(4, static_cast<int>(of<Position>(world, raft).z));
  const double speed = 0.05 * 20 / depth;
  EXPECT_NEAR(of<Velocity>(world, raft).z, speed, 0.1 * speed);
  EXPECT_NEAR(of<Velocity>(world, raft).x, 0, 0.02);
}

TEST(Pieces, OneThatSettlesDamsTheWater) {
  World world = yard({.size = Int3{32, 24, 8}, .constants = {.settle_after = 1}});
  world.apply(Fill{Box{{15, 10, 0}, {17, 14, 8}}, "rock"});
  world.apply(Fill{Box{{15, 1, 3}, {16, 10, 4}}, "rock"});
  world.apply(PourDepth{0.5});
  world.apply(Fill{Box{{15, 1, 3}, {16, 10, 4}}, "air"});
  const std::int64_t solid = all_voxels(world);
  for (int tick = 0; tick < 150; ++tick) {
    world.step();
    ASSERT_EQ(all_voxels(world), solid);
    ASSERT_TRUE(world.water_ledger().balances());
  }
  EXPECT_EQ(world.summary().entities, 0);
  come_to_rest(world, 5000);
  const float downstream = world.map(MapLayer::depth).at(25, 4);
  world.apply(Pour{Box{{0, 2, 0}, {15, 4, 8}}});
  world.step(300);
  EXPECT_GT(world.map(MapLayer::depth).at(5, 4), 2.4);
  EXPECT_EQ(world.map(MapLayer::depth).at(25, 4), downstream);
}

TEST(Pieces, WhatFallsDownAShaftLeavesItsFloorAndLosesNothing) {
  for (const char* stuff : {"soil", "sand"}) {
    World world = yard({.size = Int3{5, 330, 5}, .constants = {.settle_after = 0.2}});
    world.apply(Fill{Box{{0, 1, 0}, {5, 330, 5}}, "rock"});
    world.apply(Fill{Box{{2, 1, 2}, {3, 2, 3}}, "lamp"});
    world.apply(Fill{Box{{2, 2, 2}, {3, 330, 3}}, "air"});
    world.apply(Fill{Box{{1, 302, 1}, {4, 330, 4}}, "air"});
    world.apply(Fill{Box{{2, 302, 1}, {3, 304, 3}}, "rock"});
    world.apply(Fill{Box{{2, 304, 2}, {3, 324, 3}}, stuff});
    world.apply(Fill{Box{{2, 302, 1}, {3, 304, 3}}, "air"});
    const std::int64_t solid = all_voxels(world);
    come_to_rest(world);
    EXPECT_EQ(world.summary().solid_voxels, solid) << stuff;
    EXPECT_EQ(world.voxel({2, 1, 2}).material, material::lamp);
    for (int y = 2; y < 22; ++y) {
      EXPECT_EQ(world.voxel({2, y, 2}).material, world.materials().id(stuff)) << y;
    }
  }
}

TEST(Pieces, SandThatIsFallingWhenItsRealmSleepsLandsWholeWhenItWakes) {
  World world = yard();
  const RealmId mine = world.open_realm(
      {.size = {3, 322, 3}, .when_unobserved = Unobserved::sleep, .sleep_after = 40});
  world.apply(mine, Fill{world.realm(mine).bounds(), "rock"});
  world.apply(mine, Fill{Box{{1, 0, 1}, {2, 1, 2}}, "glass"});
  world.apply(mine, Fill{Box{{1, 301, 1}, {2, 321, 2}}, "sand"});
  world.apply(mine, Fill{Box{{1, 1, 1}, {2, 301, 2}}, "air"});
  const std::int64_t solid = world.summary().solid_voxels;
  world.step(1000);
  EXPECT_EQ(world.realm(mine).state(), RealmState::dormant);
  EXPECT_EQ(world.realm(mine).query().with<Grain>().count(), 20);

  world.apply(mine, Pin{});
  come_to_rest(world);
  EXPECT_EQ(world.summary().solid_voxels, solid);
  for (int y = 0; y <= 20; ++y) {
    EXPECT_EQ(world.realm(mine).voxel({1, y, 1}).material,
              y == 0 ? material::glass : material::sand);
  }
}

TEST(Pieces, OneCarriesItsWaterAndItsHeatAndDropsItsPlants) {
  World world = table("soil", {.constants = {.conduction = 0, .shattering = false}});
  world.apply(Tune{{{"soaking", 1000}, {"evaporation_rate", 0}}});
  world.apply(CreateFlavour{"fern", {{"plant", Value::table()}}});
  const Entity fern = world.apply(Spawn{"fern", Vec3{14.5, 10.5, 14.5}}).entities.at(0);
  for (int tick = 0; tick < 40; ++tick) {
    world.apply(Pour{Box{{12, 10, 12}, {21, 11, 21}}, 5000});
    world.step();
  }
  world.apply(Drain{world.bounds()});
  world.apply(Heat{slab, 118});
  const auto soaked_in = [&](const Box& box) {
    std::int64_t sum = 0;
    for (const Units units : world.layer(Layer::soaked, box).values()) sum += units;
    return sum;
  };
  const std::int64_t soaked = soaked_in(slab);
  ASSERT_GT(soaked, 0);
  const WaterLedger before = world.water_ledger();
  world.apply(Tune{{{"soaking", 0}}});
  world.apply(Fill{column, "air"});
  world.step();
  const Piece piece = of<Piece>(world, pieces_of(world).at(0));
  EXPECT_EQ(piece.soaked, soaked);
  EXPECT_NEAR(piece.heat, 118, 0.1);
  EXPECT_TRUE(of<Growth>(world, fern).dead);
  EXPECT_LT(of<Position>(world, fern).y, 2);

  World emptied = world;
  emptied.apply(Destroy{pieces_of(world)[0]});
  EXPECT_EQ(emptied.water_ledger().removed - before.removed, soaked);
  EXPECT_TRUE(emptied.water_ledger().balances());

  world.apply(Tune{{{"settle_after", 0.5}}});
  for (int tick = 0; tick < 100; ++tick) {
    world.step();
    const WaterLedger now = world.water_ledger();
    ASSERT_TRUE(now.balances() && world.energy_ledger().balances() &&
                world.biomass_ledger().balances());
    ASSERT_TRUE(now.added == before.added && now.removed == before.removed);
  }
  EXPECT_EQ(soaked_in({{12, 2, 12}, {21, 3, 21}}), soaked);
  EXPECT_GT(world.voxel({14, 2, 14}).heat, 116.5);
}

TEST(Pieces, AnOverlongSpanAndAnOverloadedPillarGiveWayOnlyIfAsked) {
  const auto fallen = [](bool overloading, const std::vector<Fill>& parts) {
    World world = yard({.size = Int3{64, 32, 32}, .constants = {.overloading = overloading}});
    for (const Fill& part : parts) world.apply(part);
    const std::int64_t solid = all_voxels(world);
    come_to_rest(world);
    EXPECT_EQ(all_voxels(world), solid);
    double highest = 0;
    for (const Entity piece : pieces_of(world)) {
      highest = std::max(highest, of<Position>(world, piece).y);
    }
    EXPECT_LT(highest, 11.1);
    return world.summary().body_voxels;
  };
  // Rock one voxel deep can stand out 35 m.
  const auto shelf = [](int length) {
    return std::vector<Fill>{{Box{{0, 1, 0}, {4, 12, 8}}, "bedrock"},
                             {Box{{4, 11, 2}, {4 + length, 12, 6}}, "rock"}};
  };
  EXPECT_EQ(fallen(true, shelf(30)), 0);
  EXPECT_EQ(fallen(true, shelf(45)), 4 * 45);
  EXPECT_EQ(fallen(false, shelf(45)), 0);
  const std::vector<Fill> pillar = {{Box{{16, 1, 16}, {17, 11, 17}}, "soil"},
                                    {Box{{13, 11, 13}, {20, 13, 20}}, "rock"}};
  EXPECT_GE(fallen(true, pillar), 98);
  EXPECT_EQ(fallen(false, pillar), 0);
}

TEST(Pieces, AMillionVoxelsBreakOffFallSplitAndSettle) {
  World world = yard({.size = Int3{128, 128, 128}, .constants = {.settle_after = 0.1}});
  world.apply(Fill{Box{{60, 1, 60}, {61, 4, 61}}, "rock"});
  world.apply(Fill{Box{{10, 4, 10}, {110, 104, 110}}, "rock"});
  world.apply(Fill{Box{{60, 1, 60}, {61, 4, 61}}, "air"});
  world.step(2);
  EXPECT_EQ(world.summary().body_voxels, 1'000'000);
  world.apply(Fill{Box{{40, 1, 0}, {42, 128, 128}}, "air"});
  EXPECT_EQ(world.summary().bodies, 2);
  come_to_rest(world);
  EXPECT_EQ(world.summary().solid_voxels, 128 * 128 + 980'000);
  EXPECT_EQ(world.map(MapLayer::ground).at(100, 100), 101);
}

TEST(Pieces, OneKeepsItsVoxelsInACopyOfItsRealmAndThroughATeleport) {
  World world = table();
  world.apply(Fill{column, "air"});
  world.step(5);
  const Entity piece = pieces_of(world).at(0);
  const RealmView copy = world.realm(world.open_realm({.name = "copy", .like = "main"}));
  world.step(5);
  world.apply(Teleport{piece, "copy", Vec3{16.5, 20, 16.5}});
  come_to_rest(world);
  EXPECT_EQ(world.realm(main_realm).summary().body_voxels, 0);
  EXPECT_EQ(copy.summary().body_voxels, 324);
  EXPECT_NEAR(of<Position>(world, piece).y, 4, 0.02);
}

TEST(Pieces, BoxesThatMakeNoSenseAreRefusedAndChangeNothing) {
  World world = yard();
  const Entity piece = spawn(world, {8, 8, 8}, {box_of({}, {2, 2, 2})});
  const std::uint64_t before = world.hash();
  for (const Value::Array& boxes :
       std::vector<Value::Array>{{},
                                 {box_of({2, 0, 0}, {1, 1, 1})},
                                 {box_of({}, {2, 2, 2}), box_of({1, 1, 1}, {3, 3, 3})},
                                 {box_of({}, {1, 1, 1}, 99)},
                                 {box_of({}, {100'000, 1, 100'000})},
                                 {{{"high", Int3{1, 1, 1}}, {"own", 1}}}}) {
    EXPECT_THROW(spawn(world, {}, boxes), Error);
    EXPECT_THROW(world.apply(Set{piece, {{"voxels", {{"boxes", boxes}}}}}), Error);
  }
  EXPECT_THROW(world.apply(Explode{{8, 8, 8}, -1}), Error);
  EXPECT_THROW(world.apply(Explode{{8, 8, 8}, 1, NAN}), Error);
  EXPECT_EQ(world.hash(), before);
}

}  // namespace
}  // namespace corrie::piece_tests
