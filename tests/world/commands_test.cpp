#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "basin.hpp"

namespace corrie {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using testing::StrEq;
using testing::ThrowsMessage;

constexpr Box corner = {{0, 1, 0}, {2, 3, 2}};
constexpr int columns = 12 * 9;

// Each op as a table, and as the struct that means the same.
std::vector<std::pair<Value, Action>> every_op() {
  const Int3 here = {1, 1, 1};
  const Int3 there = {9, 5, 7};
  return {
      {{{"op", "fill"}, {"centre", here}, {"radius", 2.5}, {"material", "sand"}},
       Fill{Ball{{1, 1, 1}, 2.5}, "sand"}},
      {{{"op", "set_voxels"}, {"box", corner}, {"mass", 3}, {"gradient", "up"}},
       SetVoxels{.region = corner, .mass = 3, .gradient = Direction::up}},
      {{{"op", "pour"}, {"box", corner}}, Pour{corner}},
      {{{"op", "pour"}, {"box", corner}, {"amount", 5}}, Pour{corner, 5}},
      {{{"op", "pour"}, {"depth", 0.25}}, PourDepth{0.25}},
      {{{"op", "drain"}, {"box", corner}}, Drain{corner}},
      {{{"op", "rain"}, {"mm_per_hour", 900}, {"duration", 2}}, Rain{900, 2}},
      {{{"op", "rain"}, {"mm_per_hour", 900}, {"duration", 2}, {"box", corner}},
       Rain{900, 2, corner}},
      {{{"op", "spring"}, {"at", here}, {"rate", 70}}, Spring{here, 70}},
      {{{"op", "sink"}, {"at", here}, {"rate", 70}, {"name", "a"}}, Sink{here, 70, "b"}},
      {{{"op", "pump"}, {"at", here}, {"to", there}, {"rate", 70}}, Pump{here, there, 70}},
      {{{"op", "heat"}, {"box", corner}, {"value", 150}}, Heat{corner, 150}},
      {{{"op", "tune"}, {"values", {{"gravity", 9}, {"simultaneous_movement", false}}}},
       Tune{{{"gravity", 9}, {"simultaneous_movement", 0}}}},
  };
}

TEST(Commands, ATableDoesWhatItsStructDoesAndEachLeavesItsOwnHash) {
  World wet = basin();
  wet.apply(PourDepth{0.5});
  for (const std::optional<std::uint64_t> tick : {std::optional<std::uint64_t>(), {7}}) {
    std::set<std::uint64_t> hashes = {wet.hash()};
    for (auto [table, action] : every_op()) {
      if (tick) table["tick"] = *tick;
      World read = wet;
      World typed = wet;
      read.apply(Command::from(table));
      typed.apply({action, tick});
      EXPECT_EQ(read.hash(), typed.hash()) << to_json(table);
      EXPECT_TRUE(hashes.insert(read.hash()).second) << to_json(table);
    }
  }
}

TEST(Commands, AScheduledOneLandsAsIfGivenWhenTheClockShowsItsTick) {
  for (const auto& [table, action] : every_op()) {
    World early = basin();
    early.apply(PourDepth{0.5});
    World late = early;
    early.apply({action, 3});
    early.step(3);
    EXPECT_FALSE(early.at_rest());
    early.step(2);
    late.step(3);
    late.apply(action);
    late.step(2);
    EXPECT_EQ(early.hash(), late.hash()) << to_json(table);
  }
}

TEST(Commands, ThoseOfOneTickLandInTheOrderGiven) {
  World world = basin();
  world.apply({Fill{corner, "glass"}, 2});
  for (const char* name : {"sand", "wood", "ice"}) world.apply({Fill{corner, name}, 1});
  world.step(2);
  EXPECT_EQ(world.voxel(corner.low).material, material::ice);
  world.step();
  EXPECT_EQ(world.voxel(corner.low).material, material::glass);
  EXPECT_TRUE(world.at_rest());
}

TEST(Commands, FillPushesWaterAsideAndLosesNone) {
  World world = basin();
  world.apply(PourDepth{1});
  world.apply(Fill{{{0, 1, 0}, {6, 5, 9}}, "rock"});
  EXPECT_TRUE(world.water_ledger().liquid == Total{columns} * full_voxel);
  EXPECT_EQ(world.voxel({2, 1, 2}).water, 0);
  ASSERT_TRUE(settle(world));
  EXPECT_TRUE(sum_of(world, Layer::water) == Total{columns} * full_voxel);
}

TEST(Commands, PourAndDrainAreCountedToTheUnit) {
  World world = basin();
  world.apply(Pour{{{0, 0, 0}, {3, 2, 3}}, 1000});  // the lower half is rock
  EXPECT_TRUE(world.water_ledger().added == 9000);
  world.apply(Drain{{{0, 0, 0}, {1, 9, 3}}});
  EXPECT_TRUE(world.water_ledger() ==
              (WaterLedger{.liquid = 6000, .added = 9000, .removed = 3000}));
}

TEST(Commands, RainAddsItsRateTimesItsDuration) {
  World world = basin();
  world.apply(Rain{.mm_per_hour = 3600, .duration = 5});
  ASSERT_TRUE(settle(world));
  EXPECT_NEAR(static_cast<double>(world.water_ledger().added), 0.005 * full_voxel * columns,
              columns);
}

TEST(Commands, ASpringRunsUntilItIsRepeatedUnderItsName) {
  World world = basin();
  world.apply(Spring{{3, 1, 3}, 100, "well"});
  world.apply({Spring{{3, 1, 3}, 7, "well"}, 10});
  world.apply(Command::from({{"op", "spring"}, {"name", "well"}, {"rate", 0}, {"tick", 20}}));
  world.step(30);
  EXPECT_TRUE(world.water_ledger().added == 1070);
}

TEST(Commands, ASinkRemovesWaterAndAPumpMovesIt) {
  World world = basin();
  world.apply(Fill{{{6, 1, 0}, {7, 8, 9}}, "rock"});
  world.apply(Pour{{{0, 1, 0}, {6, 2, 9}}});
  world.apply(Sink{{1, 1, 1}, 300});
  world.apply(Pump{{4, 1, 4}, {9, 1, 4}, 500});
  world.step(10);
  double beyond = 0;
  world.for_each(Layer::water, {{7, 0, 0}, world.size()},
                 [&](Int3, double units) { beyond += units; });
  EXPECT_EQ(beyond, 5000);
  EXPECT_TRUE(world.water_ledger().removed == 3000);
}

TEST(Commands, WhichSourcesShareANameIsHashedButNotItsSpelling) {
  const auto hash_with = [](const std::string& first, const std::string& second) {
    World world = basin();
    world.apply(Spring{{1, 1, 1}, 5, first});
    world.apply({Spring{{2, 1, 1}, 6, second}, 9});
    return world.hash();
  };
  EXPECT_EQ(hash_with("a", "b"), hash_with("north", "a"));
  EXPECT_NE(hash_with("a", "b"), hash_with("a", "a"));
}

TEST(Commands, HeatSetsTheTemperatureAndIsCounted) {
  World world = basin();
  world.apply(PourDepth{1});
  world.apply(Heat{world.bounds(), 140});
  EXPECT_NEAR(world.voxel({5, 1, 5}).heat, 140, 0.01);
  EXPECT_TRUE(world.energy_ledger().added > 0);
  EXPECT_TRUE(world.energy_ledger().balances());
}

TEST(Commands, TuneReachesConstantsAndClimate) {
  World world = basin();
  world.apply(Tune::from({{"gravity", 9.8}, {"wind_x", -2}, {"simultaneous_movement", false}}));
  EXPECT_EQ(world.constants(), (Constants{.gravity = 9.8, .simultaneous_movement = false}));
  EXPECT_EQ(world.climate(), Climate{.wind_x = -2});
}

TEST(Commands, SetVoxelsChangesOnlyWhatItNames) {
  World world = basin({.voxel_size = 2});
  Voxel wanted = world.voxel({1, 0, 1});
  world.apply(SetVoxels{.region = world.bounds(), .solid = full_voxel / 4, .stackable = false});
  wanted.solid = full_voxel / 4;
  wanted.mass = 2700 * 8 / 4.0F;
  wanted.flags.stackable = false;
  EXPECT_EQ(world.voxel({1, 0, 1}), wanted);
  EXPECT_EQ(world.map(MapLayer::ground).at(1, 1), 0.5);
  EXPECT_EQ(world.summary().solid_voxels, columns);
}

TEST(CommandErrors, ABadOneIsRefusedWhenGivenAndChangesNothing) {
  const double nan = std::nan("");
  const std::vector<std::pair<Action, std::string>> cases = {
      {Fill{corner, "rok"}, R"(unknown material "rok" in fill; did you mean "rock"?)"},
      {Fill{{corner.high, corner.low}, "rock"}, "the low corner and then the high"},
      {Fill{Ball{{nan, 0, 0}, 2}, "rock"}, "\"centre\""},
      {Drain{Ball{{0, 0, 0}, -1}}, "\"radius\""},
      {Drain{{{50, 0, 0}, {60, 5, 5}}}, "wholly outside"},
      {SetVoxels{.region = corner, .biomass = 5, .mass = -1}, "\"mass\""},
      {SetVoxels{.region = corner, .solid = 0}, "\"solid\""},
      {Pour{corner, full_voxel + 1}, "from 0 to 1000000"},
      {PourDepth{nan}, "\"depth\""},
      {Rain{5, -1}, "\"duration\""},
      {Spring{{1, 10, 1}, 5}, "outside the realm"},
      {Sink{{1, 1, 1}, -5}, "\"rate\""},
      {Pump{{1, 1, 1}, {-1, 1, 1}, 5}, "\"to\""},
      {Heat{corner, 1001}, "\"value\""},
      {Tune{{{"friction", 0.5}, {"gravty", 1}}}, "did you mean \"gravity\""},
      {Tune{{{"friction", 0.5}, {"gravity", nan}}}, "\"gravity\" must be"},
      {Tune{{{"simultaneous_movement", 0.5}}}, "0 or 1"},
  };
  World world = basin();
  const std::uint64_t before = world.hash();
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { world.apply(bad.first); }, ThrowsMessage<Error>(HasSubstr(bad.second)));
    EXPECT_THAT(([&] {
                  world.apply({bad.first, 50});
                }),
                ThrowsMessage<Error>(HasSubstr(bad.second)));
    EXPECT_EQ(world.hash(), before) << bad.second;
  }
}

