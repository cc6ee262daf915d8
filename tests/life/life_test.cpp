#include <map>
#include <set>
#include <utility>

#include "core/error_of.hpp"
#include "life/paddock.hpp"
#include "world/saving.hpp"

namespace corrie {
namespace {

constexpr Climate fair = {.sun = 5, .day_length = 20, .soaking = 500};

Value species() {
  const Value none = Value::table();
  return {{"grass", {{"plant", {{"growth", 2000}}}}},
          {"rabbit",
           {{"creature", {{"eats", Value::array({"grass"})}, {"maturity", 5}, {"gestation", 5}}},
            {"health", {{"current", 20}, {"max", 20}}},
            {"mover", {{"mass", 20}}}}},
          {"fox",
           {{"creature", {{"eats", Value::array({"rabbit"})}, {"sight", 12}}},
            {"mover", {{"speed", 3}}},
            {"weapon", {{"damage", 10}, {"harm", "cut"}, {"range", 2}}}}},
          {"knight", {{"mover", none}, {"health", none}, {"armour", {{"cut", 0.75}}}}},
          {"smoke", {{"mover", {{"kind", "gas"}}}}},
          {"arrow",
           {{"mover", {{"kind", "projectile"}}}, {"weapon", none}, {"velocity", Vec3{9, 2, 4}}}},
          {"stone", {{"mover", {{"kind", "item"}}}}}};
}

Value driven() {
  return {{"intent", {{"driven", true}}}};
}
Value seedling() {
  return {{"tissue", {{"biomass", 3000}, {"water", 300}}}};
}

std::int64_t grown_in(const Climate& climate, double rain, const std::string& roof = "air") {
  Paddock field(species(), {8, 8, 8}, climate);
  field.fill({0, 4, 0}, {8, 5, 8}, roof);
  field.apply(Pour{{{0, 1, 0}, {8, 2, 8}}, static_cast<Units>(rain * full_voxel)});
  field.put("grass", {4, 1, 4}, seedling());
  field.step(800);
  EXPECT_TRUE(field.balances());
  return static_cast<std::int64_t>(field.biomass_ledger().living);
}

TEST(Plants, NeedLightWaterAndWarmth) {
  EXPECT_GT(grown_in(fair, 0.01), 12'000);
  EXPECT_GT(grown_in(fair, 0.01, "glass"), 12'000);
  EXPECT_LT(grown_in(fair, 0.01, "rock"), 3000);
  EXPECT_GT(grown_in({.soaking = 500}, 0.01, "lamp"), 12'000);
  EXPECT_LT(grown_in({.soaking = 500}, 0.01), 3000);
  EXPECT_LT(grown_in(fair, 0), 7000);
  EXPECT_LT(grown_in({.sun = 0.1, .day_length = 20, .airing = 1, .temperature = 90, .soaking = 500},
                     0.01),
            7000);
}

TEST(Plants, TranspireSeedDieOfThirstAndRotAway) {
  Paddock field(species(), {8, 8, 8}, fair);
  field.apply(PourDepth{0.003});
  const Entity first = field.put("grass", {4, 1, 4});
  const std::vector<Born> born = field.watch<Born>(1000);
  ASSERT_FALSE(born.empty());
  EXPECT_EQ(born[0].parents[0], first);
  EXPECT_GT(field.water_ledger().vapour, 0);

  field.apply(Tune{{{"drying", 100}, {"airing", 0.1}}});
  const std::vector<Died> died = field.watch<Died>(8000);
  ASSERT_GT(died.size(), 1);
  EXPECT_EQ(died[0].cause, DeathCause::thirst);
  EXPECT_EQ(field.entities().size(), 0);
  EXPECT_EQ(field.biomass_ledger().added, field.biomass_ledger().removed);
  EXPECT_TRUE(field.balances());
}

TEST(Creatures, StarveOrParchAndLeaveRemains) {
  Paddock field(species());
  field.put("rabbit", {2, 1, 2}, {{"tissue", {{"biomass", 20'500}, {"water", 9000}}}});
  field.put("rabbit", {9, 1, 9}, {{"tissue", {{"biomass", 50'000}, {"water", 600}}}});
  field.put("rabbit", {9, 1, 2}, {{"vitals", {{"age", 580}}}});
  const std::vector<Died> died = field.watch<Died>(450);
  ASSERT_EQ(died.size(), 3);
  EXPECT_EQ(died[0].cause, DeathCause::hunger);
  EXPECT_EQ(died[1].cause, DeathCause::thirst);
  EXPECT_EQ(died[2].cause, DeathCause::age);
  EXPECT_EQ(field.count<Remains>(), 3);
  EXPECT_GT(field.biomass_ledger().dead, 60'000);
  EXPECT_TRUE(field.balances());
}

TEST(Creatures, MovingCostsWhatTheConstantSays) {
  const auto left_after = [](int steps) {
    Paddock field(species());
    const Entity rabbit = field.put("rabbit", {0, 1, 0}, driven());
    field.apply(Move{rabbit, Int3{steps, 1, 0}});
    field.step(160);
    return static_cast<double>(field.of<Tissue>(rabbit).biomass);
  };
  EXPECT_NEAR(left_after(0) - left_after(10), 0.000002 * full_voxel * 20 * 10, 10);
}

TEST(Creatures, ChildrenInheritTraitsThatMutate) {
  Paddock field(species());
  const Entity mother = field.put("rabbit", {5, 1, 5},
                                  {{"traits", {{"speed", 2}}},
                                   {"vitals", {{"age", 50}}},
                                   {"tissue", {{"biomass", 80'000}, {"water", 10'000}}}});
  const std::vector<Born> born = field.watch<Born>(5);
  ASSERT_EQ(born.size(), 1);
  EXPECT_EQ(born[0].parents[0], mother);
  EXPECT_NEAR(born[0].traits.speed, 2, 0.1);
  EXPECT_NE(born[0].traits.speed, 2);
  EXPECT_EQ(field.of<Traits>(born[0].entity).speed, born[0].traits.speed);
  EXPECT_EQ(field.biomass_ledger().added, 80'000);
}

TEST(Creatures, PerceiveWhatIsNearAndNotBehindAWall) {
  Paddock field(species());
  field.fill({2, 0, 5}, {3, 1, 6}, "air");
  field.apply(Pour{{{2, 0, 5}, {3, 1, 6}}});
  const Entity rabbit = field.put("rabbit", {4, 1, 5});
  const Entity fox = field.put("fox", {7, 1, 5});
  field.apply(Scatter{"grass", 1, Region({4, 1, 6}, {5, 2, 7})});
  const Perception seen = LifeView(field).perceive(rabbit);
  const auto offset = [](const std::optional<Sighting>& of) {
    return of.value_or(Sighting()).offset;
  };
  EXPECT_EQ(seen.threat.value_or(Sighting()).entity, fox);
  EXPECT_EQ(offset(seen.food), (Int3{0, 0, 1}));
  EXPECT_EQ(offset(seen.water), (Int3{-2, 0, 0}));
  EXPECT_EQ(offset(LifeView(field).perceive(fox).prey), (Int3{-3, 0, 0}));
  Dice dice(1);
  EXPECT_EQ(instinct(seen, dice).direction.x, -1);

  field.fill({5, 1, 0}, {6, 4, 16}, "rock");
  EXPECT_FALSE(LifeView(field).perceive(rabbit).threat);
  EXPECT_FALSE(LifeView(field).perceive(fox).prey);
  EXPECT_FALSE(LifeView(field).perceive(rabbit).open[0]);
}

TEST(Creatures, AnOutsideAgentKeepsOneAliveThroughPerceptionAndOrders) {
  const auto survives = [](bool helped) {
    Paddock field(species(), {12, 6, 12}, fair);
    field.fill({0, 0, 0}, {12, 2, 12}, "soil");
    field.fill({5, 1, 5}, {7, 2, 7}, "air");
    field.apply(Pour{{{5, 1, 5}, {7, 2, 7}}, 400'000});
    field.apply(Rain{2000, 1e6});
    field.apply(Scatter{"grass", 80});
    const Entity rabbit = field.put("rabbit", {1, 2, 1}, driven());
    field.apply(Set{rabbit, {{"vitals", {{"barren", 1e6}}}}});
    Dice dice(3);
    for (int tick = 0; tick < 5000 && field.entities().alive(rabbit); ++tick) {
      const Perception seen = LifeView(field).perceive(rabbit);
      if (helped && seen.ready) field.apply(Act::from(rabbit, instinct(seen, dice)));
      field.step();
    }
    return field.entities().alive(rabbit);
  };
  EXPECT_TRUE(survives(true));
  EXPECT_FALSE(survives(false));
}

TEST(Combat, HasRangeArmourAndCooldown) {
  Paddock field(species());
  const Entity fox = field.put("fox", {2, 1, 2}, driven());
  const Entity near = field.put("knight", {4, 1, 2});
  const Entity far = field.put("knight", {5, 1, 3});
  for (const Entity target : {far, near}) {
    for (int tick = 0; tick < 60; ++tick) {
      field.apply(Act{fox, Deed::attack, {}, target});
      field.step();
    }
  }
  EXPECT_EQ(field.of<Health>(far).current, 100);
  EXPECT_EQ(field.of<Health>(near).current, 100 - 3 * 2.5);
}

TEST(Combat, AHunterKillsAndEats) {
  Paddock field(species(), {8, 4, 8});
  const Entity fox = field.put("fox", {1, 1, 1});
  field.put("rabbit", {5, 1, 5});
  const std::vector<Died> died = field.watch<Died>(400);
  ASSERT_EQ(died.size(), 1);
  EXPECT_EQ(died[0].cause, DeathCause::attack);
  EXPECT_EQ(died[0].killer, fox);
  EXPECT_GT(field.of<Tissue>(fox).biomass, 50'000);
}

TEST(Effects, StackUpToTheirLimitAndExpire) {
  Paddock field(species());
  const Entity knight = field.put("knight", {2, 1, 2});
  for (int dose = 0; dose < 3; ++dose) {
    field.apply(Afflict{knight, {.name = "venom", .seconds = 2, .damage = 3, .stacks = 2}});
  }
  for (const double seconds : {1, 3}) {
    field.apply(Afflict{Region({2, 1, 2}, {3, 2, 3}),
                        {.seconds = seconds, .damage = 4, .harm = Harm::cut}});
  }
  EXPECT_EQ(LifeView(field).effects_at({2, 1, 2}).size(), 2);
  field.step(30);
  EXPECT_EQ(LifeView(field).effects_at({2, 1, 2}).size(), 1);
  field.step(70);
  EXPECT_NEAR(field.of<Health>(knight).current, 100 - 2 * 2 * 3 - (1 + 3) * 4 * 0.25, 1e-6);
  EXPECT_EQ(field.count<Statuses>() + field.count<TileEffect>(), 0);

  field.apply(Afflict{knight, {.seconds = 100, .speed = 0.25}});
  field.apply(Move{knight, Int3{15, 1, 2}});
  field.step(150);
  EXPECT_EQ(field.where(knight).x, 6);
}

TEST(Fire, SpreadsThroughWhatIsDryAndRainPutsItOut) {
  const auto burnt = [](std::int64_t water, double rain) {
    Paddock field(species(), {12, 4, 12});
    for (int at = 0; at < 144; ++at) {
      field.put("grass", {at % 12, 1, at / 12},
                {{"tissue", {{"biomass", 20'000}, {"water", water}}}});
    }
    field.apply(Ignite{{{5, 1, 5}, {7, 2, 7}}});
    field.apply(Rain{rain, 100});
    field.step(700);
    EXPECT_TRUE(field.balances());
    EXPECT_EQ(field.count<TileEffect>(), 0);
    return 144 - field.populations()[0].count;
  };
  EXPECT_GT(burnt(300, 0), 130);
  EXPECT_EQ(burnt(2000, 0), 0);
  EXPECT_LT(burnt(300, 20), 20);
}

TEST(Fire, BurnsWoodAwayWithItsHeat) {
  Paddock field(species(), {8, 8, 8});
  field.fill({1, 1, 3}, {7, 2, 4}, "wood");
  field.apply(Ignite{{{1, 1, 3}, {2, 2, 4}}});
  const Total timber = 6 * Total{field.materials()[material::wood].biomass};
  EXPECT_EQ(field.biomass_ledger(), (BiomassLedger{.dead = timber, .added = timber}));
  field.step(1500);
  EXPECT_EQ(field.summary().solid_voxels, 64);
  EXPECT_EQ(field.biomass_ledger(), (BiomassLedger{.added = timber, .removed = timber}));
  EXPECT_GT(field.energy_ledger().stored, 0);
  EXPECT_TRUE(field.balances());
}

TEST(Fire, BurnsDownWhatHasNoBiomassAndHurtsWhoTouchesIt) {
  Paddock field(species(), {8, 8, 8});
  const Box post = {{1, 1, 3}, {2, 2, 4}};
  field.apply(Fill{post, "wood"});
  field.apply(SetVoxels{.region = post, .biomass = 0});
  const Entity beside = field.put("knight", {2, 1, 3});
  const Entity apart = field.put("knight", {3, 1, 3});
  field.apply(Ignite{post});
  field.step(40);
  EXPECT_NEAR(field.of<Health>(beside).current, 60, 1e-6);
  EXPECT_EQ(field.of<Health>(apart).current, 100);
  field.step(200);
  EXPECT_EQ(field.voxel(post.low).material, material::air);
}

TEST(LightLayer, FollowsEditsWhetherOrNotTheRealmKeepsIt) {
  Paddock kept(species());
  Paddock bare(species());
  kept.put("rabbit", {1, 1, 1}, driven());
  for (Paddock* field : {&kept, &bare}) {
    field->step();
    field->fill({8, 1, 8}, {9, 2, 9}, "lamp");
    field->fill({9, 1, 7}, {10, 3, 10}, "rock");
  }
  EXPECT_GT(kept.memory(Layer::light), 0);
  EXPECT_EQ(bare.memory(Layer::light), 0);
  EXPECT_EQ(kept.layer<float>(Layer::light, kept.bounds()).values(),
            bare.layer<float>(Layer::light, bare.bounds()).values());
  EXPECT_FLOAT_EQ((kept.layer<float>(Layer::light, kept.bounds())[{5, 1, 8}]), 12.F / 15);
}

Paddock pasture(int side, std::uint64_t seed = 1) {
  Paddock field(species(), {side, 8, side}, fair, seed);
  field.apply(Scatter{"grass", side * side / 3});
  field.apply(Scatter{"rabbit", side * side / 16});
  field.apply(Scatter{"fox", side * side / 100});
  field.apply(PourDepth{0.02});
  return field;
}

void meddle(Paddock& field, Dice& dice) {
  const auto below = [&](std::size_t end) { return static_cast<int>(dice.bits() % end); };
  const Int3 at = {below(field.size().x), 1 + below(4), below(field.size().z)};
  const Box box = {at, at + Int3{1 + below(2), 1, 1 + below(2)}};
  const std::vector<Entity> near = LifeView(field).within({at - Int3{2, 4, 2}, at + Int3{2, 2, 2}});
  const Entity some = near.empty() ? Entity() : near[below(near.size())];
  const auto* const mover = field.entities().get<Mover>(some);
  const bool moves = mover != nullptr && mover->kind <= MoverKind::gas;
  const Vec3 kick = {dice.between(-9, 9), dice.between(0, 5), dice.between(-9, 9)};
  switch (below(10)) {
    case 0:
      return field.fill(box.low, box.high, std::array{"sand", "air", "wood", "air"}[below(4)]);
    case 1:
      field.put(std::array{"rabbit", "grass", "stone", "knight", "smoke", "arrow"}[below(6)], at);
      return;
    case 2:
      field.apply(below(2) == 0 ? Action(Fling{box, kick}) : Ignite{box});
      return;
    case 3:
      if (some) field.apply(Destroy{some});
      return;
    case 4:
      if (some) field.apply(Set{some, {{"position", Vec3{at.x + 0.5, at.y + 0.5, at.z + 0.5}}}});
      return;
    case 5:
      if (moves)
        field.apply(below(2) == 0 ? Action(Move{some, at}) : Set{some, {{"velocity", kick}}});
      return;
    case 6:
      if (moves) field.apply(Act{some, static_cast<Deed>(below(10)), compass[below(8)]});
      return;
    default:
      return;
  }
}

TEST(Life, TheLayersAndTheLedgersHoldAfterEveryTickOfRandomPlay) {
  Paddock field = pasture(20);
  Dice dice(5);
  for (int tick = 0; tick < 2500; ++tick) {
    meddle(field, dice);
    field.step();
    ASSERT_TRUE(field.balances()) << tick;

    const LifeView view(field);
    std::map<Int3, std::vector<Entity>> by_position;
    std::set<Int3> held;
    std::as_const(field).entities().query().each(
        [&](Entity entity, const Mover* mover, const Growth* growth, const TileEffect* tile) {
          const Int3 at = field.where(entity);
          if (mover != nullptr || growth != nullptr) by_position[at].push_back(entity);
          if (tile != nullptr) {
            EXPECT_EQ(std::ranges::count(view.effects_at(at), entity), 1);
          }
          if (mover != nullptr && mover->kind <= MoverKind::gas) {
            EXPECT_TRUE(held.insert(at).second) << tick;
          }
        });
    std::size_t all = 0;
    for (auto& [at, entities] : by_position) {
      std::ranges::sort(entities);
      ASSERT_EQ(view.at(at), entities) << tick;
      all += entities.size();
    }
    ASSERT_EQ(view.within(field.bounds()).size(), all) << tick;
  }

  // Left alone, it must book every unit itself, since no outside change can be blamed.
  for (int tick = 0; tick < 300; ++tick) {
    field.step();
    ASSERT_TRUE(field.balances()) << tick;
  }
  std::as_const(field).entities().query().with<Mover>().each([&](Entity mover) {
    const bool walking = field.of<Transit>(mover).walking;
    EXPECT_TRUE(walking || field.voxel(field.where(mover)).solid <= full_voxel / 2);
  });
  MemoryArchive archive;
  const World relit = restore_world(archive, archive_world(field, archive));
  EXPECT_EQ(field.layer<float>(Layer::light, field.bounds()).values(),
            relit.layer<float>(Layer::light, field.bounds()).values());
}

TEST(Life, EveryoneAgesAlikeWhileRowsComeAndGo) {
  Paddock field = pasture(16);
  field.step(64);
  std::map<Entity, double> lag;
  const auto lag_of = [](const Growth& of) {
    return static_cast<double>(of.reckoned) / 20 - of.age;
  };
  const auto plants = [&] { return std::as_const(field).entities().query(); };
  plants().each([&](Entity plant, const Growth& growth) {
    if (growth.reckoned > 0) lag[plant] = lag_of(growth);
  });
  field.step(600);
  int compared = 0;
  plants().each([&](Entity plant, const Growth& growth) {
    if (growth.dead || !lag.contains(plant)) return;
    EXPECT_NEAR(lag_of(growth), lag[plant], 1e-6);
    ++compared;
  });
  EXPECT_GT(compared, 20);
}

// A loaded world has no caches, so this also shows that they change nothing.
TEST(Life, ForksSavesAndReplaysGoOnAlike) {
  Paddock field = pasture(20);
  Dice dice(9);
  for (int tick = 0; tick < 300; ++tick) {
    meddle(field, dice);
    field.step();
  }
  field.fill({3, 6, 3}, {5, 7, 5}, "sand");
  field.apply(Command{Scatter{"rabbit", 3}, 350});
  field.apply(Command{Afflict{Region({0, 1, 0}, {9, 2, 9}), {.seconds = 5, .damage = 1}}, 360});
  MemoryArchive archive;
  World loaded = restore_world(archive, archive_world(field, archive));
  World fork = field.fork();
  for (World* world : {static_cast<World*>(&field), &loaded, &fork}) world->step(400);
  EXPECT_EQ(loaded.hash(), field.hash());
  EXPECT_EQ(fork.hash(), field.hash());
  fork.rewind(200);
  EXPECT_TRUE(fork.biomass_ledger().balances());
}

TEST(Life, ACopiedRealmLivesAsItsModelAndSoDoesADividedOne) {
  Paddock field = pasture(16);
  const RealmId twin = field.open_realm({.name = "twin", .like = "main", .seed = field.seed()});
  const RealmId slow =
      field.open_realm({.name = "slow", .like = "main", .seed = field.seed(), .divisor = 8});
  field.set_threads(2);
  field.step(800);
  while (field.realm(slow).tick() != field.tick()) field.step();
  for (const RealmId other : {twin, slow}) {
    EXPECT_EQ(field.realm(other).biomass_ledger(), field.realm().biomass_ledger());
    EXPECT_EQ(field.realm(other).water_ledger(), field.realm().water_ledger());
    EXPECT_EQ(field.realm(other).energy_ledger(), field.realm().energy_ledger());
  }
  EXPECT_TRUE(field.balances());
}

TEST(Life, TheLedgersFollowThingsBetweenRealms) {
  Paddock field = pasture(16);
  field.step(40);
  field.open_realm({.name = "other", .like = "main", .divisor = 3});
  Dice dice(2);
  for (int tick = 0; tick < 200; ++tick) {
    std::vector<Entity> all;
    std::as_const(field).entities().query().with<Tissue>().each(
        [&](Entity entity) { all.push_back(entity); });
    for (const char* to : {"other", "main"}) {
      if (tick % 7 == 0) field.apply(Teleport{all[dice.bits() % all.size()], to});
    }
    if (tick == 100) field.apply(Command{ResetRealm{}, {}, "other"});
    ASSERT_TRUE(field.balances()) << tick;
    field.step();
    ASSERT_TRUE(field.balances()) << tick;
  }
}

struct OwnPlant {
  double output = 0;

  static auto describe() { return Record<OwnPlant>("plant").field("output", &OwnPlant::output); }
};

TEST(Life, AComponentOfOnesOwnCannotTakeABuiltInName) {
  Schema schema;
  EXPECT_EQ(error_of([&] { schema.define<OwnPlant>(); }),
            R"("plant" is built in; give yours another name)");
}

TEST(LifeGolden, AnyNumberOfThreadsGivesTheSameHash) {
  for (const int threads : {1, 4}) {
    Paddock field = pasture(176);
    field.set_threads(threads);
    field.fill({3, 5, 3}, {6, 7, 6}, "sand");
    field.step(70);
    EXPECT_EQ(field.hash(), 0xeb66bdfb4f6bb843U) << std::hex << field.hash();
  }
}

}  // namespace
}  // namespace corrie
