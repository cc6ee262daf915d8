#include <cmath>
#include <map>

#include "corrie/error.hpp"
#include "life/paddock.hpp"

namespace corrie {
namespace {

Value movers() {
  return {{"walker", {{"mover", {{"mass", 10}, {"carry", 5}}}, {"health", Value::table()}}},
          {"cart", {{"mover", {{"jump", 0}, {"swim", 0}, {"drop", 1}}}}},
          {"smoke", {{"mover", {{"kind", "gas"}}}}},
          {"stone", {{"mover", {{"kind", "item"}, {"mass", 3}}}}},
          {"arrow", {{"mover", {{"kind", "projectile"}}}, {"weapon", {{"damage", 30}}}}}};
}

TEST(GridMovement, AFallTakesTheTimeThatGravitySaysAndHurts) {
  Paddock field(movers(), {4, 44, 4});
  const Entity walker = field.put("walker", {1, 11, 1});
  int ticks = 0;
  for (; field.where(walker).y > 1; ++ticks) field.step();
  EXPECT_NEAR(ticks / 20., std::sqrt(2 * 9.5 / 5), 0.08);
  field.step(5);
  EXPECT_NEAR(field.of<Health>(walker).current, 100 - 10 * (9.5 - 3), 5);
}

TEST(GridMovement, ForceMassAndFrictionGiveTheDistancesOfMechanics) {
  Paddock field(movers(), {80, 4, 4});
  const Entity walker = field.put("walker", {0, 1, 1});
  field.apply(Move{.entity = walker, .force = Vec3{40, 0, 0}});  // friction holds 50 N
  field.step(40);
  EXPECT_EQ(field.where(walker).x, 0);
  field.apply(Move{.entity = walker, .force = Vec3{100, 0, 0}});
  field.step(40);
  EXPECT_NEAR(field.of<Velocity>(walker).x, 10, 1e-9);
  field.apply(Move{.entity = walker, .force = Vec3{}});
  field.step(60);
  EXPECT_EQ(field.where(walker).x, 20);
  EXPECT_EQ(field.of<Velocity>(walker).x, 0);

  field.apply(Set{walker, {{"mover", {{"max_speed", 3}}}, {"velocity", Vec3{15, 0, 0}}}});
  field.step();
  EXPECT_NEAR(field.of<Velocity>(walker).x, 3, 1e-9);
}

TEST(GridMovement, AStepHasProgressAndTurnsTheWalker) {
  Paddock field(movers());
  const Entity walker = field.put("walker", {5, 1, 5});
  field.apply(Act{walker, Deed::step, {0, 0, -1}});
  field.step(6);
  EXPECT_EQ(field.where(walker), (Int3{5, 1, 4}));
  const auto& transit = field.of<Transit>(walker);
  EXPECT_EQ(transit.facing, (Int3{0, 0, -1}));
  EXPECT_NEAR(transit.shown_at(field.of<Position>(walker), 1).z, 5, 1e-9);
}

TEST(GridMovement, NoMoveCutsACornerOrTakesTwoAxesWhenThatIsOff) {
  Paddock field(movers());
  field.fill({6, 1, 5}, {7, 5, 6}, "rock");
  const Entity walker = field.put("walker", {5, 1, 5});
  const Entity stone = field.put("stone", {5, 1, 5}, {{"velocity", Vec3{12, 0, 12}}});
  field.apply(Act{walker, Deed::step, {1, 0, 1}});
  field.step(20);
  EXPECT_EQ(field.where(walker), (Int3{5, 1, 5}));
  EXPECT_EQ(field.where(stone).x, 5);

  field.apply(Tune{{{"simultaneous_movement", 0}}});
  field.fill({0, 1, 9}, {16, 2, 16}, "rock");
  field.apply(Move{walker, Int3{12, 2, 12}});
  for (int tick = 0; tick < 300; ++tick) {
    const Int3 before = field.where(walker);
    field.step();
    const Int3 step = field.where(walker) - before;
    ASSERT_LE(std::abs(step.x) + std::abs(step.y) + std::abs(step.z), 1);
  }
  EXPECT_EQ(field.where(walker), (Int3{12, 2, 12}));
}

TEST(GridMovement, AContestFavoursNoIdAndNoDirection) {
  std::array<int, 4> by_side{}, by_id{};
  constexpr int contests = 400;
  for (int seed = 0; seed < contests; ++seed) {
    Paddock field(movers(), {3, 3, 3}, {}, seed);
    std::array<Entity, 4> rivals;
    for (std::size_t id = 0; id < 4; ++id) {
      const Int3 side = compass[(id + seed) % 4 * 2];
      rivals[id] = field.put("walker", Int3{1, 1, 1} + side);
      field.apply(Act{rivals[id], Deed::step, Int3{} - side});
    }
    field.step();
    for (std::size_t id = 0; id < 4; ++id) {
      const int won = field.where(rivals[id]) == Int3{1, 1, 1} ? 1 : 0;
      by_id[id] += won;
      by_side[(id + seed) % 4] += won;
    }
  }
  EXPECT_EQ(by_id[0] + by_id[1] + by_id[2] + by_id[3], contests);
  for (const auto& wins : {by_side, by_id}) {
    for (const int count : wins) EXPECT_NEAR(count, contests / 4., 30);  // 3.5 deviations
  }
}

TEST(GridMovement, ASharedVoxelIsKeptByLotAndTheOtherStaysIndoors) {
  int kept_by_first = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Paddock field(movers(), {5, 8, 3}, {}, seed);
    field.fill({0, 1, 0}, {5, 6, 3}, "rock");
    field.fill({0, 1, 1}, {5, 2, 2}, "air");
    const Entity first = field.put("walker", {1, 1, 1});
    const Entity second = field.put("walker", {1, 1, 1});
    const Entity walled = field.put("walker", {4, 1, 1});
    field.fill({4, 1, 1}, {5, 2, 2}, "rock");
    field.step();
    EXPECT_EQ(std::abs(field.where(first).x - field.where(second).x), 1);
    EXPECT_EQ(field.where(walled), (Int3{3, 1, 1}));
    kept_by_first += field.where(first).x == 1 ? 1 : 0;
  }
  EXPECT_NEAR(kept_by_first, 50, 18);
}

TEST(GridMovement, TwoPassInACorridorAndEachSaysHowItEnded) {
  Paddock field(movers(), {16, 2, 1});
  const Entity west = field.put("walker", {1, 1, 0});
  const Entity east = field.put("walker", {12, 1, 0}, {{"mover", {{"speed", 1.3}}}});
  field.apply(Move{west, Int3{12, 1, 0}});
  field.apply(Move{east, Int3{1, 1, 0}});
  EXPECT_FALSE(field.at_rest());
  EXPECT_EQ(std::ranges::count(field.watch<Halted>(250), true, &Halted::arrived), 2);
  EXPECT_EQ(field.where(west).x, 12);
  EXPECT_EQ(field.where(east).x, 1);
  EXPECT_TRUE(field.at_rest());

  field.fill({6, 1, 0}, {7, 2, 1}, "rock");
  field.apply(Move{west, Int3{2, 1, 0}});
  EXPECT_EQ(std::ranges::count(field.watch<Halted>(5), false, &Halted::arrived), 1);
}

TEST(GridMovement, AWalkCoversWhatItsSpeedSays) {
  for (const double speed : {1.9, 2.1, 7., 15.}) {
    Paddock field(movers(), {160, 2, 1});
    const Entity walker = field.put("walker", {0, 1, 0}, {{"mover", {{"speed", speed}}}});
    field.apply(Move{walker, Int3{159, 1, 0}});
    field.step(201);
    EXPECT_NEAR(field.of<Transit>(walker).shown_at(field.of<Position>(walker), 1).x,
                0.5 + 10 * speed, 1e-6);
  }
}

TEST(GridMovement, GasBearsNoOneAndSandSlidesOffAHead) {
  Paddock field(movers(), {3, 10, 3});
  field.put("smoke", {1, 1, 1});
  const Entity walker = field.put("walker", {1, 4, 1});
  field.step(100);
  EXPECT_EQ(field.where(walker).y, 1);
  field.fill({1, 4, 1}, {2, 5, 2}, "sand");
  field.step(100);
  EXPECT_EQ(field.summary().solid_voxels, 10);
  EXPECT_TRUE(field.at_rest());
}

TEST(GridMovement, NoArrowPassesThroughOneWhoWalksTowardIt) {
  for (int wait = 0; wait < 20; ++wait) {
    Paddock field(movers(), {16, 2, 1});
    const Entity walker = field.put("walker", {15, 1, 0}, {{"mover", {{"speed", 5}}}});
    field.apply(Move{walker, Int3{1, 1, 0}});
    field.step(wait);
    field.put("arrow", {0, 1, 0}, {{"velocity", Vec3{20, 0, 0}}});
    field.step(20);
    EXPECT_EQ(field.of<Health>(walker).current, 70) << wait;
  }
}

TEST(GridMovement, GasesRiseSwimmersSurfaceAndOthersSink) {
  Paddock field(movers(), {4, 12, 4});
  field.apply(Pour{{{0, 1, 0}, {4, 6, 4}}});
  const Entity smoke = field.put("smoke", {0, 7, 0});
  const Entity swimmer = field.put("walker", {2, 1, 2});
  const Entity cart = field.put("cart", {3, 8, 3});
  field.step(200);
  EXPECT_EQ(field.where(smoke).y, 11);
  EXPECT_EQ(field.where(swimmer).y, 5);
  EXPECT_EQ(field.where(cart).y, 1);
}

TEST(GridMovement, AJumpRisesItsHeightAndComesDownUnhurt) {
  Paddock field(movers());
  const Entity walker = field.put("walker", {5, 1, 5}, {{"mover", {{"jump", 2}}}});
  field.apply(Act{walker, Deed::jump});
  int highest = 0;
  for (int tick = 0; tick < 60; ++tick) {
    field.step();
    highest = std::max(highest, field.where(walker).y);
  }
  EXPECT_EQ(highest, 3);
  EXPECT_EQ(field.where(walker).y, 1);
  EXPECT_EQ(field.of<Health>(walker).current, 100);
}

TEST(GridMovement, ItemsAreCarriedUpToALimitAndDropped) {
  Paddock field(movers());
  const Entity walker = field.put("walker", {2, 1, 2});
  const Entity first = field.put("stone", {3, 1, 2});
  const Entity second = field.put("stone", {3, 1, 3});
  for (int tries = 0; tries < 2; ++tries) {
    field.apply(Act{walker, Deed::take});
    field.step(12);
  }
  field.apply(Move{walker, Int3{9, 1, 2}});
  field.step(100);
  EXPECT_EQ(LifeView(field).at({9, 1, 2}), (std::vector{walker, first}));
  EXPECT_EQ(field.where(second), (Int3{3, 1, 3}));
  field.apply(Act{walker, Deed::drop});
  field.step(12);
  field.apply(Move{walker, Int3{9, 1, 9}});
  field.step(100);
  EXPECT_EQ(field.where(first), (Int3{9, 1, 2}));
}

TEST(GridMovement, AProjectileStrikesTheFirstInItsWay) {
  Paddock field(movers());
  const Entity archer = field.put("walker", {1, 1, 2});
  const Entity near = field.put("walker", {5, 1, 2});
  const Entity far = field.put("walker", {7, 1, 2});
  const Entity arrow = field.put("arrow", {1, 1, 2}, {{"velocity", Vec3{20, 0, 0}}});
  field.step(20);
  EXPECT_FALSE(field.entities().alive(arrow));
  EXPECT_EQ(field.of<Health>(near).current, 70);
  EXPECT_EQ(field.of<Health>(archer).current + field.of<Health>(far).current, 200);
}

TEST(Paths, StepsRampsDropsAndWaterEachStopSomeMovers) {
  const Mover walker;
  const Mover cart = {.jump = 0, .drop = 1, .swim = 0};
  Paddock field(movers(), {12, 8, 1});
  const auto length = [&](const Mover& mover, int from_y, bool back = false) {
    const Int3 west = {0, 1, 0};
    const Int3 east = {11, from_y, 0};
    const auto way = LifeView(field).path(mover, back ? east : west, back ? west : east);
    return way ? std::ssize(*way) : -1;
  };
  field.fill({6, 1, 0}, {12, 2, 1}, "rock");
  EXPECT_EQ(length(walker, 2), 11);
  EXPECT_EQ(length(cart, 2), -1);
  field.apply(SetVoxels{.region = {{6, 1, 0}, {7, 2, 1}}, .gradient = Direction::east});
  EXPECT_EQ(length(cart, 2), -1);
  field.apply(SetVoxels{.region = {{6, 1, 0}, {7, 2, 1}}, .gradient = Direction::west});
  EXPECT_EQ(length(cart, 2), 11);
  field.fill({6, 1, 0}, {7, 2, 1}, "sand");
  EXPECT_EQ(length(cart, 2), 11);
  field.apply(SetVoxels{.region = {{8, 1, 0}, {9, 2, 1}}, .stackable = false});
  EXPECT_EQ(length(walker, 2), -1);

  field.fill({6, 1, 0}, {12, 4, 1}, "rock");
  EXPECT_EQ(length(walker, 4), -1);
  EXPECT_EQ(length(walker, 4, true), 11);
  EXPECT_EQ(length(cart, 4, true), -1);

  field.fill({0, 1, 0}, {12, 4, 1}, "rock");
  field.fill({3, 1, 0}, {9, 4, 1}, "air");
  field.apply(Pour{{{3, 1, 0}, {9, 4, 1}}});
  EXPECT_TRUE(LifeView(field).path(walker, {0, 4, 0}, {11, 4, 0}));
  EXPECT_FALSE(LifeView(field).path({.swim = 0}, {0, 4, 0}, {11, 4, 0}));
}

TEST(Paths, AreAsShortAsABreadthFirstSearchFinds) {
  constexpr int side = 24;
  int found = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Paddock field(movers(), {side, 2, side});
    field.apply(Tune{{{"simultaneous_movement", 0}}});
    Dice dice(seed);
    std::map<Int3, int> steps;  // of the open voxels; -1 until it is reached
    for (int cell = 0; cell < side * side; ++cell) {
      const Int3 at = {cell % side, 1, cell / side};
      if (cell > 0 && cell < side * side - 1 && dice.fraction() < 0.25) {
        field.fill(at, at + Int3{1, 1, 1}, "rock");
      } else {
        steps[at] = cell == 0 ? 0 : -1;
      }
    }
    std::vector<Int3> queue = {{0, 1, 0}};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (std::size_t point = 0; point < compass.size(); point += 2) {
        const auto beside = steps.find(queue[next] + compass[point]);
        if (beside == steps.end() || beside->second >= 0) continue;
        beside->second = steps[queue[next]] + 1;
        queue.push_back(beside->first);
      }
    }
    const Int3 goal = {side - 1, 1, side - 1};
    const auto way = LifeView(field).path({}, {0, 1, 0}, goal);
    EXPECT_EQ(way ? std::ssize(*way) : -1, steps[goal]);
    found += way ? 1 : 0;
  }
  EXPECT_GT(found, 5);
}

