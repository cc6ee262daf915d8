#include <nlohmann/json.hpp>

#include <chrono>
#include <thread>

#include "corrie/profile.hpp"
#include "corrie/world.hpp"
#include "formats/files.hpp"

namespace corrie {
namespace {

class Tracing : public InScratchFolder {
 protected:
  static std::vector<nlohmann::json> slices(const std::string& text, const std::string& category) {
    std::vector<nlohmann::json> found;
    for (const nlohmann::json& event : nlohmann::json::parse(text)) {
      if (event.value("cat", "") == category) found.push_back(event);
    }
    return found;
  }
  static double begin_of(const nlohmann::json& slice) { return slice["ts"]; }
  static double end_of(const nlohmann::json& slice) {
    return begin_of(slice) + slice["dur"].get<double>();
  }
};

TEST_F(Tracing, ASystemHasASliceOfItsOwnNameAndLengthWithinItsStage) {
  const std::string name = "a \"slow\"\\one\n\xc3\xa9";
  World world;
  world.add_system({.name = name, .run = [](Tick& /*tick*/) {
                      std::this_thread::sleep_for(std::chrono::milliseconds(5));
                    }});
  Trace trace("run.json");
  trace.follow(world);
  world.step();
  trace.finish();

  const auto systems = slices(contents("run.json"), "system");
  const auto stages = slices(contents("run.json"), "stage");
  const auto stage = std::ranges::find_if(stages, [](auto& it) { return it["name"] == "systems"; });
  ASSERT_EQ(systems.size(), 1);
  ASSERT_NE(stage, stages.end());
  EXPECT_EQ(systems[0]["name"], name);
  EXPECT_GE(systems[0]["dur"], 5000);
  EXPECT_LE(begin_of(*stage), begin_of(systems[0]));
  EXPECT_GE(end_of(*stage), end_of(systems[0]));
}

TEST_F(Tracing, FollowsForksAndRewindsAndFailedTicksUntilItIsFinished) {
  World world;
  world.add_system({.name = "trip", .run = [](Tick& tick) {
                      if (tick.number() == 4) throw Error("tripped");
                    }});
  world.step(2);
  Trace trace("run.json");
  trace.follow(world);
  std::jthread([fork = world]() mutable { fork.step(); }).join();
  world.rewind(1);
  EXPECT_THROW(world.step(3), Error);
  trace.finish();
  world.step();

  const auto ticks = slices(contents("run.json"), "tick");
  std::vector<int> numbers;
  numbers.reserve(ticks.size());
  for (const nlohmann::json& tick : ticks) numbers.push_back(tick["args"]["tick"]);
  ASSERT_THAT(numbers, testing::ElementsAre(3, 1, 2, 3, 4));
  EXPECT_NE(ticks[0]["tid"], ticks[1]["tid"]);
  EXPECT_EQ(slices(contents("run.json"), "system").size(), 5);
}

TEST_F(Tracing, ALongRunIsOnTheDiskInWholeEventsBeforeItEnds) {
  World world;
  Trace trace("run.json");
  trace.follow(world);
  world.step(1000);
  EXPECT_GT(slices(contents("run.json") + "]", "tick").size(), 900);
}

TEST_F(Tracing, NeverReplacesAFileOfAnotherKind) {
  put("farm.corrie", "precious");
  EXPECT_EQ(refusal([] { Trace("farm.corrie").finish(); }),
            "farm.corrie: a trace must end in .json");
  EXPECT_EQ(contents("farm.corrie"), "precious");
}

TEST_F(Tracing, AFileThatCannotBeWrittenIsNamed) {
  EXPECT_THAT(refusal([] { Trace("no/run.json").finish(); }),
              testing::StartsWith("no/run.json: cannot be written"));
  World world;
  Trace trace("/dev/full");
  trace.follow(world);
  world.step(100);
  EXPECT_THAT(refusal([&] { trace.finish(); }), testing::HasSubstr("No space left"));
}

}  // namespace
}  // namespace corrie
