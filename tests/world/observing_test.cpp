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