// The way round the wall is so long that the search also looks back from its goal.
TEST(Paths, ALongSearchFindsTheOneWayIntoAPen) {
  Paddock field(movers(), {90, 10, 80});
  field.fill({70, 1, 1}, {71, 10, 80}, "rock");
  field.fill({78, 1, 70}, {85, 3, 77}, "rock");
  const auto arrives = [&](const Mover& mover, Int3 goal) {
    return LifeView(field).path(mover, {68, 1, 79}, goal).has_value();
  };
  const Int3 top = {79, 3, 71}, pit = {81, 1, 73};
  field.fill(pit, pit + Int3{1, 2, 1}, "air");
  EXPECT_FALSE(arrives({.jump = 1}, top));
  EXPECT_TRUE(arrives({.jump = 2}, top));
  EXPECT_FALSE(arrives({.jump = 2, .drop = 1}, pit));
  EXPECT_TRUE(arrives({.jump = 2, .drop = 2}, pit));

  field.fill({76, 1, 70}, {78, 2, 71}, "rock");
  EXPECT_TRUE(arrives({.jump = 1}, top));
}

TEST(ActiveTerrain, AStackOfSandFallsDownAShaftAndNoneIsLost) {
  Paddock field(movers(), {3, 322, 3});
  field.fill({0, 0, 0}, {3, 322, 3}, "rock");
  field.fill({1, 0, 1}, {2, 1, 2}, "glass");
  field.fill({1, 301, 1}, {2, 321, 2}, "sand");
  const std::int64_t before = field.summary().solid_voxels;
  field.fill({1, 1, 1}, {2, 301, 2}, "air");
  field.step(2);
  EXPECT_EQ(field.count<Grain>(), 20);
  const Entity lowest = LifeView(field).holder({1, 301, 1});
  EXPECT_EQ(field.of<Grain>(lowest).material, material::sand);
  EXPECT_FALSE(field.at_rest());

  for (int tick = 0; tick < 3000 && !field.at_rest(); ++tick) field.step();
  EXPECT_EQ(field.entities().size(), 0);
  EXPECT_EQ(field.summary().solid_voxels, before - 300);
  EXPECT_EQ(field.voxel({1, 0, 1}).material, material::glass);
  for (int y = 1; y <= 20; ++y) EXPECT_EQ(field.voxel({1, y, 1}).material, material::sand);
}

