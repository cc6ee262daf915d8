// When realms run, and which systems run in them.
#include <map>

#include "world/rooms.hpp"

namespace corrie {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

struct Alarm {
  int loudness = 0;

  static auto describe() { return Record<Alarm>("alarm").field("loudness", &Alarm::loudness); }
};

struct Marked {
  int count = 0;

  static auto describe() { return Record<Marked>("marked").field("count", &Marked::count); }
};

class Policy : public testing::Test {
 protected:
  // The world's tick, and how many the visit stood for.
  using Visits = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

  // Records the visits of a system, by realm.
  std::map<std::string, Visits>& record(System system = {.name = "record"}) {
    auto& visits = records[system.name];
    system.run = [&visits](Tick& tick) {
      EXPECT_DOUBLE_EQ(tick.seconds(), static_cast<double>(tick.ticks()) / 20);
      visits[tick.here().name()].emplace_back(tick.world().tick() + 1, tick.ticks());
    };
    world.add_system(std::move(system));
    return visits;
  }

  World world{{.threads = 1}};
  std::map<std::string, std::map<std::string, Visits>> records;
};

TEST_F(Policy, TheFourStatesAreCounted) {
  const RealmId pinned = world.open_realm({.when_unobserved = Unobserved::sleep, .pinned = true});
  const RealmId running = world.open_realm();
  const RealmId drowsy = world.open_realm({.when_unobserved = Unobserved::sleep, .sleep_after = 3});
  const RealmId closing = world.open_realm();
  spawn_at(world, closing, {});
  world.apply(closing, CloseRealm{});
  world.step(2);
  EXPECT_EQ(world.realm_counts(), (RealmCounts{2, 2, 0, 1}));
  world.step();
  EXPECT_EQ(world.realm_counts(), (RealmCounts{2, 1, 1, 1}));
  EXPECT_EQ(world.realm(pinned).state(), RealmState::active);
  EXPECT_EQ(world.realm(running).state(), RealmState::simulated);
  EXPECT_EQ(world.realm(drowsy).state(), RealmState::dormant);
}

TEST_F(Policy, ADormantRealmReachesNoSystemAndItsClockStands) {
  const RealmId inn =
      world.open_realm({.name = "inn", .when_unobserved = Unobserved::sleep, .sleep_after = 2});
  auto& paced = record();
  auto& full = record({.name = "full", .full_rate = true});
  auto& narrowed = record({.name = "narrowed", .realms = {"inn"}});
  world.step(10);
  world.apply(inn, Wake{});
  world.step(10);
  for (auto* visits : {&paced, &full, &narrowed}) {
    EXPECT_THAT((*visits)["inn"], ElementsAre(Pair(1, 1), Pair(2, 1), Pair(11, 1), Pair(12, 1)));
  }
  EXPECT_EQ(world.realm(inn).tick(), 4U);
}

TEST_F(Policy, WaterStopsWhileItsRealmSleepsAndResumesUntouched) {
  const RealmId sleeper =
      open_flooding(world, {.when_unobserved = Unobserved::sleep, .sleep_after = 20});
  World steady;
  const RealmId control = open_flooding(steady, {});
  world.step(100);
  steady.step(20);
  EXPECT_EQ(water_in(world.realm(sleeper)), water_in(steady.realm(control)));
  EXPECT_TRUE(world.at_rest());
  EXPECT_FALSE(steady.at_rest());

  world.apply(sleeper, Pin{});
  EXPECT_FALSE(world.at_rest());
  world.step(50);
  steady.step(50);
  EXPECT_EQ(water_in(world.realm(sleeper)), water_in(steady.realm(control)));
}

TEST_F(Policy, ADividedRealmRunsExactlyOnceInEveryNTicksWithNTicksOfTime) {
  world.open_realm({.name = "orbit", .divisor = 4});
  auto& visits = record();
  world.step(13);
  EXPECT_THAT(visits["orbit"], ElementsAre(Pair(4, 4), Pair(8, 4), Pair(12, 4)));
  EXPECT_EQ(visits["main"].size(), 13U);
}

TEST_F(Policy, ADividedRealmsWaterIsThatOfAnUndividedOne) {
  const RealmOptions options = {.climate = Climate::temperate(1)};
  const RealmId control = open_flooding(world, options);
  const RealmId divided = open_flooding(world, options);
  world.apply(divided, SetRealm{.divisor = 7});
  const std::vector<Units> start = water_in(world.realm(divided));
  world.step(6);
  EXPECT_EQ(water_in(world.realm(divided)), start);
  world.step(4);
  for (const RealmId realm : {control, divided}) world.apply(realm, Pour{{{10, 6, 0}, {12, 7, 4}}});
  world.step(60);
  EXPECT_EQ(water_in(world.realm(divided)), water_in(world.realm(control)));
  EXPECT_TRUE(world.realm(divided).energy_ledger() == world.realm(control).energy_ledger());
}

TEST_F(Policy, DividedRealmsAreSpreadEvenlyOverTheTicksHoweverTheyWereOpened) {
  for (int n = 0; n < 40; ++n) {
    world.open_realm({.divisor = 4, .tags = {"slow"}});
    for (int gap = 0; gap < 3; ++gap) world.open_realm({.when_unobserved = Unobserved::sleep});
    world.step(4);
  }
  auto& visits = record({.name = "slow", .tags = {"slow"}});
  world.step(8);
  std::map<std::uint64_t, int> load;
  for (const auto& realm : visits) {
    for (const auto& visit : realm.second) ++load[visit.first];
  }
  EXPECT_EQ(load.size(), 8U);
  EXPECT_THAT(load, Each(Pair(testing::_, 10)));
}

TEST_F(Policy, NoTimeIsLostOrMadeAsPinsAndDivisorsChange) {
  const RealmId room = open_flooding(world, {.name = "room", .divisor = 5});
  auto& visits = record();
  Dice dice(1);
  for (int round = 0; round < 200; ++round) {
    if (dice.fraction() < 0.3) world.apply(room, SetRealm{.divisor = 1 + dice.bits() % 9});
    if (dice.fraction() < 0.3)
      world.apply(room, world.realm(room).pins() > 0 ? Action(Unpin{}) : Pin{});
    world.step(dice.bits() % 4);
  }
  world.apply(room, Pin{});
  world.step();
  std::uint64_t lived = 0;
  for (const auto& [tick, ticks] : visits["room"]) ASSERT_EQ(lived += ticks, tick);
  EXPECT_EQ(lived, world.tick());
  EXPECT_TRUE(world.realm(room).water_ledger().added == 80 * full_voxel + 1000 * lived);
}

TEST_F(Policy, ASystemCanAskForTheFullRate) {
  world.open_realm({.name = "orbit", .divisor = 3});
  auto& paced = record();
  auto& full = record({.name = "full", .full_rate = true});
  std::vector<std::uint64_t> numbers;
  world.add_system(
      {.name = "clock", .realms = {"orbit"}, .full_rate = true, .run = [&](Tick& tick) {
         numbers.push_back(tick.number());
       }});
  world.step(4);
  EXPECT_THAT(paced["orbit"], ElementsAre(Pair(3, 3)));
  EXPECT_THAT(full["orbit"], ElementsAre(Pair(1, 1), Pair(2, 1), Pair(3, 1), Pair(4, 1)));
  EXPECT_THAT(numbers, ElementsAre(1, 2, 3, 4));
}

TEST_F(Policy, PinsAreCountedAndKeepARealmAtTheFullRate) {
  const RealmId inn = world.open_realm(
      {.name = "inn", .when_unobserved = Unobserved::sleep, .divisor = 2, .sleep_after = 3});
  auto& visits = record();
  world.apply(inn, Pin{});
  world.apply(inn, Pin{});
  world.step();
  world.apply(inn, Unpin{});
  world.step();
  EXPECT_EQ(world.realm(inn).divisor(), 1U);
  world.apply(inn, Unpin{});
  world.step(10);
  EXPECT_THAT(visits["inn"], ElementsAre(Pair(1, 1), Pair(2, 1), Pair(4, 2), Pair(6, 2)));
  EXPECT_EQ(world.realm(inn).state(), RealmState::dormant);
  EXPECT_THAT(refusal([&] { world.apply(inn, Unpin{}); }), HasSubstr("is not pinned"));
  world.apply(inn, SetRealm{.when_unobserved = Unobserved::simulate});
  EXPECT_EQ(world.realm(inn).state(), RealmState::simulated);
}

TEST_F(Policy, ItIsDecidedOnceATickSoAnEntryWakesARealmForTheNext) {
  const RealmId inn = world.open_realm({.name = "inn", .when_unobserved = Unobserved::sleep});
  const Entity guest = spawn_at(world, main_realm, {});
  world.add_system({.name = "enter", .realms = {"main"}, .run = [&](Tick& tick) {
                      if (tick.number() == 3) tick.teleport(guest, inn);
                      EXPECT_THROW(world.apply(inn, Wake{}), Error);
                    }});
  auto& visits = record({.name = "record", .after = {"enter"}});
  world.step(6);
  EXPECT_THAT(visits["inn"], ElementsAre(Pair(4, 1)));
  world.apply(Teleport{spawn_at(world, main_realm, {}), "inn"});
  EXPECT_EQ(world.realm(inn).state(), RealmState::simulated);
}

TEST_F(Policy, ASystemThatThrowsCostsOnlyItsOwnRealmItsTick) {
  const RealmId sound = world.open_realm();
  world.add_system({.name = "breed", .run = [](Tick& tick) {
                      tick.later().spawn(Health{});
                      if (tick.realm() == 0) throw Error("barren");
                    }});
  EXPECT_EQ(refusal([&] { world.step(); }), "barren");
  EXPECT_EQ(world.realm().entity_count(), 0U);
  EXPECT_EQ(world.realm(sound).entity_count(), 1U);
  EXPECT_THAT((std::array{world.tick(), world.realm().tick(), world.realm(sound).tick()}), Each(1));
}

using Narrowing = Policy;

TEST_F(Narrowing, ASystemRunsOnlyInTheRealmsThatItNamesOrThatHaveItsTags) {
  auto& visits = record({.name = "haunt", .realms = {"attic", "never"}, .tags = {"dungeon"}});
  const RealmId attic = world.open_realm({.name = "attic"});
  const RealmId shop = world.open_realm({.name = "shop", .tags = {"town"}});
  world.step();
  const RealmId mine = world.open_realm({.name = "mine", .tags = {"dark", "dungeon"}});
  world.step();
  world.apply(shop, SetRealm{.tags = {{"dungeon"}}});
  world.apply(attic, CloseRealm{});
  world.step();
  EXPECT_THAT(visits,
              ElementsAre(Pair("attic", Visits{{1, 1}, {2, 1}}),
                          Pair("mine", Visits{{2, 1}, {3, 1}}), Pair("shop", Visits{{3, 1}})));
  EXPECT_THAT(world.realms("dungeon"), ElementsAre(shop, mine));
}

TEST_F(Narrowing, ASystemThatCouldSelectNothingIsRefusedAsItIsAdded) {
  EXPECT_THAT(refusal([&] { record({.name = "a", .tiers = {8}}); }), HasSubstr("no tier 8"));
  EXPECT_THAT(refusal([&] { record({.name = "b", .realms = {""}}); }), HasSubstr("empty name"));
}

TEST_F(Narrowing, AChangeFilterSeesItsRealmsChangesOnceHoweverLongItSleptOrWaited) {
  const RealmId bar = world.open_realm(
      {.name = "bar", .when_unobserved = Unobserved::sleep, .divisor = 2, .sleep_after = 4});
  const Value healthy = {{"health", Value::table()}};
  const Entity patron = spawn_at(world, bar, {}, healthy);
  const Entity outsider = spawn_at(world, main_realm, {}, healthy);
  std::map<bool, std::vector<std::pair<std::uint64_t, Entity>>> seen;
  for (const bool full : {false, true}) {
    world.add_system({.name = full ? "full" : "paced",
                      .reads = {"health"},
                      .realms = {"bar"},
                      .full_rate = full,
                      .run = [&, full](Tick& tick) {
                        tick.query().changed<Health>().each([&](Entity entity) {
                          seen[full].emplace_back(world.tick() + 1, entity);
                        });
                      }});
  }
  world.step(10);
  for (const Entity entity : {patron, outsider})
    world.entities().write<Health>(entity)->current = 1;
  world.step(10);
  world.apply(bar, Wake{});
  world.step(2);
  world.apply(Teleport{outsider, "bar"});
  world.step(10);
  EXPECT_THAT(seen[false], ElementsAre(Pair(2, patron), Pair(22, patron), Pair(24, outsider)));
  EXPECT_THAT(seen[true], ElementsAre(Pair(1, patron), Pair(21, patron), Pair(23, outsider)));
}

TEST_F(Narrowing, RealmsTiersAndChangesIntersectOnEveryPathOfAScan) {
  world.entities().define<Marked>(Role::sparse);
  const SpatialGrid grid = {.cell_size = 1, .tiers = {99.5, 199.5}};
  std::vector<Entity> line;
  for (const char* name : {"other", "plain"}) {
    const RealmId realm = world.open_realm({.name = name, .grid = grid});
    spawn_at(world, realm, {}, {{"viewpoint", Value::table()}});
    for (int x = 0; x < 300; ++x)
      line.push_back(spawn_at(world, realm, {x + 0.5, 0, 0}, {{"health", Value::table()}}));
  }
  std::vector<std::size_t> counts;
  world.add_system({.name = "middle",
                    .reads = {"health", "marked"},
                    .realms = {"plain"},
                    .tiers = {1},
                    .run = [&](Tick& tick) {
                      counts = {tick.query().count(),
                                tick.query().parallel(1).count(),
                                tick.query().changed<Health>().count(),
                                tick.query().without<Marked>().count(),
                                tick.query().with<Marked>().count(),
                                tick.query().changed<Marked>().count()};
                    }});
  world.step(2);
  for (std::size_t at = 0; at < line.size(); at += 10)
    world.entities().write<Health>(line[at])->current = 1;
  for (std::size_t at = 0; at < line.size(); at += 50) world.entities().add<Marked>(line[at]);
  world.step();
  EXPECT_THAT(counts, ElementsAre(100, 100, 10, 98, 2, 2));
}

using Routing = Policy;

TEST_F(Routing, AnAnnouncementReachesEveryWakingRealmBelowOnceAndNoOther) {
  world.entities().define<Alarm>(Role::event);
  world.open_realm({.name = "planet", .parent = "main"});
  world.open_realm({.name = "moon", .parent = "main"});
  const RealmId inn =
      world.open_realm({.name = "inn", .when_unobserved = Unobserved::sleep, .parent = "planet"});
  world.open_realm({.name = "cellar", .divisor = 5, .parent = "inn"});
  world.add_system(
      {.name = "cry", .writes = {"alarm"}, .realms = {"planet"}, .run = [](Tick& tick) {
         if (tick.number() == 1) tick.announce(Alarm{7});
         if (tick.number() == 2) tick.send(Alarm{1});
       }});
  std::map<std::string, std::vector<int>> heard;
  world.add_system({.name = "hear", .reads = {"alarm"}, .run = [&](Tick& tick) {
                      for (const Alarm& alarm : tick.events<Alarm>())
                        heard[tick.here().name()].push_back(alarm.loudness);
                    }});
  world.step(6);
  world.apply(inn, Pin{});
  world.step(10);
  EXPECT_THAT(heard,
              ElementsAre(Pair("cellar", ElementsAre(7)), Pair("planet", ElementsAre(7, 1))));
  EXPECT_THAT(world.entities().events<Alarm>(inn.index), IsEmpty());
}

// Rooms of every policy, with water, tiers, searches, announcements and traffic between them.
World busy_world(int threads, bool with_sparse) {
  World world({.size = Int3{4, 4, 4}, .threads = threads});
  world.entities().define<Alarm>(Role::event);
  world.entities().define<Marked>(with_sparse ? Role::sparse : Role::component);
  for (std::uint32_t n = 0; n < 12; ++n) {
    const RealmId room = open_flooding(
        world, {.grid = {{.cell_size = 0.25, .hysteresis = 0.05, .tiers = {1}}},
                .seed = n,
                .when_unobserved = n % 4 == 3 ? Unobserved::sleep : Unobserved::simulate,
                .divisor = 1 + n % 3,
                .sleep_after = 2,
                .parent = "main"});
    spawn_at(world, room, {}, {{"viewpoint", Value::table()}});
    for (int at = 0; at < 20; ++at)
      spawn_at(world, room, {at * 0.1, 0, 0}, {{"marked", Value::table()}});
  }
  world.add_system(wander());
  world.add_system({.name = "cry", .writes = {"alarm"}, .realms = {"main"}, .run = [](Tick& tick) {
                      tick.announce(Alarm{1});
                    }});
  world.add_system({.name = "crowd",
                    .reads = {"alarm"},
                    .writes = {"marked"},
                    .tiers = {0},
                    .spatial = true,
                    .run = [](Tick& tick) {
                      const Lookup<Position> positions = tick.lookup<Position>();
                      tick.query().each([&](Entity entity, Marked& marked) {
                        marked.count +=
                            static_cast<int>(tick.space().within(*positions[entity], 0.3).size() +
                                             tick.events<Alarm>().size());
                      });
                    }});
  world.add_system({.name = "travel", .full_rate = true, .run = [](Tick& tick) {
                      tick.query().each([&](Entity entity) {
                        if (tick.dice().fraction() > 0.02) return;
                        tick.teleport(entity, {static_cast<RealmIndex>(tick.dice().bits() % 13)});
                      });
                    }});
  world.step(40);
  return world;
}

TEST(RealmThreads, RealmsRunSideBySideWithTheResultOfOneThread) {
  for (const bool with_sparse : {false, true}) {
    EXPECT_EQ(busy_world(4, with_sparse).hash(), busy_world(1, with_sparse).hash());
  }
}

TEST(RealmGolden, TheEntitiesOfABusyWorldHaveTheSameHashEverywhere) {
  EXPECT_EQ(busy_world(2, false).entities().hash(), 0x10d0b508cbf8aedbU);
}

}  // namespace
}  // namespace corrie
