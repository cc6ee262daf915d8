#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "basin.hpp"
#include "core/random.hpp"

namespace corrie {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// A small valley under weather, with an edit of some kind every few ticks.
World busy_valley(std::uint64_t seed, int threads) {
  World world({.edges = seed % 2 == 0 ? Edges::open : Edges::closed,
               .seed = seed,
               .threads = threads,
               .climate = Climate::temperate(40)},
              generate_valley({.columns = 44, .rows = 36, .seed = seed}));
  int draws = 0;
  const auto pick = [&](int count) { return static_cast<int>(random_bits(seed, ++draws) % count); };
  for (std::uint64_t tick = 0; tick < 60; tick += 3) {
    const Int3 at = {pick(44), 3 + pick(12), pick(36)};
    const Ball ball = {{1.0 * at.x, 1.0 * at.y, 1.0 * at.z}, 2.0 + pick(5)};
    const std::vector<Action> actions = {Fill{ball, "air"},
                                         Fill{ball, "sand"},
                                         Pour{ball},
                                         PourDepth{3},
                                         Drain{ball},
                                         Rain{5e5, 1, ball},
                                         Heat{ball, 80.0 + pick(90)},
                                         Spring{at, 9000},
                                         Sink{at, 9000},
                                         Pump{at, {5, 30, 5}, 9000},
                                         SetVoxels{.region = ball, .solid = 400'000}};
    world.apply({actions[pick(static_cast<int>(actions.size()))], tick});
  }
  return world;
}

TEST(World, BothLedgersBalanceOnEveryTickAndTheLayersSumToThem) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    World world = busy_valley(seed, 1);
    while (world.tick() < 80) {
      world.step();
      ASSERT_TRUE(world.water_ledger().balances()) << seed << " at " << world.tick();
      ASSERT_TRUE(world.energy_ledger().balances()) << seed << " at " << world.tick();
    }
    const WaterLedger water = world.summary().water;
    EXPECT_TRUE(water.liquid > 0);
    EXPECT_EQ(to_string(sum_of(world, Layer::water)), to_string(water.liquid)) << seed;
    EXPECT_EQ(to_string(sum_of(world, Layer::vapour)), to_string(water.vapour)) << seed;
  }
}

TEST(World, ThreadsNeverChangeAResult) {
  std::set<std::uint64_t> hashes;
  for (const int threads : {1, 2, 8}) {
    World world = busy_valley(2, threads);
    world.step(40);
    hashes.insert(world.hash());
  }
  EXPECT_EQ(hashes.size(), 1);
}

TEST(World, ACopyGoesItsOwnWayAndTheSameWayIfLeftAlone) {
  World world = busy_valley(3, 1);
  world.step(20);
  World same = world;
  World other = world;
  other.apply(Fill{other.bounds(), "air"});
  same.prune();
  for (World* each : {&other, &world, &same}) each->step(20);

  World unbroken = busy_valley(3, 1);
  unbroken.step(40);
  EXPECT_EQ(world.hash(), unbroken.hash());
  EXPECT_EQ(same.hash(), unbroken.hash());
  EXPECT_NE(other.hash(), unbroken.hash());
}

TEST(World, TheHashCoversEveryOptionThatMatters) {
  Materials more;
  more.define({.name = "brick"});
  const std::vector<WorldOptions> options = {{},
                                             {.size = Int3{64, 33, 64}},
                                             {.voxel_size = 2},
                                             {.tick_rate = 30},
                                             {.edges = Edges::open},
                                             {.seed = 1},
                                             {.constants = {.gravity = 6}},
                                             {.climate = {.sun = 1}},
                                             {.materials = more}};
  std::set<std::uint64_t> hashes;
  for (const WorldOptions& each : options) hashes.insert(World(each).hash());
  EXPECT_EQ(hashes.size(), options.size());
}

TEST(World, BadOptionsAreRefusedByName) {
  const std::vector<std::pair<WorldOptions, std::string>> cases = {
      {{.size = Int3{0, 1, 1}}, "size"},
      {{.voxel_size = -1}, "voxel_size"},
      {{.tick_rate = 0}, "tick_rate"},
      {{.threads = -1}, "threads"},
      {{.constants = {.gravity = std::nan("")}}, "gravity"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { World{bad.first}; }, ThrowsMessage<Error>(HasSubstr(bad.second)));
  }
  EXPECT_THROW(World({.voxel_size = 2}, {1, 1, 30, {5}}), Error);
}

TEST(World, MapsAreInMetresByRowAndColumnWithNaNOutside) {
  const Heightfield field = {3, 2, 10, {1000, 1001, 1002, 1003, 1004.5, 0}, {0, 0, 0, 0, 0, 1}};
  World world({}, field);
  world.apply(PourDepth{0.25});
  const ColumnMap ground = world.map(MapLayer::ground);
  const ColumnMap depth = world.map(MapLayer::depth);
  EXPECT_EQ(ground.at(2, 0), 1002);
  EXPECT_EQ(ground.at(1, 1), 1004.5);
  EXPECT_NEAR(depth.at(1, 1), 0.25, 1e-5);
  EXPECT_TRUE(std::isnan(ground.at(2, 1)) && std::isnan(depth.at(2, 1)));
  EXPECT_THAT(world.map(MapLayer::ground, {{1, 0, 0}, {2, 1, 2}}).values,
              testing::ElementsAre(1001, 1004.5));
  EXPECT_THAT(
      [&] {
        world.apply(Spring{{2, 9, 1}, 1});
      },
      ThrowsMessage<Error>(HasSubstr("no data")));
}

TEST(World, AViewAgreesWithEachVoxelAndOutlivesChange) {
  World world = busy_valley(1, 1);
  world.step(30);
  const Box box = {{29, 2, 5}, {35, 12, 9}};
  const VoxelArray<Units> water = world.layer(Layer::water, box);
  const VoxelArray<float> solid = world.layer<float>(Layer::solid, box);
  const World before = world;
  int visited = 0;
  world.for_each(Layer::heat, box, [&](Int3 at, double kelvin) {
    world.apply(Fill{{at, at + Int3{1, 1, 1}}, "glass"});
    const Voxel voxel = before.voxel(at);
    EXPECT_EQ(voxel.heat, kelvin);
    EXPECT_EQ(voxel.water, water[at]);
    EXPECT_EQ(voxel.solid, solid[at]);
    ++visited;
  });
  EXPECT_EQ(visited, 6 * 10 * 4);
}

TEST(World, AReadThatMakesNoSenseIsRefused) {
  const World world({.size = max_realm_size});
  EXPECT_THROW((void)world.voxel({0, -1, 0}), Error);
  EXPECT_THROW((void)world.layer(Layer::solid, {{0, 0, 0}, {1, 2001, 1}}), Error);
  EXPECT_THROW((void)world.layer(Layer::heat, {{0, 0, 0}, {1, 1, 1}}), Error);
  EXPECT_THROW((void)world.layer(Layer::solid, world.bounds()), Error);
  EXPECT_THROW((void)world.map(MapLayer::depth), Error);
}

TEST(World, TheWidestRealmRunsASmallSceneInLittleMemory) {
  World world({.size = max_realm_size});
  const Int3 far = {1'000'000, 0, 1'000'000};
  world.apply(Fill{{far, far + Int3{10, 4, 10}}, "rock"});
  world.apply(Fill{{far + Int3{1, 1, 1}, far + Int3{9, 4, 9}}, "air"});
  world.apply(Pour{{far + Int3{1, 1, 1}, far + Int3{5, 3, 9}}});
  ASSERT_TRUE(settle(world));
  EXPECT_NEAR(world.voxel(far + Int3{8, 1, 8}).water, full_voxel, 1000);
  EXPECT_EQ(world.summary().solid_voxels, 400 - 8 * 3 * 8);
  EXPECT_GT(world.memory(Layer::water), 0);
  EXPECT_LT(world.memory(Layer::water) + world.memory(Layer::solid), 4'000'000);
}

}  // namespace
}  // namespace corrie
