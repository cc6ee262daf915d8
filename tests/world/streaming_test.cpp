#include <gmock/gmock.h>

#include <map>

#include "core/random.hpp"
#include "world/basin.hpp"
#include "world/saving.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void look_from(World& world, double x, double z) {
  if (!world.entities().named("eye")) {
    world.apply(Spawn{.name = "eye", .values = {{"viewpoint", Value::table()}}});
  }
  world.apply(Teleport{"eye", "main", Vec3{x, 1, z}});
}

World hilly(Int3 size, std::int32_t radius, std::int32_t budget, WorldOptions options = {}) {
  options.size = size;
  options.threads = std::max(options.threads, 1);
  World world(options);
  world.apply(SetStreaming{radius, budget, "hills"});
  return world;
}

World restored(const World& world) {
  MemoryArchive archive;
  return restore_world(archive, archive_world(world, archive), {}, 1);
}

Total water_in(const World& world, const Box& box) {
  const std::vector<Units> values = world.layer(Layer::water, box).values();
  return std::accumulate(values.begin(), values.end(), Total{0});
}

bool all_balance(const World& world) {
  return world.water_ledger().balances() && world.energy_ledger().balances() &&
         world.biomass_ledger().balances();
}

// An observer that jumps about under rain, and digs, builds and pours wherever it likes.
class Ramble {
 public:
  static constexpr Int3 size = {150, 24, 100};

  explicit Ramble(std::uint64_t seed) : seed_(seed) {}

  World begin(int threads = 1) const {
    return hilly(size, 20, 6 + static_cast<int>(seed_ % 5),
                 {.edges = seed_ % 2 == 1 ? Edges::open : Edges::closed,
                  .seed = seed_,
                  .threads = threads,
                  .climate = seed_ % 3 == 0 ? Climate::temperate(1) : Climate()});
  }

  void play(World& world, int ticks) {
    for (; ticks > 0; --ticks) {
      rolls_ = world.tick() << 8;
      if (below(5) == 0) {
        const int z = below(size.z);  // compilers differ on the order of a call's arguments
        look_from(world, below(size.x), z);
      }
      if (below(2) == 0) world.apply(action());
      world.step();
    }
  }

 private:
  int below(int limit) { return static_cast<int>(random_bits(seed_, rolls_++) % limit); }

