#include <gmock/gmock.h>

#include <map>

#include "world/saga.hpp"
#include "world/saving.hpp"

namespace corrie {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

World reloaded(const World& world, const Schema& schema = lucky_schema()) {
  MemoryArchive archive;
  return restore_world(archive, archive_world(world, archive), schema, 1);
}

World resumed(const World& world) {
  World again = reloaded(world);
  again.add_system(gamble());
  return again;
}

World barn(const Schema& schema = lucky_schema(), const Value& flavours = {}) {
  return World({.size = Int3{8, 8, 8},
                .threads = 1,
                .schema = schema,
                .flavours = Flavours(schema, flavours)});
}

Spawn gambler(std::string name = "") {
  return {.name = std::move(name), .values = {{"luck", Value::table()}}};
}

TEST(Saving, RunningNThenLoadingThenRunningMEqualsRunningNPlusM) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Saga saga(seed);
    World unbroken = saga.begin();
    World broken = unbroken;
    for (const int ticks : {1, 7, 30, 3, 45, 19}) {
      broken = resumed(broken);
      ASSERT_EQ(broken.hash(), unbroken.hash()) << "seed " << seed;
      saga.play(unbroken, ticks);
      saga.play(broken, ticks);
      ASSERT_EQ(broken.hash(), unbroken.hash()) << "seed " << seed << ", tick " << broken.tick();
    }
    EXPECT_TRUE(broken.water_ledger().balances());
    EXPECT_EQ(broken.replay().hash(), unbroken.hash()) << "seed " << seed;
  }
}

TEST(Saving, WritesOnlyThePagesThatChanged) {
  World world({.size = Int3{256, 32, 256}, .threads = 1});
  for (int x = 0; x < 256; x += 4) world.apply(Fill{Box{{x, 0, x}, {256, 1 + x / 9, 256}}, "rock"});
  MemoryArchive archive;
  const Hash first = archive_world(world, archive);
  const std::size_t pages = archive.pages.size();
  EXPECT_EQ(archive_world(world, archive), first);
  EXPECT_EQ(archive.pages.size(), pages);

  world.apply(Fill{Box{{1, 9, 1}, {2, 10, 2}}, "glass"});
  archive_world(world, archive);
  EXPECT_GT(pages, 32U);
  EXPECT_LE(archive.pages.size() - pages, 8U);  // a chunk, and those on the way to it
}

TEST(Saving, NewIdsAndTheOrderOfEntitiesAreTheSameAfterLoading) {
  World world = barn();
  world.add_system(gamble());
  Entities& entities = world.entities();
  std::vector<Entity> all;
  for (int n = 0; n < 1000; ++n) {
    all.push_back(entities.spawn(Luck{}));
    if (n % 2 == 0) entities.add<Health>(all.back());
    if (n % 6 >= 2) entities.add<Velocity>(all.back());
    if (n % 6 >= 4) entities.add<Rotation>(all.back());
  }
  for (std::size_t n = 0; n < all.size(); n += 3) entities.destroy(all[n]);

  World loaded = resumed(world);
  EXPECT_FALSE(loaded.entities().alive(all[0]));
  for (int n = 0; n < 100; ++n) {
    all.push_back(entities.spawn(Luck{}));
    ASSERT_EQ(loaded.entities().spawn(Luck{}), all.back());
  }
  world.step();
  loaded.step();
  EXPECT_EQ(loaded.entities().get<Luck>(all[500])->value, entities.get<Luck>(all[500])->value);
  EXPECT_EQ(loaded.hash(), world.hash());
}

TEST(Saving, AProgramThatLacksAComponentLosesNothing) {
  Saga saga(4);
  World world = saga.begin();
  saga.play(world, 20);
  const World stranger = reloaded(world, Schema());
  EXPECT_EQ(stranger.hash(), world.hash());

  World back = resumed(stranger);
  saga.play(world, 20);
  saga.play(back, 20);
  EXPECT_EQ(back.hash(), world.hash());
}

struct LaterLuck {
  double charm = 7;
  std::int64_t draws = 0;

  static auto describe() {
    return Record<LaterLuck>("luck")
        .field("draws", &LaterLuck::draws)
        .field("charm", &LaterLuck::charm);
  }
};

