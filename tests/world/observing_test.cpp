// What a program may learn of a tick without knowing its types.
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "corrie/life.hpp"
#include "corrie/profile.hpp"
#include "corrie/table.hpp"
#include "corrie/world.hpp"

namespace corrie {
namespace {

TEST(StageTimes, ASlowSystemIsBookedToSystemsAndTheStagesAddUpToTheSummary) {
  World world;
  world.add_system({.name = "dawdle", .run = [](Tick& /*tick*/) {
                      std::this_thread::sleep_for(std::chrono::milliseconds(10));
                    }});
  world.step(3);
  const std::vector<StageTime> times = stage_times(world);
  const auto systems = std::ranges::find(times, "systems", &StageTime::name);
  ASSERT_NE(systems, times.end());
  EXPECT_GE(systems->seconds, 0.03);
  double all = 0;
  for (const StageTime& time : times) all += time.seconds;
  EXPECT_DOUBLE_EQ(all, world.summary().seconds);
}

TEST(Voxel, ReadAloneItIsWhatTheWholeLayersShow) {
  World world({.size = Int3{37, 10, 6}, .voxel_size = 2});
  world.apply(Fill{{{0, 0, 0}, {37, 1, 6}}, "soil"});
  world.apply(Fill{{{33, 0, 0}, {34, 10, 6}}, "rock"});  // it divides cells of air
  world.apply(Humidify{{{2, 1, 0}, {37, 9, 5}}, 500});
  world.apply(CreateFlavour{"grass", {{"plant", Value::table()}}});
  world.apply(Scatter{"grass", 40});
  world.step(8);
  for (const auto& [layer, field] : {std::pair{Layer::vapour, &Voxel::vapour},
                                     {Layer::cloud, &Voxel::cloud},
                                     {Layer::biomass, &Voxel::biomass}}) {
    const auto whole = world.layer(layer, world.bounds());
    EXPECT_GT(std::ranges::max(whole.values()), 0) << name_of(layer);
    for (int index = 0; index < 37 * 10 * 6; ++index) {
      const Int3 at = {index / 60, index / 6 % 10, index % 6};
      ASSERT_EQ(world.voxel(at).*field, whole[at]) << name_of(layer) << index;
    }
  }
}

TEST(RecentEvents, AreThoseThatATypedReaderSeesAndOnlyInTheirOwnRealm) {
  World world;
  const RealmId cellar = world.open_realm({.name = "cellar"});
  world.entities().send(Halted{.arrived = true}, cellar.index);
  const std::vector<EventRow> rows = recent_events(world, cellar.index);
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0].type, "halted");
  EXPECT_EQ(*rows[0].fields.find("arrived"), Value(true));
  for (int tick = 0; tick < 3; ++tick) {
    EXPECT_TRUE(recent_events(world).empty());
    world.step();
    EXPECT_EQ(recent_events(world, cellar.index).size(),
              world.entities().events<Halted>(cellar.index).size());
  }
  EXPECT_TRUE(recent_events(world, cellar.index).empty());
}

}  // namespace
}  // namespace corrie