TEST(CommandErrors, AMalformedTableSaysWhatItLacks) {
  const std::vector<std::pair<Value, std::string>> cases = {
      {{{"box", corner}}, "needs \"op\""},
      {{{"op", "fil"}}, "did you mean \"fill\""},
      {{{"op", "fill"}, {"material", "rock"}}, "needs a region"},
      {{{"op", "drain"}, {"center", Int3{}}, {"radius", 1}}, "did you mean \"centre\""},
      {{{"op", "drain"}, {"centre", Int3{}}}, "needs \"radius\""},
      {{{"op", "drain"}, {"box", corner}, {"radius", 1}}, "not both"},
      {{{"op", "drain"}, {"box", corner}, {"tick", -1}}, "\"tick\""},
      {{{"op", "pour"}, {"box", corner}, {"depth", 1}}, "takes no region"},
      {{{"op", "pump"}, {"at", Int3{}}, {"rate", 1}}, "needs \"to\""},
      {{{"op", "tune"}, {"values", {{"gravity", "high"}}}}, "must be a number"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { Command::from(bad.first); }, ThrowsMessage<Error>(HasSubstr(bad.second)));
  }
}

TEST(CommandErrors, TheyCiteTheLineOfTheKeyAtFault) {
  const auto file = std::make_shared<const std::string>("valley.toml");
  Value table = {{"op", "fill"}, {"box", corner}, {"material", "rok"}};
  table.set_place({file, 11});
  table["material"].set_place({file, 14});
  World world = basin();
  const auto apply = [&] { world.apply(Command::from(table)); };
  EXPECT_THAT(
      apply, ThrowsMessage<Error>(
                 StrEq(R"(valley.toml:14: unknown material "rok" in fill; did you mean "rock"?)")));
  table["realm"] = "cellar";
  EXPECT_THAT(apply, ThrowsMessage<Error>(StartsWith(R"(valley.toml:11: unknown realm "cellar")")));
  const Command flag = {.action = PourDepth{-1}, .origin = "--rain"};
  EXPECT_THAT([&] { world.apply(flag); }, ThrowsMessage<Error>(StartsWith("--rain: ")));
}

TEST(CommandErrors, ATickThatHasPassedIsRefused) {
  World world = basin();
  world.step(5);
  EXPECT_THROW(world.apply({Drain{corner}, 4}), Error);
  EXPECT_NO_THROW(world.apply({Drain{corner}, 5}));
}

TEST(CommandErrors, WhatIsTooLargeIsRefusedEvenForALaterTick) {
  World world({.size = max_realm_size});
  const std::vector<Action> actions = {Fill{world.bounds(), "rock"}, Pour{world.bounds()},
                                       PourDepth{1}, Rain{1, 1}};
  for (const Action& action : actions) EXPECT_THROW(world.apply({action, 9}), Error);
  EXPECT_TRUE(world.at_rest());
}

}  // namespace
}  // namespace corrie
