// Where a world's ticks spend their time. It has no bearing on any result, and is not saved.
//
// The times of stages are always kept, at the cost of reading the clock for each.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

namespace corrie {

class World;

struct StageTime {
  std::string_view name;  // it lasts as long as the program
  double seconds = 0;     // on the wall, over all ticks since the world was made or loaded
};

// In the order in which a tick runs them. To time some ticks, subtract two readings.
std::vector<StageTime> stage_times(const World& world);

// A profile that Perfetto opens, with a slice for each tick, each of its stages and each system.
//
//   corrie::Trace trace("run.json");
//   trace.follow(world);
//   world.step(1000);
//   trace.finish();
//
// It is written as it grows, about a kilobyte a tick, so a long run takes no more memory.
class Trace {
 public:
  // Throws Error if the file cannot be written.
  explicit Trace(const std::filesystem::path& file);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  // Finishes it. To learn how that went, call finish() first.
  ~Trace();

  // From now on it records this world and the copies made of it, on whichever threads they run.
  // A world is in one trace at a time.
  void follow(World& world);
  // Later ticks are left out. Throws Error if any of it could not be written.
  void finish();

 private:
  class Writer;

  std::shared_ptr<Writer> writer_;
};

}  // namespace corrie
