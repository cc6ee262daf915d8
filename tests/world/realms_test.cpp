// Opening and closing realms, moving between them, and copying them.
#include "world/realms.hpp"

#include <map>
#include <set>

#include "world/checks.hpp"
#include "world/realm_keys.hpp"
#include "world/rooms.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Follows {
  Entity leader;
  std::vector<Entity> others;

  static auto describe() {
    return Record<Follows>("follows")
        .field("leader", &Follows::leader)
        .field("others", &Follows::others);
  }
};

void expect_refused(World& world, const Command& command, const std::string& words) {
  const std::uint64_t before = world.hash();
  EXPECT_THAT(refusal([&] { world.apply(command); }), HasSubstr(words));
  EXPECT_EQ(world.hash(), before) << words;
}

std::vector<RealmSlot> slots_of(const World& world) {
  const Realms& realms = state_of(world).realms;
  std::vector<RealmSlot> slots;
  for (RealmIndex index = 0; index < realms.slot_count(); ++index) slots.push_back(realms[index]);
  return slots;
}

TEST(Realms, AProgramThatNamesNoneHasMainAlone) {
  World world;
  const Entity entity = world.entities().spawn(Position{});
  world.step(3);
  EXPECT_THAT(world.realms(), ElementsAre(main_realm));
  EXPECT_EQ(world.realm_of(entity).name(), "main");
  EXPECT_EQ(world.realm("#0").tick(), 3U);
  EXPECT_EQ(world.summary().realms, RealmCounts{.active = 1});
  EXPECT_THAT(world.realm().occupancy_by_archetype().at(0).components, ElementsAre("position"));
}

