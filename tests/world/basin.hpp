#pragma once

#include <numeric>

#include "corrie/corrie.hpp"

namespace corrie {

// A closed box with a floor of rock, one voxel thick.
inline World basin(WorldOptions options = {}) {
  options.size = options.size.value_or(Int3{12, 10, 9});
  options.threads = 1;
  World world(options);
  world.apply(Fill{{{0, 0, 0}, {options.size->x, 1, options.size->z}}, "rock"});
  return world;
}

inline Total sum_of(const World& world, Layer layer) {
  const std::vector<Units> values = world.layer(layer, world.bounds()).values();
  return std::accumulate(values.begin(), values.end(), Total{0});
}

// Whether it did.
inline bool settle(World& world) {
  for (int tick = 0; tick < 5000 && !world.at_rest(); ++tick) world.step();
  return world.at_rest();
}

}  // namespace corrie