TEST(Saving, AComponentThatGainedLostAndReorderedFieldsLoadsByName) {
  const auto luck = [](int draws) { return Value{{"luck", {{"value", 0.5}, {"draws", draws}}}}; };
  World world = barn(lucky_schema(), {{"hen", luck(1)}});
  world.apply(Spawn{.name = "old", .values = luck(2)});
  world.apply({.action = Spawn{.name = "due", .values = luck(3)}, .tick = 2});
  world.step();

  Schema later;
  later.define<LaterLuck>();
  World loaded = reloaded(world, later);
  loaded.apply(Spawn{.flavour = "hen", .name = "new"});
  loaded.step(2);
  for (const auto& [name, draws] : std::map<std::string, int>{{"new", 1}, {"old", 2}, {"due", 3}}) {
    const auto* found = loaded.entities().get<LaterLuck>(loaded.entities().named(name));
    ASSERT_NE(found, nullptr) << name;
    EXPECT_EQ(found->draws, draws);
    EXPECT_EQ(found->charm, 7);
  }
}

TEST(Saving, BringsBackEveryRealmAndRefusesARegistrationThatContradictsOne) {
  World world = barn();
  RealmOptions cellar = {.name = "cellar", .size = {4, 4, 4}, .grid = SpatialGrid{.cell_size = 2}};
  const RealmId id = world.open_realm(cellar);
  const Entity rat = world.apply(id, gambler()).entities.at(0);

  World loaded = reloaded(world);
  EXPECT_EQ(loaded.realm_of(rat).name(), "cellar");
  EXPECT_EQ(loaded.open_realm(cellar), id);
  cellar.grid->cell_size = 3;
  EXPECT_THAT([&] { loaded.open_realm(cellar); }, ThrowsMessage<Error>(HasSubstr("cellar")));
  EXPECT_EQ(loaded.hash(), world.hash());
}

TEST(Saving, RefusesEntitiesInARealmThatTheCatalogueLacks) {
  World world = barn();
  MemoryArchive archive;
  Value sections = Loader(archive).fetch(archive_world(world, archive));
  world.apply(world.open_realm(), gambler());
  sections["entities"] = Loader(archive).fetch(archive_world(world, archive))["entities"];
  const Value root = Saver(archive).keep([&] { return sections; });
  EXPECT_THAT([&] { restore_world(archive, unpack_bits(Reader(root, "root"))); },
              ThrowsMessage<Error>(HasSubstr("which the catalogue lacks")));
}

TEST(Saving, KeepsTheSectionsThatItDoesNotKnow) {
  MemoryArchive archive;
  const Hash plain = archive_world(barn(), archive);
  Saver saver(archive);
  const Value root = saver.keep([&] {
    Value sections = Loader(archive).fetch(plain);
    sections["ghosts"] = saver.keep([&]() -> Value {
      return {{"first", saver.keep([] { return Value("boo"); })}};
    });
    return sections;
  });
  World world = restore_world(archive, unpack_bits(Reader(root, "root")));
  world.step(3);

  MemoryArchive resaved;
  const Loader loader(resaved);
  const Value sections = loader.fetch(archive_world(world, resaved));
  const Value ghosts = loader.fetch(unpack_bits(Reader(sections, "root")["ghosts"]));
  EXPECT_EQ(loader.fetch(unpack_bits(Reader(ghosts, "ghosts")["first"])), Value("boo"));
}

// As if each checksum had been made to fit.
TEST(Saving, APageThatContradictsTheRestIsAnErrorAndNeverACrash) {
  Saga saga(1);
  World world = saga.begin();
  saga.play(world, 40);
  MemoryArchive archive;
  const Hash root = archive_world(world, archive);
  std::map<Hash, std::string*> pages;
  for (auto& [name, page] : archive.pages) pages[name] = &page.bytes;

  int refused = 0;
  for (const auto& [name, bytes] : pages) {
    for (int trial = 0; trial < 2; ++trial) {
      const std::string sound = *bytes;
      (*bytes)[random_bits(name, trial) % bytes->size()] ^= 1 << random_bits(name, trial, 1) % 8;
      try {
        restore_world(archive, root, lucky_schema(), 1).step();
      } catch (const Error&) {
        ++refused;
      }
      *bytes = sound;
    }
  }
  EXPECT_GT(refused, 20);
}

TEST(Rewind, ReachesEveryTickAndGoesOnTheSameWay) {
  Saga saga(5);
  World world = saga.begin();
  world.keep_history({.snapshot_every = 8, .max_snapshots = 4});
  std::vector<std::uint64_t> hashes = {world.hash()};
  while (world.tick() < 60) {
    saga.play(world, 1);
    hashes.push_back(world.hash());
  }
  for (std::uint64_t tick = 0; tick <= 60; ++tick) {
    World past = tick % 10 == 0 ? resumed(world) : world;
    past.rewind(tick);
    ASSERT_EQ(past.hash(), hashes[tick]) << tick;
  }
  world.rewind(21);
  saga.play(world, 39);
  EXPECT_EQ(world.hash(), hashes[60]);
  EXPECT_EQ(world.replay().hash(), hashes[60]);
}

