// One space of a world, with its own seed, clock, constants and ledgers. It holds all of its own
// state but its entities, and refers to nothing outside, so it can be copied, stepped or reset
// alone.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/jobs.hpp"
#include "corrie/world.hpp"
#include "voxel/terrain.hpp"
#include "water/water.hpp"
#include "world/population.hpp"
#include "world/schedule.hpp"
#include "world/settings.hpp"

namespace corrie {

class Realm {
 public:
  Realm(const WorldOptions& options, Terrain terrain);

  // Checks it, then carries it out or keeps it for its tick.
  Outcome give(const Command& command, Population& population, const Jobs& jobs);
  // The start of a tick, and the end. Systems run in between.
  void land_commands(Population& population, const Jobs& jobs);
  void step(const Jobs& jobs);
  void prune() { terrain_.prune(); }

  [[nodiscard]] bool at_rest(const Jobs& jobs) const;
  [[nodiscard]] Hash hash() const;

  [[nodiscard]] const Terrain& terrain() const { return terrain_; }
  [[nodiscard]] const Water& water() const { return water_; }
  // Good while the realm and the jobs stay where they are, until the next tick.
  [[nodiscard]] Setting setting(const Jobs& jobs) const;

 private:
  struct Perform;

  Outcome perform(const Schedule::Entry& entry, Population& population, const Jobs& jobs);
  void number_source(Action& action);

  Terrain terrain_;
  Water water_;
  Settings settings_;
  Schedule schedule_;
  Edges edges_;
  double tick_rate_;
  std::uint64_t seed_;
  std::uint64_t tick_ = 0;
  std::map<std::string, std::size_t> source_numbers_;
};

}  // namespace corrie