TEST(Realms, EachHasItsOwnVoxelsWaterAndConstantsAndTheSummaryAddsThemUp) {
  World world({.size = Int3{4, 4, 4}, .constants = {.gravity = 9}});
  const RealmId cellar = open_flooding(world, {.voxel_size = 0.5});
  const RealmId orbit = world.open_realm({.bounds = {{{-1e5, -1e5, -1e5}, {1e5, 1e5, 1e5}}}});
  world.apply(orbit, Tune{{{"gravity", 0}}});
  world.apply(Pour{{{0, 0, 0}, {1, 1, 1}}});
  world.step(10);

  EXPECT_EQ(world.realm(cellar).constants().gravity, 9);
  EXPECT_EQ(world.realm(orbit).constants().gravity, 0);
  EXPECT_EQ(world.realm(orbit).size(), Int3{});
  EXPECT_EQ(world.realm(cellar).voxel({0, 0, 0}).solid, full_voxel);
  EXPECT_EQ(world.voxel({0, 0, 0}).solid, 0);
  EXPECT_TRUE(world.realm().water_ledger().liquid == full_voxel);
  EXPECT_TRUE(world.summary().water.liquid == 81 * full_voxel + 10'000);
  EXPECT_TRUE(world.summary().water.balances());
  EXPECT_EQ(world.summary().solid_voxels, 64);
  expect_refused(world, {PourDepth{1}, {}, world.realm(orbit).name()}, "needs voxels");
}

TEST(Realms, OneBehavesTheSameAloneOrAmongOthersAndWheneverItWasOpened) {
  const Climate climate = Climate::temperate(1);
  World alone({.size = Int3{16, 8, 4}, .seed = 7, .climate = climate});
  World crowded({.seed = 1});
  for (World* world : {&alone, &crowded}) world->add_system(wander());
  for (int n = 0; n < 100; ++n) spawn_at(crowded, crowded.open_realm(), {});
  crowded.step(13);
  const RealmId late = crowded.open_realm({.size = {16, 8, 4}, .climate = climate, .seed = 7});
  for (const auto& [world, realm] : {std::pair(&alone, main_realm), std::pair(&crowded, late)}) {
    world->apply(realm, Pour{{{0, 0, 0}, {4, 6, 4}}});
    for (int n = 0; n < 5; ++n) spawn_at(*world, realm, {});
    world->step(100);
  }
  EXPECT_EQ(positions_in(crowded.realm(late)), positions_in(alone));
  EXPECT_EQ(water_in(crowded.realm(late)), water_in(alone));
  EXPECT_TRUE(crowded.realm(late).energy_ledger() == alone.energy_ledger());
}

TEST(Realms, ToASystemTheEntitiesOfOtherRealmsDoNotExist) {
  World world({.threads = 1});
  const Entity stranger = spawn_at(world, world.open_realm(), {});
  const Entity native = spawn_at(world, main_realm, {});
  world.add_system(
      {.name = "pry", .writes = {"position"}, .realms = {"main"}, .run = [&](Tick& tick) {
         for (const Entity entity : {native, stranger}) {
           const bool here = entity == native;
           EXPECT_EQ(tick.alive(entity), here);
           EXPECT_EQ(tick.get<Position>(entity) != nullptr, here);
           EXPECT_EQ(tick.lookup<Position>()[entity] != nullptr, here);
           EXPECT_EQ(tick.write<Position>(entity) != nullptr, here);
         }
         tick.query().in(1);
       }});
  EXPECT_THAT(refusal([&] { world.step(); }), HasSubstr("only the realm that it is running in"));
}

TEST(Realms, AWalkHoldsExactlyItsRealmsEntitiesAfterEveryFence) {
  World world({.threads = 1});
  std::vector<RealmId> realms = {main_realm};
  for (int n = 0; n < 4; ++n) realms.push_back(world.open_realm());
  std::map<Entity, RealmIndex> model;
  Dice dice(3);
  world.add_system({.name = "shuffle", .run = [&](Tick& tick) {
                      tick.query().each([&](Entity entity) {
                        const RealmId to = realms[dice.bits() % realms.size()];
                        if (dice.fraction() < 0.05) {
                          tick.teleport(entity, to);
                          tick.later().destroy(entity);
                          model.erase(entity);
                        } else if (dice.fraction() < 0.3) {
                          tick.teleport(entity, to);
                          model[entity] = to.index;
                        }
                      });
                    }});
  for (int tick = 0; tick < 200; ++tick) {
    const RealmId home = realms[dice.bits() % realms.size()];
    model[spawn_at(world, home, {}, tick % 2 == 0 ? Value() : Value{{"health", Value::table()}})] =
        home.index;
    world.step();
    std::map<Entity, RealmIndex> walked;
    std::size_t counted = 0;
    for (const RealmId realm : realms) {
      world.realm(realm).query().each([&](Entity entity) { walked[entity] = realm.index; });
      counted += world.realm(realm).entity_count();
    }
    ASSERT_EQ(walked, model);
    ASSERT_EQ(counted, model.size());
  }
}

TEST(Realms, AWalkOrACountOfOneThatIsNotOpenIsRefused) {
  World world;
  EXPECT_THROW(world.entities().query().in(1), Error);
  EXPECT_THROW((void)world.entities().size(1), Error);
  EXPECT_THROW((void)world.realm(RealmId{1, 0}), Error);
  world.open_realm({.name = "cellar"});
  EXPECT_THAT(refusal([&] { (void)world.realm("celar"); }), HasSubstr("did you mean \"cellar\""));
}

TEST(Realms, TheHashOfManyIsTheSameWhetherOrNotItWasTakenAlongTheWay) {
  const auto history = [](bool peek) {
    World world({.threads = 1});
    world.keep_history({.enabled = false});
    world.entities().define<Follows>(Role::event);
    world.add_system(wander());
    for (int n = 0; n < 200; ++n) world.open_realm({.when_unobserved = Unobserved::sleep});
    const RealmId near = {70};
    const RealmId far = {190};
    Entity entity;
    const std::vector<std::function<void()>> changes = {
        [&] { entity = spawn_at(world, far, {}); },
        [&] { world.entities().write<Position>(entity)->x = 1; },
        [&] { world.entities().add<Health>(entity); },
        [&] { world.entities().send(Follows{}, near.index); },
        [&] {
          world.apply(Teleport{entity, world.realm(near).name()});
        },
        [&] { world.step(); },
        [&] { world.entities().destroy(entity); },
        [&] { world.apply(far, CloseRealm{}); }};
    std::vector<std::uint64_t> hashes;
    for (const auto& change : changes) {
      change();
      hashes.push_back(peek ? world.hash() : world.fork().hash());
    }
    return hashes;
  };
  EXPECT_EQ(history(true), history(false));
}

TEST(Teleport, FromASystemItLandsAtTheFenceAndKeepsTheIdNameAndComponents) {
  World world({.threads = 1});
  const RealmId cellar = world.open_realm({.name = "cellar"});
  const Entity hero =
      world.apply(Spawn{.name = "hero", .values = {{"health", {{"current", 7}}}}}).entities.at(0);
  std::vector<std::string> sightings;
  world.add_system({.name = "door", .realms = {"main"}, .run = [&](Tick& tick) {
                      tick.query().each([&](Entity entity, Deferred& later) {
                        tick.teleport(later, entity, cellar, Vec3{1, 2, 3});
                      });
                    }});
  world.add_system({.name = "watch", .after = {"door"}, .run = [&](Tick& tick) {
                      if (tick.alive(hero)) sightings.push_back(tick.here().name());
                    }});
  world.step(2);
  EXPECT_THAT(sightings, ElementsAre("main", "cellar"));
  EXPECT_EQ(world.entities().named("hero"), hero);
  EXPECT_EQ(world.entities().get<Health>(hero)->current, 7);
  EXPECT_THAT(positions_in(world.realm(cellar)), ElementsAre(Vec3{1, 2, 3}));
  EXPECT_THAT(world.realm().space().nearest({}), IsEmpty());
}

TEST(Teleport, AnInvalidTargetIsRefusedAtTheCallAndNeverAtTheFence) {
  World world({.threads = 1});
  const RealmId box = world.open_realm({.name = "box", .bounds = {{{-1, -1, -1}, {1, 1, 1}}}});
  const RealmId closing = world.open_realm({.name = "closing"});
  const RealmId gone = world.open_realm();
  spawn_at(world, closing, {});
  world.apply(closing, CloseRealm{});
  world.apply(gone, CloseRealm{});
  world.open_realm();
  const Entity hero = spawn_at(world, main_realm, {});

  for (const std::optional<std::uint64_t> tick : {std::optional<std::uint64_t>(), {5}}) {
    expect_refused(world, {Teleport{hero, "bxo"}, tick},
                   R"(unknown realm "bxo" in teleport; did you mean "box")");
    expect_refused(world, {Teleport{hero, "#3"}, tick}, "unknown realm");
    expect_refused(world, {Teleport{hero, "closing"}, tick}, "is closing");
    expect_refused(world, {Teleport{hero, "box", Vec3{2, 0, 0}}, tick}, "outside realm \"box\"");
    expect_refused(world, {Teleport{hero, "main", Vec3{1e13, 0, 0}}, tick}, "of the origin");
    expect_refused(world, {Teleport{"nobody", "box"}, tick}, "no such entity");
    expect_refused(world, {Spawn{}, tick, "closing"}, "is closing");
    expect_refused(world, {Spawn{.position = Vec3{0, -2, 0}}, tick, "box"}, "outside realm");
  }
  const Value astray = {{"position", Vec3{9, 0, 0}}};
  expect_refused(world, {Spawn{.values = astray}, {}, "box"}, "outside realm");
  world.apply(Set{hero, astray});
  expect_refused(world, {Teleport{hero, "box"}}, "outside realm");
  Entity made;
  for (const RealmIndex index : {closing.index, 99U}) {
    EXPECT_THROW(world.entities().spawn_into({&made, 1}, index, {}), Error);
  }

  std::vector<std::string> refusals;
  world.add_system({.name = "try", .run = [&](Tick& tick) {
                      if (tick.realm() == closing.index) tick.later().spawn(Health{});
                      if (!tick.alive(hero)) return;
                      refusals = {refusal([&] { tick.teleport(hero, closing); }),
                                  refusal([&] { tick.teleport(hero, gone); }), refusal([&] {
                                    tick.teleport(hero, box, Vec3{0, 0, 9});
                                  })};
                    }});
  world.step();
  EXPECT_THAT(refusals,
              ElementsAre(HasSubstr("closing"), HasSubstr("closed"), HasSubstr("outside")));
  EXPECT_EQ(world.realm_of(hero).id(), main_realm);
}

TEST(Teleport, ACarrierTakesItsLoadAlongAndNothingElse) {
  World world({.size = Int3{12, 4, 12}, .threads = 1});
  world.apply(Fill{Box{{}, {12, 1, 12}}, "rock"});
  const RealmId cellar = world.open_realm({.name = "cellar", .like = "main"});
  world.apply(CreateFlavour{"porter", {{"mover", {{"carry", 1}}}}});
  world.apply(CreateFlavour{"stone", {{"mover", {{"kind", "item"}}}}});
  const Entity porter = world.apply(Spawn{"porter", Vec3{2.5, 1.5, 2.5}}).entities.at(0);
  const Entity load = world.apply(Spawn{"stone", Vec3{3.5, 1.5, 2.5}}).entities.at(0);
  world.apply(Act{porter, Deed::take});
  world.step(12);
  const Entity other = world.apply(Spawn{"stone", Vec3{2.5, 1.5, 2.5}}).entities.at(0);

  world.apply(Teleport{porter, "cellar", Vec3{8.5, 1.5, 8.5}});
  EXPECT_EQ(world.realm_of(load).id(), cellar);
  EXPECT_EQ(world.realm_of(other).id(), main_realm);
  world.apply(Move{porter, Int3{8, 1, 4}});
  world.step(60);
  EXPECT_EQ(Vec3(*world.entities().get<Position>(load)), (Vec3{8.5, 1.5, 4.5}));
}

TEST(Teleport, NothingElseChangesAnEntitysRealm) {
  World world;
  const RealmId cellar = world.open_realm({.name = "cellar"});
  const Entity hero = spawn_at(world, main_realm, {});
  EXPECT_THAT(refusal([&] { world.entities().move(hero, cellar.index); }),
              HasSubstr("only a teleport"));
  expect_refused(world, {Set{hero, {{"realm", "cellar"}}}}, "realm");
}

TEST(Catalogue, ARegistrationThatContradictsItIsRefusedAndOneThatAgreesKeepsTheRealm) {
  World world;
  const RealmOptions keep = {.name = "keep",
                             .size = {8, 8, 8},
                             .bounds = {{{-8, 0, -8}, {8, 8, 8}}},
                             .grid = {{.cell_size = 4, .hysteresis = 1}}};
  const RealmId id = world.open_realm(keep);
  spawn_at(world, id, {});
  const auto expect_contradiction = [&](const std::string& key, auto edit) {
    RealmOptions other = keep;
    edit(other);
    expect_refused(world, {OpenRealm{other}}, key);
  };
  expect_contradiction("\"size\"", [](RealmOptions& o) { o.size.y = 9; });
  expect_contradiction("\"voxel_size\"", [](RealmOptions& o) { o.voxel_size = 2; });
  expect_contradiction("\"bounds\"", [](RealmOptions& o) { o.bounds->low.x = -9; });
  expect_contradiction("\"cell_size\"", [](RealmOptions& o) { o.grid->cell_size = 2; });
  expect_contradiction("\"hysteresis\"", [](RealmOptions& o) { o.grid->hysteresis = 0; });
  expect_contradiction("\"flat\"", [](RealmOptions& o) { o.grid->flat = true; });
  expect_contradiction("\"tick_rate\"", [](RealmOptions& o) { o.tick_rate = 5; });
  expect_contradiction("\"parent\"", [](RealmOptions& o) { o.parent = "main"; });
  const std::uint64_t before = world.hash();
  EXPECT_EQ(world.open_realm(keep), id);
  EXPECT_EQ(world.hash(), before);
  for (int n = 0; n < 2; ++n) world.open_realm({.name = "keep", .pinned = true});
  EXPECT_EQ(world.realm(id).pins(), 1U);
}

TEST(Catalogue, ItsSlotsAloneRebuildItWithNoRegistration) {
  World world;
  const RealmId planet = world.open_realm({.name = "planet", .divisor = 3});
  const RealmId gone = world.open_realm();
  world.open_realm({.name = "inn", .parent = "planet"});
  world.open_realm({.name = "crypt", .when_unobserved = Unobserved::sleep, .parent = "inn"});
  world.apply(gone, CloseRealm{});
  Entities entities = world.entities();
  Realms rebuilt(slots_of(world), entities);
  EXPECT_EQ(rebuilt.hash(), state_of(world).realms.hash());
  EXPECT_EQ(rebuilt.counts(), (RealmCounts{1, 2, 1, 0}));
  EXPECT_EQ(rebuilt.named("crypt"), 4U);
  EXPECT_THAT(rebuilt.rota().due(2), ElementsAre(0, 3));
  EXPECT_THAT(rebuilt.rota().due(3), ElementsAre(0, 1, 3));
  EXPECT_EQ(rebuilt.listeners(planet.index).size(), 1U);
  EXPECT_EQ(rebuilt.add({}, rebuilt[0].realm, entities), (RealmId{gone.index, 1}));
}

TEST(Catalogue, AnEntityInARealmThatNobodyKnowsRefusesTheRebuild) {
  World world;
  for (int n = 0; n < 3; ++n) spawn_at(world, world.open_realm(), {});
  for (std::size_t lost = 1; lost <= 3; ++lost) {
    std::vector<RealmSlot> slots = slots_of(world);
    slots[lost] = {};
    Entities entities = world.entities();
    EXPECT_THAT(refusal([&] { const Realms rebuilt(slots, entities); }),
                HasSubstr("index " + std::to_string(lost)));
  }
}

TEST(Catalogue, TheNumberOfRealmsIsNeverClamped) {
  World world;
  RealmId last;
  for (int n = 0; n < 70'000; ++n) last = world.open_realm({.when_unobserved = Unobserved::sleep});
  EXPECT_EQ(last.index, 70'000U);
  EXPECT_EQ(world.realm_counts().dormant, 70'000U);
  EXPECT_EQ(world.realm_of(spawn_at(world, last, {})).id(), last);
}

TEST(Catalogue, SenselessOptionsAreRefusedAndNeverClamped) {
  World world;
  const auto expect = [&](const RealmOptions& options, const std::string& words) {
    expect_refused(world, {OpenRealm{options}}, words);
  };
  expect({.name = "#4"}, "begins an id");
  expect({.size = {4, 0, 4}}, "size must be");
  expect({.tick_rate = 0}, "tick_rate");
  expect({.constants = Constants{.gravity = -1e30}}, "gravity");
  expect({.bounds = {{{1, 0, 0}, {}}}}, "low corner");
  expect({.bounds = {{{}, {1e9, 1, 1}}}}, "at least 476.8");
  expect({.grid = {{.cell_size = 0}}}, "cell_size");
  expect({.grid = {{.hysteresis = 9}}}, "hysteresis");
  expect({.grid = {{.tiers = {5, 5}}}}, "tiers");
  expect({.divisor = 0}, "divisor");
  expect({.parent = "nowhere"}, "unknown realm");
  expect({.like = "main", .size = {1, 1, 1}}, "leave them out");
}

TEST(Lifecycle, ARealmIsRemovedOnlyOnceItIsEmpty) {
  World world;
  const RealmId dungeon = world.open_realm({.name = "dungeon"});
  const Entity hero = spawn_at(world, dungeon, {});
  world.apply(dungeon, CloseRealm{});
  world.step(5);
  EXPECT_EQ(world.realm(dungeon).state(), RealmState::closing);
  EXPECT_EQ(world.realm_counts(), (RealmCounts{.active = 1, .closing = 1}));
  expect_refused(world, {OpenRealm{{.name = "dungeon"}}}, "is closing");

  World emptied = world.fork();
  emptied.apply(dungeon, EmptyRealm{});
  EXPECT_FALSE(emptied.has_realm(dungeon));
  EXPECT_FALSE(emptied.entities().alive(hero));

  world.add_system({.name = "leave", .realms = {"dungeon"}, .run = [=](Tick& tick) {
                      tick.teleport(hero, main_realm);
                    }});
  world.step();
  EXPECT_FALSE(world.has_realm("dungeon"));
  EXPECT_EQ(world.realm_counts(), RealmCounts{.active = 1});
  EXPECT_TRUE(world.entities().alive(hero));
}

TEST(Lifecycle, AnIndexIsReusedAtOnceAndAnOldIdNeverNamesTheNewRealm) {
  World world;
  const RealmId first = open_flooding(world, {});
  const RealmView view = world.realm(first);
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the realm is about to close
  const std::string name = view.name();
  world.apply(first, CloseRealm{});
  for (int round = 0; round < 300; ++round) {
    const RealmId next = world.open_realm();
    ASSERT_EQ(next.index, first.index);
    ASSERT_FALSE(world.has_realm(first) || world.has_realm(name));
    ASSERT_TRUE(world.realm(next).water_ledger() == WaterLedger());
    ASSERT_THROW((void)view.size(), Error);
    ASSERT_THROW(world.entities().query().in(first), Error);
    ASSERT_THROW(world.apply(first, Pin{}), Error);
    world.apply(next, CloseRealm{});
  }
}

TEST(Lifecycle, NeitherMainNorAParentCanBeClosed) {
  World world;
  world.open_realm({.name = "planet"});
  const RealmId inn = world.open_realm({.parent = "planet"});
  expect_refused(world, {CloseRealm{}}, "main realm cannot");
  expect_refused(world, {CloseRealm{}, {}, "planet"}, "close them first");
  world.apply(inn, CloseRealm{});
  world.apply({CloseRealm{}, {}, "planet"});
  EXPECT_THAT(world.realms(), ElementsAre(main_realm));
}

TEST(Lifecycle, CommandsWaitForARealmThatIsYetToOpenAndItsNameReachesNoHash) {
  const auto build = [](const std::string& name, int pour_at) {
    World world;
    world.apply({OpenRealm{{.name = name, .size = {2, 2, 2}}}, 3});
    expect_refused(world, {Pin{}, 2, name}, "unknown realm");
    world.apply({Pour{{{0, 0, 0}, {1, 1, 1}}}, pour_at, name});
    world.apply({Spawn{.name = name}, 3});
    world.apply({Teleport{name, name}, 4});
    return world;
  };
  World a = build("a", 3);
  World b = build("b", 3);
  EXPECT_NE(a.hash(), build("a", 4).hash());
  for (int tick = 0; tick < 6; ++tick, a.step(), b.step()) EXPECT_EQ(a.hash(), b.hash());
  EXPECT_TRUE(a.realm("a").water_ledger().liquid == full_voxel);
  EXPECT_EQ(a.realm("a").entity_count(), 1U);

  a.apply({Pin{}, 8, "a"});
  a.apply({EmptyRealm{}, {}, "a"});
  a.apply({CloseRealm{}, {}, "a"});
  EXPECT_THAT(refusal([&] { a.step(5); }), HasSubstr(R"(unknown realm "a" in pin)"));
}

TEST(RealmCommands, EachIsHashedWaitingOrLandedAndReadsBackFromItsKeys) {
  World base;
  base.open_realm({.name = "a", .pinned = true});
  base.open_realm({.name = "b", .like = "a", .when_unobserved = Unobserved::sleep});
  base.open_realm({.name = "c", .like = "a"});
  base.apply({Spawn{.name = "hero"}, {}, "c"});
  const auto field =
      std::make_shared<Heightfield>(Heightfield{2, 2, 3, {1, 2, 3, 4}, {0, 0, 0, 1}});
  const std::vector<std::pair<std::string, Action>> commands = {
      {"main", Teleport{"hero", "a"}},
      {"main", Teleport{"hero", "b"}},
      {"main", Teleport{"hero", "a", Vec3{1, 2, 3}}},
      {"main", OpenRealm{}},
      {"main", OpenRealm{{.like = "a"}}},
      {"main",
       OpenRealm{{.size = {3, 3, 3}, .voxel_size = 2, .tick_rate = 5, .edges = Edges::open}}},
      {"main", OpenRealm{{.terrain = field}}},
      {"main", OpenRealm{{.constants = Constants{.simultaneous_movement = false}}}},
      {"main", OpenRealm{{.climate = Climate::temperate(2)}, Tune{{{"gravity", 1}}}}},
      {"main", OpenRealm{{.bounds = {{{-1, -1, -1}, {}}}}}},
      {"main", OpenRealm{{.grid = {{2, true, 1, {3, 4}}}}}},
      {"main", OpenRealm{{.seed = ~std::uint64_t{0}}}},
      {"main", OpenRealm{{.divisor = 2, .sleep_after = 3}}},
      {"main", OpenRealm{{.pinned = true}}},
      {"main", OpenRealm{{.parent = "a"}}},
      {"main", OpenRealm{{.tags = {"x"}}}},
      {"a", SetRealm{.when_unobserved = Unobserved::sleep}},
      {"a", SetRealm{.divisor = 4}},
      {"a", SetRealm{.sleep_after = 4}},
      {"a", SetRealm{.tags = {{"y"}}}},
      {"b", ResetRealm{.like = "c"}},
      {"b", ResetRealm{.seed = 5}},
      {"c", EmptyRealm{}},
      {"c", CloseRealm{}},
      {"a", Pin{}},
      {"b", Pin{}},
      {"a", Unpin{}},
      {"b", Wake{}},
      {"a", Reseed{9}},
      {"a", Reseed{9, true}},
  };
  std::set<std::uint64_t> hashes = {base.hash()};
  for (const auto& [realm, action] : commands) {
    Value keys = realm_keys(action);
    keys["op"] = op_of(action);
    for (const std::optional<std::uint64_t> tick : {std::optional<std::uint64_t>(), {5}}) {
      World direct = base.fork();
      World read = base.fork();
      direct.apply({action, tick, realm});
      read.apply({Command::from(keys).action, tick, realm});
      EXPECT_EQ(direct.hash(), read.hash()) << to_json(keys);
      EXPECT_TRUE(hashes.insert(direct.hash()).second) << to_json(keys);
    }
  }
}

TEST(Copies, ACopyHasItsTemplatesLandAndEntitiesAndThenGoesItsOwnWay) {
  World world;
  world.entities().define<Follows>(Role::sparse);
  const RealmId model =
      open_flooding(world, {.name = "model", .when_unobserved = Unobserved::sleep});
  const Entity outsider = spawn_at(world, main_realm, {});
  const Entity leader = spawn_at(world, model, {1, 0, 0});
  world.entities().add(spawn_at(world, model, {2, 0, 0}), Follows{leader, {outsider, leader}});

  const Outcome copy = world.apply(OpenRealm{{.like = "model"}});
  EXPECT_EQ(positions_in(world.realm(*copy.realm)), positions_in(world.realm(model)));
  const Follows& follows = *world.entities().get<Follows>(copy.entities.at(1));
  EXPECT_EQ(follows.leader, copy.entities[0]);
  EXPECT_THAT(follows.others, ElementsAre(outsider, copy.entities[0]));

  const std::vector<Units> before = water_in(world.realm(model));
  EXPECT_EQ(water_in(world.realm(*copy.realm)), before);
  world.apply(*copy.realm, Fill{{{15, 1, 0}, {16, 2, 1}}, "wood"});
  world.step(20);
  EXPECT_NE(water_in(world.realm(*copy.realm)), before);
  EXPECT_EQ(water_in(world.realm(model)), before);
  EXPECT_EQ(world.realm(model).voxel({15, 1, 0}).solid, 0);
}

TEST(Copies, ARealmResetInPlaceRunsAgainAsItDidAndDisturbsNoOther) {
  World world;
  world.add_system(wander());
  const RealmId model =
      open_flooding(world, {.name = "model", .when_unobserved = Unobserved::sleep});
  for (int n = 0; n < 3; ++n) spawn_at(world, model, {});
  const RealmId run = world.open_realm({.like = "model"});
  const RealmId other = world.open_realm({.like = "model"});
  const auto episode = [&] {
    world.step(30);
    return std::pair(positions_in(world.realm(run)), water_in(world.realm(run)));
  };
  const auto first = episode();
  World untouched = world.fork();
  world.apply(run, Fill{{{8, 1, 0}, {9, 8, 4}}, "rock"});
  const Entity visitor = spawn_at(world, run, {});

  EXPECT_EQ(world.apply(run, ResetRealm{}).entities.size(), 3U);
  EXPECT_FALSE(world.entities().alive(visitor));
  EXPECT_EQ(world.realm(run).tick(), 0U);
  EXPECT_EQ(episode(), first);
  world.apply(run, ResetRealm{.seed = 1});
  EXPECT_NE(episode().first, first.first);

  untouched.step(60);
  EXPECT_EQ(positions_in(world.realm(other)), positions_in(untouched.realm(other)));
  EXPECT_EQ(water_in(world.realm(other)), water_in(untouched.realm(other)));
  expect_refused(world, {ResetRealm{}}, "is no copy");
  expect_refused(world, {ResetRealm{"model"}}, "\"size\"");
}

TEST(Fork, ItIsIndependentAndRunsAsItsOriginalUntilItIsReseeded) {
  World world({.seed = 10});
  world.add_system(wander());
  const RealmId room = open_flooding(world, {.seed = 11, .divisor = 3});
  spawn_at(world, room, {});
  world.step(7);
  const std::uint64_t at_fork = world.hash();
  World same = world.fork();
  World reseeded = world.fork();
  World changed = world.fork();
  reseeded.reseed(20);
  changed.apply(room, EmptyRealm{});
  changed.apply(room, CloseRealm{});
  for (World* fork : {&same, &reseeded, &changed}) fork->step(20);
  EXPECT_EQ(world.hash(), at_fork);

  world.step(20);
  EXPECT_EQ(same.hash(), world.hash());
  EXPECT_THAT((std::array{reseeded.seed(), reseeded.realm(room).seed()}), ElementsAre(20, 21));
  EXPECT_NE(positions_in(reseeded.realm(room)), positions_in(world.realm(room)));
}

}  // namespace
}  // namespace corrie