TEST(Rewind, UndoesTheCommandsGivenAtThatTickAndForgetsThem) {
  World world = barn();
  world.step(5);
  const std::uint64_t before = world.hash();
  world.apply(Fill{world.bounds(), "rock"});
  ASSERT_EQ(world.log().size(), 1U);
  EXPECT_EQ(world.log()[0].tick, 5U);
  EXPECT_EQ(to_json(world.log()[0].command),
            to_json({{"op", "fill"}, {"box", world.bounds()}, {"material", "rock"}}));
  for (World copy : {world, reloaded(world)}) {
    EXPECT_EQ(copy.replay().hash(), world.hash());
    copy.rewind(5);
    EXPECT_EQ(copy.hash(), before);
    EXPECT_TRUE(copy.log().empty());
  }
}

TEST(Rewind, StopsAtAChangeThatWasNoCommand) {
  World world = barn();
  const Entity entity = world.apply(gambler()).entities.at(0);
  world.step(5);
  world.entities().query().each([](const Luck&) {});
  EXPECT_EQ(world.earliest_tick(), 0U);

  world.entities().write<Luck>(entity)->draws = 9;
  world.step(5);
  EXPECT_THAT([&] { world.rewind(4); }, ThrowsMessage<Error>(HasSubstr("from tick 5 to 10")));
  world.rewind(7);
  EXPECT_EQ(world.entities().get<Luck>(entity)->draws, 9);
}

TEST(Rewind, IsRefusedWithTheHistoryOff) {
  World world = barn();
  world.keep_history({.enabled = false});
  world.step(3);
  EXPECT_THROW(world.rewind(2), Error);
}

TEST(Replay, NamesTheFirstTickAndThePartThatDiffer) {
  bool cheating = false;
  World world = barn();
  world.keep_history({.check_every = 1});
  world.apply(gambler());
  world.add_system({.name = "fickle", .writes = {"luck"}, .run = [&](Tick& tick) {
                      if (!cheating || tick.number() < 13) return;
                      tick.query().each([](Luck& luck) { ++luck.draws; });
                    }});
  world.step(30);
  cheating = true;
  EXPECT_THAT([&] { static_cast<void>(world.replay()); },
              ThrowsMessage<Error>(testing::EndsWith("first differs at tick 13, in the entities")));
}

TEST(Replay, AgreesThoughACommandToOpenARealmNamedAnother) {
  World world = barn();
  world.open_realm({.name = "loft"});
  world.step();
  world.apply({.action = OpenRealm{{.name = "shed"}}, .tick = 5, .realm = "loft"});
  world.step();
  EXPECT_EQ(world.replay().hash(), world.hash());
}

TEST(Replay, SaysSoWhenTheLogWasBegunUnderOtherRules) {
  World world = barn();
  world.apply(gambler());
  world.add_system(gamble());
  world.step(5);
  MemoryArchive archive;
  Value sections = Loader(archive).fetch(archive_world(world, archive));
  Value history = Loader(archive).fetch(unpack_bits(Reader(sections, "root")["history"]));
  history["rules"] = 77;
  sections["history"] = Saver(archive).keep([&] { return history; });
  const Value root = Saver(archive).keep([&] { return sections; });

  const World loaded = restore_world(archive, unpack_bits(Reader(root, "root")), lucky_schema());
  EXPECT_EQ(resumed(loaded).replay().hash(), world.hash());  // these rules happen to agree
  World later = reloaded(loaded);
  later.add_system({.name = "gamble", .run = [](Tick& /*tick*/) {}});
  later.step(3);
  EXPECT_THAT([&] { static_cast<void>(later.replay()); },
              ThrowsMessage<Error>(
                  AllOf(HasSubstr("first differs"), HasSubstr("under version 77 of the rules"))));
  later.rewind(6);
  EXPECT_EQ(later.tick(), 6U);
}

