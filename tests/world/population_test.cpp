// Entities, flavours and systems in a whole world.
#include <gmock/gmock.h>

#include "ecs/samples.hpp"
#include "world/basin.hpp"

namespace corrie::samples {
namespace {

using testing::HasSubstr;

struct Luck {
  double value = 0;
  Entity patron;

  static auto describe() {
    return Record<Luck>("luck").field("value", &Luck::value).field("patron", &Luck::patron);
  }
};

World pasture(std::uint64_t seed = 0) {
  Schema schema;
  schema.define<Luck>();
  schema.on_birth<Luck>([](Luck& luck, Birth& birth) { luck.value = birth.dice.fraction(); });
  const Value cow = {{"luck", Value::table()}, {"health", Value::table()}};
  return basin({.seed = seed, .schema = schema, .flavours = Flavours(schema, {{"cow", cow}})});
}

TEST(Population, ASpawnAnswersWithItsIdAndRollsTheWorldsDice) {
  const auto luck = [](std::uint64_t seed) {
    World world = pasture(seed);
    const Outcome outcome = world.apply(Spawn{.flavour = "cow", .name = "a"});
    EXPECT_EQ(outcome.entities, std::vector{world.entities().named("a")});
    return world.entities().get<Luck>(outcome.entities.at(0))->value;
  };
  EXPECT_EQ(luck(1), luck(1));
  EXPECT_NE(luck(1), luck(2));
}

TEST(Population, NamesNeverReachTheHashButWhatTheyPointAtDoes) {
  const auto hash = [](const char* first, const char* second, const char* patron, int ticks) {
    World world = pasture();
    world.apply({Spawn{.flavour = "cow", .name = first}, 1});
    world.apply({Spawn{.flavour = "cow", .name = second}, 1});
    world.apply({Set{second, {{"luck", {{"patron", patron}}}}}, 2});
    world.step(ticks);
    return world.hash();
  };
  for (const int ticks : {0, 2, 3}) {
    EXPECT_EQ(hash("a", "b", "a", ticks), hash("y", "x", "y", ticks));
    EXPECT_NE(hash("a", "b", "a", ticks), hash("a", "b", "b", ticks));
  }
}

TEST(Population, ARefusedCommandChangesNothing) {
  World world = pasture();
  world.apply(Spawn{.flavour = "cow", .name = "a"});
  const std::uint64_t before = world.hash();
  const Value half_bad = {{"velocity", Vec3{1, 0, 0}}, {"health", {{"max", -1}}}};
  for (const Action& action : std::vector<Action>{
           Spawn{.flavour = "cow", .name = "a"}, Spawn{.flavour = "cow", .values = half_bad},
           Set{"a", half_bad}, Set{.entity = "a", .remove = {"luck", "lick"}}, Destroy{Entity(9)},
           Destroy{Entity()}, SetFlavour{"cow", half_bad}, CreateFlavour{"cow"},
           CopyFlavour{"cow", ""}, DeleteFlavour{"cow"}}) {
    EXPECT_THAT(error_of([&] { world.apply({.action = action, .origin = "here"}); }),
                testing::StartsWith("here: "));
    EXPECT_EQ(world.hash(), before);
  }
}

TEST(Population, ACopyKeepsItsOwnFlavoursAndSoUndoesAnEdit) {
  World world = pasture();
  const World before = world;
  world.apply(SetFlavour{"cow", {{"health", {{"max", 6}}}}});
  EXPECT_NE(world.hash(), before.hash());
  EXPECT_EQ(world.flavours().get<Health>(FlavourId{1})->max, 6);
  world = before;
  EXPECT_EQ(world.flavours().get<Health>(FlavourId{1})->max, 100);
}

TEST(Population, ASystemSeesThisTicksCommandsAndItsSpawnsLandAtTheFence) {
  World world = pasture();
  std::vector<std::size_t> seen;
  const auto breed = [&](Tick& tick) {
    EXPECT_EQ(tick.seconds(), 1 / tick.world().tick_rate());
    tick.query().each([&](FlavourId flavour, const Position& at) {
      tick.flavours().spawn(tick.later(), flavour, at);
    });
    seen.push_back(tick.query().count());
  };
  world.add_system(
      {.name = "breed", .reads = {"flavour", "position"}, .run = breed, .guarded = true});
  world.apply({Spawn{"cow"}, 1});
  world.step(4);
  EXPECT_THAT(seen, testing::ElementsAre(0, 1, 2, 4));
  EXPECT_EQ(world.summary().entities, 8U);
}

TEST(Population, FlavoursCannotChangeDuringATickAndTheWorldGoesOnAfterTheError) {
  World world = pasture();
  std::vector<std::uint64_t> ticks;
  const auto meddle = [&](Tick& tick) {
    ticks.push_back(tick.number());
    if (tick.number() == 1) world.apply(DeleteFlavour{"cow"});
  };
  world.add_system({.name = "meddle", .run = meddle});
  EXPECT_THAT(error_of([&] { world.step(5); }), HasSubstr("during a tick"));
  world.step();
  EXPECT_THAT(ticks, testing::ElementsAre(1, 2));
  EXPECT_EQ(world.tick(), 2U);
  EXPECT_EQ(world.flavours().size(), 1U);
}

TEST(Population, FlavoursOfAnotherSchemaAreRefused) {
  EXPECT_THAT(error_of([] { World({.flavours = pasture().flavours()}); }),
              HasSubstr("another schema"));
}

TEST(Population, ATableOutlivesItsWorld) {
  std::optional<World> world = pasture();
  world->apply(Spawn{.flavour = "cow", .position = Vec3{1, 2, 3}});
  const EntityTable table(*world, {.where = "position.y == 2"});
  world->entities().define<A>();
  world->apply(Destroy{table.entity(0)});
  world.reset();
  EXPECT_EQ(table.row(0)["position"], Value(Vec3{1, 2, 3}));
  EXPECT_EQ(table.cells(0).size(), table.columns().size());
}

}  // namespace
}  // namespace corrie::samples