  Action action() {
    const Int3 low = {below(size.x), 1 + below(14), below(size.z)};
    const Box box = {low, low + Int3{1 + below(50), 1 + below(4), 1 + below(50)}};
    switch (below(12)) {
      case 0:
        return Fill{box, "wood"};
      case 1:
        return Heat{box, 60. + below(150)};
      case 2:
        return Drain{box};
      case 3:
        return Spring{low, below(500'000), "well"};
      case 4:
        return SetEdges{below(2) == 0 ? Edges::open : Edges::closed};
      case 5:
      case 6:
      case 7:
        return Fill{box, "air"};
      default:
        return Pour{box};
    }
  }

  std::uint64_t seed_, rolls_ = 0;
};

TEST(Streaming, EveryVoxelWithinTheRadiusIsLoadedAndTheBudgetIsNeverPassed) {
  World world = hilly({1 << 20, 16, 1 << 20}, 70, 60);
  EXPECT_EQ(world.realm().columns().loaded, 0);
  for (int leg = 0; leg < 12; ++leg) {
    const Int3 eye = {900'000 + 45 * leg, 0, 500 - 45 * leg};
    look_from(world, eye.x, eye.z);
    EXPECT_FALSE(world.at_rest());
    world.step();
    EXPECT_TRUE(world.at_rest());
    EXPECT_LE(world.realm().columns().loaded, 60);
    for (Int3 to = {-70, 0, 0}; to.x <= 70; ++to.x) {
      for (to.z = std::max(-70, -eye.z); to.z <= 70; ++to.z) {
        ASSERT_TRUE(to.x * to.x + to.z * to.z > 70 * 70 || world.realm().loaded(eye + to));
      }
    }
  }
  EXPECT_EQ(world.realm().columns(), (ColumnCounts{.loaded = 60, .stored = 0, .budget = 60}));
  EXPECT_FALSE(world.realm().loaded({900'000, 0, 500}));
}

TEST(Streaming, TheNearestColumnsWinWhenTheBudgetIsShort) {
  World world = hilly({640, 16, 640}, 200, 10);
  look_from(world, 100, 100);
  world.apply(Spawn{.position = Vec3{500, 1, 500}, .values = {{"viewpoint", Value::table()}}});
  world.step();
  for (const Int3 eye : {Int3{100, 0, 100}, Int3{500, 0, 500}}) {
    for (const Int3 to : {Int3{}, {32, 0, 0}, {-32, 0, 0}, {0, 0, 32}, {0, 0, -32}}) {
      EXPECT_TRUE(world.realm().loaded(eye + to));
    }
  }
  EXPECT_EQ(world.realm().columns().loaded, 10);
}

// The realm is wider than the square in which a vast command is done.
TEST(Streaming, CommandsAndReadsGiveWhatTheyDoInARealmThatIsWhollyLoaded) {
  World whole({.size = Int3{570, 12, 540}, .threads = 1});
  World streamed = whole;
  streamed.apply(SetStreaming{.budget = 3});
  const auto bar = std::make_shared<Model>(
      Model{.size = {2, 1, 1},
            .palette = {{1, {"glass"}}},
            .layers = {{Layer::material, {{0, 0, 0, 1, 1}, {1, 0, 0, 1, 1}}}}});
  const std::vector<Action> actions = {
      Fill{Box{{0, 0, 0}, {570, 3, 540}}, "rock"},
      Fill{Ball{{512, 3, 30}, 7.5}, "wood"},
      Fill{Box{{20, 1, 20}, {560, 2, 40}}, "air"},
      Fill{Box{{31, 1, 31}, {32, 2, 32}}, "lamp"},
      SetVoxels{.region = Box{{10, 0, 10}, {550, 1, 530}}, .biomass = 5, .mass = 2},
      PlaceModel{.model = bar, .at = {95, 5, 12}, .material = "glass"},
      PourDepth{0.5},
      Pour{Box{{5, 1, 5}, {565, 9, 60}}, 1000},
      Drain{Box{{30, 0, 30}, {540, 4, 535}}},
      Heat{Box{{500, 0, 0}, {530, 12, 40}}, 150}};
  for (const Action& action : actions) {
    whole.apply(action);
    streamed.apply(action);
    ASSERT_LE(streamed.realm().columns().loaded, 3);
  }
  EXPECT_EQ(streamed.water_ledger(), whole.water_ledger());
  EXPECT_EQ(streamed.energy_ledger(), whole.energy_ledger());
  EXPECT_EQ(streamed.biomass_ledger().dead, whole.biomass_ledger().dead);
  EXPECT_EQ(streamed.summary().solid_voxels, whole.summary().solid_voxels);

  const Hash before = streamed.hash();
  const Box strip = {{3, 0, 11}, {569, 11, 45}};
  for (const Layer layer :
       {Layer::material, Layer::biomass, Layer::mass, Layer::water, Layer::heat}) {
    EXPECT_TRUE(streamed.layer<float>(layer, strip).values() ==
                whole.layer<float>(layer, strip).values())
        << name_of(layer);
  }
  for (const MapLayer layer : {MapLayer::ground, MapLayer::material, MapLayer::depth}) {
    EXPECT_TRUE(streamed.map(layer).values == whole.map(layer).values) << name_of(layer);
  }
  const auto visited = [&](const World& world) {
    std::map<Int3, double> found;
    world.for_each(Layer::biomass, strip, [&](Int3 at, double value) { found[at] += value; });
    return found;
  };
  EXPECT_TRUE(visited(streamed) == visited(whole));
  EXPECT_EQ(streamed.voxel({33, 0, 33}).mass, 2);
  EXPECT_EQ(streamed.voxel({300, 3, 10}).water, 501'000);
  EXPECT_FLOAT_EQ(streamed.layer<float>(Layer::light, {{33, 1, 32}, {34, 2, 33}}).values()[0],
                  12.F / 15);
  EXPECT_EQ(streamed.hash(), before);
}

TEST(Streaming, HillsReadTheSameWhetherOrNotTheyAreLoaded) {
  World world = hilly({100, 48, 70}, 200, 99, {.voxel_size = 0.3, .seed = 7});
  const World unseen = world;
  look_from(world, 0, 0);
  world.step();
  ASSERT_EQ(world.realm().columns().loaded, 12);
  for (const MapLayer layer : {MapLayer::ground, MapLayer::material}) {
    EXPECT_TRUE(unseen.map(layer).values == world.map(layer).values);
  }
  const std::vector<Units> solid = world.layer(Layer::solid, world.bounds()).values();
  EXPECT_TRUE(unseen.layer(Layer::solid, world.bounds()).values() == solid);

  const auto voxels = std::ranges::count_if(solid, [](Units amount) { return amount > 0; });
  for (const int budget : {1, 99}) {
    world.apply(SetStreaming{.budget = budget});
    EXPECT_EQ(world.summary().solid_voxels, voxels);
    EXPECT_EQ(world.realm().columns().stored, 0);
  }
}

TEST(Streaming, WaterWaitsAtTheBorderAndThenLevelsOut) {
  for (const bool roofed : {false, true}) {
    World world = basin({.size = Int3{64, 10, 8}, .edges = Edges::closed});
    if (roofed) world.apply(Fill{Box{{8, 3, 0}, {56, 10, 8}}, "rock"});
    look_from(world, 1, 1);
    world.apply(SetStreaming{0, 1});
    world.apply(Pour{Box{{0, 1, 0}, {8, 5, 8}}});
    const WaterLedger poured = world.water_ledger();
    ASSERT_TRUE(settle(world));
    EXPECT_EQ(water_in(world, {{}, {32, 10, 8}}), poured.liquid);
    EXPECT_NEAR(world.voxel({31, 1, 4}).water, full_voxel, 10);

    world.apply(SetStreaming{32, 2});
    ASSERT_TRUE(settle(world));
    EXPECT_EQ(world.water_ledger(), poured);
    for (const int x : {0, 63}) EXPECT_NEAR(world.voxel({x, 1, 4}).water, full_voxel / 2., 10);
  }
}

// In the lower realm, the columns beside the fill cannot hold all that it displaces.
TEST(Streaming, WaterThatAFillPushesTowardAbsentColumnsStaysLiquid) {
  for (const int height : {16, 3}) {
    World world = basin({.size = Int3{256, height, 8}});
    world.apply(PourDepth{1.5});
    const WaterLedger poured = world.water_ledger();
    look_from(world, 255, 1);
    world.apply(SetStreaming{0, 1});
    world.apply(Fill{Box{{0, 0, 0}, {32, height, 8}}, "rock"});
    world.step(5);
    EXPECT_EQ(world.water_ledger(), poured);

    world.apply(SetStreaming{256, 8});
    ASSERT_TRUE(settle(world));
    EXPECT_EQ(world.water_ledger(), poured);
    for (const int x : {32, 255}) {
      EXPECT_NEAR(world.map(MapLayer::depth).at(x, 2), 1.5 * 8 / 7, 1e-4);
    }
  }
}

TEST(Streaming, ADamBreakThatIsUnloadedFlowsOnWhenItReturns) {
  World world = basin({.size = Int3{64, 10, 100}});
  world.apply(Fill{Box{{0, 0, 4}, {64, 10, 5}}, "rock"});
  world.apply(Pour{Box{{0, 1, 0}, {32, 5, 4}}});
  world.step(20);
  const WaterLedger poured = world.water_ledger();
  const ColumnMap torrent = world.map(MapLayer::depth);

  look_from(world, 1, 99);
  world.apply(SetStreaming{32, 4});
  world.step(200);
  ASSERT_FALSE(world.realm().loaded({}));
  EXPECT_EQ(world.water_ledger(), poured);
  EXPECT_TRUE(world.map(MapLayer::depth).values == torrent.values);

  world = restored(world);
  look_from(world, 1, 1);
  ASSERT_TRUE(settle(world));
  EXPECT_EQ(world.water_ledger(), poured);
  for (const int x : {0, 63}) EXPECT_NEAR(world.map(MapLayer::depth).at(x, 2), 2, 1e-4);
}

TEST(Streaming, WaterInAShaftBesideAnAbsentColumnEndsAtTheBottom) {
  for (const int shift : {0, 1, 7, 8, 31, 32, -33}) {
    const Int3 foot = {63 + shift, 40 + shift, 64 + shift};
    World world = basin({.size = Int3{128, 180, 128}});
    world.apply(Fill{world.bounds(), "rock"});
    world.apply(Fill{Box{foot, foot + Int3{1, 100, 1}}, "air"});
    look_from(world, foot.x, foot.z);
    world.apply(SetStreaming{0, 1});
    world.apply(Command{SetStreaming{32, 9}, 200});
    world.apply(Pour{Box{foot + Int3{0, 99, 0}, foot + Int3{1, 100, 1}}, 10'000});
    for (int tick = 0; tick < 220; ++tick) {
      world.step();
      ASSERT_EQ(world.realm().loaded(foot + Int3{32, 0, 0}), tick >= 200);
      ASSERT_EQ(world.water_ledger().liquid, 10'000);
    }
    EXPECT_EQ(world.voxel(foot).water, 10'000);
  }
}

TEST(Streaming, ASpringAndRainActOnlyWhereTheLandIsLoaded) {
  World world = basin({.size = Int3{1 << 14, 4, 32}});
  look_from(world, 1, 1);
  world.apply(SetStreaming{0, 1});
  world.apply(Spring{.at = {100, 1, 1}, .rate = 7});
  world.apply(Rain{.mm_per_hour = 3600, .duration = 1});
  world.step(20);
  EXPECT_EQ(world.water_ledger().added, 32 * 32 * 1000);
  look_from(world, 100, 1);
  world.step(10);
  EXPECT_EQ(water_in(world, {{96, 0, 0}, {128, 4, 32}}), 70);
}

// It is unloaded before the sand can start, and again while it falls.
TEST(Streaming, SandOverAShaftWaitsAndLeavesTheFloorWhole) {
  World world = basin({.size = Int3{40, 322, 3}});
  world.apply(Fill{world.bounds(), "rock"});
  world.apply(Fill{Box{{32, 0, 1}, {33, 1, 2}}, "glass"});
  world.apply(Fill{Box{{32, 301, 1}, {33, 321, 2}}, "sand"});
  look_from(world, 1, 1);
  world.apply(SetStreaming{0, 1});
  world.apply(Fill{Box{{32, 1, 1}, {33, 301, 2}}, "air"});
  const std::int64_t voxels = world.summary().solid_voxels;
  world.step(50);
  EXPECT_TRUE(world.at_rest());
  EXPECT_EQ(world.voxel({32, 301, 1}).material, material::sand);

  look_from(world, 33, 1);
  world.step(50);
  look_from(world, 1, 1);
  world.step(1000);
  EXPECT_TRUE(world.at_rest());
  EXPECT_EQ(world.entities().query().with<Grain>().count(), 20);

  look_from(world, 33, 1);
  ASSERT_TRUE(settle(world));
  EXPECT_EQ(world.summary().solid_voxels, voxels);
  EXPECT_EQ(world.voxel({32, 0, 1}).material, material::glass);
  for (int y = 1; y <= 20; ++y) EXPECT_EQ(world.voxel({32, y, 1}).material, material::sand);
}

TEST(Streaming, MoversStopAtTheBorderAndLifeBeyondItStandsStill) {
  const Value kinds = {{"cart", {{"mover", Value::table()}}},
                       {"hare", {{"creature", Value::table()}}},
                       {"grass", {{"plant", Value::table()}}}};
  World world = basin({.size = Int3{64, 8, 8}, .flavours = Flavours(Schema(), kinds)});
  world.apply(Fill{Box{{0, 1, 0}, {64, 2, 8}}, "soil"});
  look_from(world, 1, 1);
  world.apply(SetStreaming{0, 1});
  const Entity cart = world.apply(Spawn{"cart", Vec3{20.5, 2.5, 4.5}}).entities[0];
  world.apply(Move{.entity = cart, .force = Vec3{1e4, 0, 0}});
  const Box beyond = {{40, 0, 0}, {64, 8, 8}};
  const Entity hare = world.apply(Scatter{"hare", 1, beyond}).entities[0];
  const Entity grass = world.apply(Scatter{"grass", 1, beyond}).entities[0];
  const auto lives = [&] {
    const Entities& all = world.entities();
    return std::pair(all.get<Vitals>(hare)->age, all.get<Growth>(grass)->age);
  };
  const auto before = lives();
  world.step(200);
  EXPECT_EQ(*world.entities().get<Position>(cart), (Vec3{31.5, 2.5, 4.5}));
  EXPECT_EQ(world.entities().get<Position>(hare)->y, 2.5);
  EXPECT_EQ(lives(), before);

  world.apply(SetStreaming{32, 2});
  world.step(70);
  EXPECT_GT(world.entities().get<Position>(cart)->x, 32);
  EXPECT_GT(lives().first, before.first);
  EXPECT_GT(lives().second, before.second);
  EXPECT_TRUE(all_balance(world));
}

TEST(Streaming, BodiesWaitAtTheBorderAndBeyondItAndThenGoOn) {
  const Value kinds = {{"crate", {{"collider", Value::table()}, {"rigid_body", Value::table()}}},
                       {"hero", {{"collider", Value::table()}, {"character", Value::table()}}}};
  World world = basin({.size = Int3{64, 8, 16}, .flavours = Flavours(Schema(), kinds)});
  look_from(world, 1, 1);
  world.apply(SetStreaming{0, 1});
  const auto spawn = [&](const char* kind, Vec3 at, const Value& values = {}) {
    return world.apply(Spawn{.flavour = kind, .position = at, .values = values}).entities[0];
  };
  const Entity thrown = spawn("crate", {28, 20, 2}, {{"velocity", Vec3{6, 0, 0}}});
  const Entity beyond = spawn("crate", {50, 5, 6});
  const Entity walker = spawn("hero", {28, 1.6, 10}, {{"character", {{"walk", Vec3{2, 0, 0}}}}});
  const Entity stander = spawn("hero", {50, 5, 14});
  const auto at = [&](Entity entity) -> Vec3 { return *world.entities().get<Position>(entity); };
  world.step(100);
  for (const Entity entity : {thrown, walker}) {
    EXPECT_GT(at(entity).x, 30.5);
    EXPECT_LE(at(entity).x, 31.5);
  }
  for (const Entity entity : {beyond, stander}) EXPECT_EQ(at(entity).y, 5);
  EXPECT_EQ(world.entities().get<Velocity>(thrown)->x, 6);
  EXPECT_TRUE(world.at_rest());

  World loaded = restored(world);
  for (World* each : {&world, &loaded}) {
    each->apply(SetStreaming{32, 2});
    each->step(150);
  }
  EXPECT_EQ(loaded.hash(), world.hash());
  for (const Entity entity : {thrown, beyond, walker, stander}) {
    EXPECT_GT(at(entity).x, 40);
    EXPECT_NEAR(at(entity).y, 1.5, 0.02);
  }
}

TEST(Streaming, NoDaylightComesThroughAnAbsentColumn) {
  World world = basin({.size = Int3{64, 8, 8}, .climate = Climate::temperate(1)});
  world.apply(Fill{Box{{0, 3, 0}, {32, 8, 8}}, "rock"});
  look_from(world, 1, 1);
  world.apply(SetStreaming{0, 1});
  world.step(10);
  const Box mouth = {{31, 1, 4}, {32, 2, 5}};
  EXPECT_EQ(world.layer<float>(Layer::light, mouth).values()[0], 0);
  world.apply(SetStreaming{32, 2});
  EXPECT_GT(world.layer<float>(Layer::light, mouth).values()[0], 0);
}

TEST(Streaming, LedgersBalanceOnEveryTickAndEqualTheLayers) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Ramble ramble(seed);
    World world = ramble.begin();
    for (int tick = 0; tick < 200; ++tick) {
      ramble.play(world, 1);
      ASSERT_TRUE(all_balance(world)) << "seed " << seed << ", tick " << tick;
    }
    EXPECT_GT(world.realm().columns().stored, 5);
    EXPECT_EQ(sum_of(world, Layer::water), world.water_ledger().liquid);
    EXPECT_EQ(sum_of(world, Layer::vapour), world.water_ledger().vapour);
    EXPECT_NO_THROW(audit_columns(world));
  }
}

TEST(Streaming, SavesForksAndRewindsKeepTheHash) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    Ramble ramble(seed);
    World world = ramble.begin();
    ramble.play(world, 40);
    World fork = world.fork();
    World loaded = restored(world);
    const Hash then = world.hash();
    ASSERT_EQ(loaded.hash(), then);
    for (World* each : {&world, &fork, &loaded}) ramble.play(*each, 40);
    EXPECT_EQ(fork.hash(), world.hash());
    EXPECT_EQ(loaded.hash(), world.hash());
    EXPECT_EQ(restored(loaded).replay().hash(), world.hash());
    world.rewind(40);
    EXPECT_EQ(world.hash(), then);
  }
}

TEST(Streaming, TheHashCoversWhatIsStored) {
  const auto with = [](const char* material) {
    World world = hilly({64, 16, 32}, 0, 1);
    look_from(world, 1, 1);
    world.step();
    world.apply(Fill{Box{{40, 2, 2}, {41, 3, 3}}, material});
    EXPECT_EQ(world.realm().columns().stored, 1);
    return world.hash();
  };
  EXPECT_EQ(with("glass"), with("glass"));
  EXPECT_NE(with("glass"), with("ice"));
}

TEST(Streaming, GoldenHashOnAnyNumberOfThreads) {
  for (const int threads : {1, 3}) {
    Ramble ramble(3);
    World world = ramble.begin(threads);
    ramble.play(world, 40);
    Hasher hasher;
    hasher.add(state_of(world).realms[0].realm->water().hash());
    EXPECT_EQ(hasher.add_all(world.map(MapLayer::ground).values).result(), 0x8eac8e4fb1135323U);
  }
}

class FaultyVault final : public Vault {
 public:
  Ticket put(std::string_view bytes) override {
    fail_if_due();
    held[next_] = bytes;
    return next_++;
  }
  std::string get(Ticket ticket) override {
    fail_if_due();
    return held.at(ticket);
  }
  void drop(Ticket ticket) noexcept override { held.erase(ticket); }

  std::map<Ticket, std::string> held;
  int uses_left = -1;

 private:
  void fail_if_due() {
    if (uses_left-- == 0) throw Error("the disk is full");
  }

  Ticket next_ = 0;
};

TEST(Streaming, ADiskThatFailsChangesNothingAndKeepsOnlyWhatIsNeeded) {
  const auto vault = std::make_shared<FaultyVault>();
  Ramble ramble(1);
  World world = ramble.begin();
  state_of(world).vault = vault;
  world.keep_history({.enabled = false});
  ramble.play(world, 60);
  World twin = restored(world);
  const std::vector<void (*)(World&)> deeds = {[](World& w) { w.apply(PourDepth{0.1}); },
                                               [](World& w) { w.step(); }};
  for (World* each : {&world, &twin}) look_from(*each, 149, 99);
  for (const auto deed : deeds) {
    int failures = 0;
    for (const Hash before = world.hash();; ++failures) {
      vault->uses_left = failures;
      try {
        deed(world);
        break;
      } catch (const Error&) {
        ASSERT_EQ(world.hash(), before);
      }
    }
    EXPECT_GT(failures, 1);
    deed(twin);
    EXPECT_EQ(world.hash(), twin.hash());
  }
  EXPECT_EQ(vault->held.size(), world.realm().columns().stored);
}

TEST(Streaming, RefusesWhatItCannotDo) {
  World world = hilly({1 << 20, 16, 1 << 20}, 0, 1);
  const Hash before = world.hash();
  const auto refuses = [](World& target, const Action& action, const char* why) {
    EXPECT_THAT([&] { target.apply(action); }, ThrowsMessage<Error>(HasSubstr(why)));
  };
  refuses(world, SetStreaming{.budget = 0}, R"("budget" in set_streaming must be from 1)");
  refuses(world, SetStreaming{.radius = -1}, R"("radius" in set_streaming must be from 0)");
  refuses(world, SetStreaming{.generate = "hils"}, R"(did you mean "hills"?)");
  refuses(world, SetStreaming{.generate = "hills"}, "streams already");
  refuses(world, Fill{world.bounds(), "air"}, "divide it among several commands");
  refuses(world, Drain{Ball{{5000, 0, 5000}, 2000}}, "use a box");
  EXPECT_EQ(world.hash(), before);

  World built = basin({.size = Int3{8, 16, 8}});
  refuses(built, SetStreaming{.generate = "hills"}, "anything but dry air");
  EXPECT_FALSE(built.realm().streams());
  World low({.size = Int3{8, 8, 8}});
  refuses(low, SetStreaming{.generate = "hills"}, "at least 16 voxels tall");
}

}  // namespace
}  // namespace corrie