TEST(ActiveTerrain, SandMakesAPileThatACartCanClimb) {
  Paddock field(movers(), {15, 50, 15});
  field.apply(PourDepth{0.2});
  field.fill({7, 5, 7}, {8, 45, 8}, "sand");
  for (int tick = 0; tick < 5000 && (tick < 2 || field.count<Grain>() > 0); ++tick) field.step();
  EXPECT_EQ(field.summary().solid_voxels, 15 * 15 + 40);
  EXPECT_TRUE(field.balances());
  const ColumnMap ground = field.map(MapLayer::ground);
  const auto top = static_cast<int>(ground.at(7, 7));
  EXPECT_GE(top, 3);
  EXPECT_TRUE(LifeView(field).path({.jump = 0}, {0, 1, 0}, {7, top, 7}));
}

TEST(ActiveTerrain, AFlungVoxelCarriesItsMatterAndItsHeat) {
  Paddock field(movers(), {32, 8, 4});
  field.apply(Tune{{{"conduction", 0}}});
  const Box block = {{1, 1, 1}, {2, 2, 2}};
  field.apply(Fill{block, "wood"});
  field.apply(SetVoxels{.region = block, .solid = 900'000, .biomass = 1234, .mass = 77});
  field.apply(Heat{block, 200});
  field.apply(Fling{block, {10, 0, 0}});
  field.step(80);
  EXPECT_EQ(field.voxel({1, 1, 1}).material, material::air);
  const Voxel landed = field.voxel({11, 1, 1});  // v^2 / (2 g) further on
  EXPECT_EQ(landed.material, material::wood);
  EXPECT_EQ(landed.solid, 900'000);
  EXPECT_EQ(landed.biomass, 1234);
  EXPECT_EQ(landed.mass, 77);
  EXPECT_GT(landed.heat, 118);
  EXPECT_TRUE(field.balances());
}

TEST(GridMovement, BadOrdersAreRefused) {
  Paddock field(movers());
  const Entity walker = field.put("walker", {1, 1, 1});
  const Entity plain = field.put("", {2, 1, 1}, {{"health", Value::table()}});
  const std::uint64_t before = field.hash();
  EXPECT_THROW(field.apply(Move{walker, Int3{99, 1, 1}}), Error);
  EXPECT_THROW(field.apply(Move{.entity = walker, .force = Vec3{NAN, 0, 0}}), Error);
  EXPECT_THROW(field.apply(Act{plain, Deed::rest}), Error);
  EXPECT_THROW(field.apply(Act{walker, Deed::attack, {}, "nobody"}), Error);
  EXPECT_THROW(field.apply(Afflict{walker, {.seconds = -1}}), Error);
  EXPECT_THROW(field.apply(Scatter{"walker", 1000}), Error);
  EXPECT_EQ(field.hash(), before);
}

}  // namespace
}  // namespace corrie