// With one snapshot it can only begin afresh. The larger limit is of several pages.
TEST(FullLog, ForgetsItsPastAndWhatIsLeftStillReplaysRewindsAndSaves) {
  for (const auto& [snapshots, bytes] :
       std::map<std::size_t, std::size_t>{{1, 9000}, {4, 9000}, {8, 150'000}}) {
    World world = barn();
    world.keep_history({.snapshot_every = 7,
                        .check_every = 1,
                        .max_snapshots = snapshots,
                        .max_log_bytes = bytes});
    world.add_system(gamble());
    const Entity hen = world.apply(gambler()).entities.at(0);
    std::vector<std::uint64_t> hashes = {world.hash()};
    int trims = 0;
    for (int tick = 0; trims < 4; ++tick) {
      ASSERT_LT(tick, 10'000);
      const World fork = world;
      world.apply(Set{hen, {{"luck", {{"draws", tick}}}}});
      world.step();
      hashes.push_back(world.hash());
      const std::uint64_t first = world.earliest_tick();
      if (first == fork.earliest_tick()) continue;
      ++trims;
      EXPECT_EQ(first == world.tick(), snapshots == 1);
      EXPECT_EQ(fork.replay().hash(), fork.hash());
      for (World copy : {world, resumed(world)}) {
        ASSERT_EQ(copy.log().size(), world.tick() - first);
        copy.apply(Destroy{hen});
        copy.step(2);
        EXPECT_EQ(resumed(copy).replay().hash(), copy.hash());
        EXPECT_THROW(copy.rewind(first - 1), Error);
        for (const std::uint64_t to : {world.tick(), (first + world.tick()) / 2, first}) {
          copy.rewind(to);
          EXPECT_EQ(copy.hash(), hashes[to]);
        }
      }
    }
  }
}

TEST(Rewind, UndoesTheEditsOfAFlavourThroughASave) {
  World world =
      barn(lucky_schema(), {{"base", {{"weapon", {{"damage", 5}}}}},
                            {"derived", {{"base", "base"}, {"weapon", {{"damage", 9}}}}}});
  const auto spawn = [&](const Spawn& what) { return world.apply(what).entities.at(0); };
  const auto damage = [&](Entity entity) {
    return world.flavours().get<Weapon>(*world.entities().get<FlavourId>(entity))->damage;
  };
  const Entity a = spawn({"base"});
  const Entity b = spawn({"derived"});
  world.step();
  world.apply(SetFlavour{"base", {{"weapon", {{"damage", 6}}}, {"luck", {{"draws", 3}}}}});
  const Entity c = spawn({"base"});
  const Entity d = spawn({.flavour = "base", .values = {{"viewpoint", Value::table()}}});

  world = reloaded(world);
  for (const Entity entity : {a, b, c, d}) {
    EXPECT_EQ(damage(entity), entity == b ? 9 : 6);
    EXPECT_EQ(world.entities().get<Luck>(entity) != nullptr, entity == c || entity == d);
  }
  world.rewind(1);
  EXPECT_EQ(damage(a), 5);
  EXPECT_EQ(damage(b), 9);
}

void feed(World& world, const Value& values, const std::string& /*realm*/) {
  Entities& entities = world.entities();
  world.apply(Pour{Box{{}, {1, 1, 1}}, 10});
  entities.write<Luck>(entities.named("hen"))->draws += 1;
  if (values.find("poison") != nullptr) throw Error("the hen refuses");
}

TEST(Replay, RunsAProgramsOwnCommandsAndNamesTheCodeThatItLacks) {
  World world = barn();
  world.define_command("feed", feed);
  world.apply(gambler("hen"));
  world.step(2);
  world.apply(Call{"feed"});
  world.apply({.action = Call{"feed"}, .tick = 4});
  world.add_system(gamble());
  world.step(4);
  EXPECT_EQ(world.log().size(), 2U);
  EXPECT_EQ(world.water_ledger().added, 20);

  World loaded = reloaded(world);
  EXPECT_THAT([&] { static_cast<void>(loaded.replay()); },
              ThrowsMessage<Error>(
                  AllOf(HasSubstr("the command \"feed\""), HasSubstr("the system \"gamble\""))));
  loaded.define_command("feed", feed);
  loaded.add_system(gamble());
  EXPECT_EQ(loaded.replay().hash(), world.hash());
}

TEST(OwnCommands, ChangeNothingWhenTheyFail) {
  World world = barn();
  world.define_command("feed", feed);
  world.apply(gambler("hen"));
  world.step();
  const std::uint64_t before = world.hash();
  const Call poison = {"feed", {{"poison", true}}};
  EXPECT_THAT([&] { world.apply(poison); }, ThrowsMessage<Error>(HasSubstr("in feed, the hen")));
  EXPECT_THAT([&] { world.apply(Call{"fed"}); }, ThrowsMessage<Error>(HasSubstr("\"feed\"?")));
  EXPECT_EQ(world.hash(), before);
  EXPECT_EQ(world.earliest_tick(), 0U);
  EXPECT_TRUE(world.log().empty());
}

}  // namespace
}  // namespace corrie
