// Where a world's ticks spend their time. It has no bearing on any result, and is not saved.
#pragma once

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

}  // namespace corrie
