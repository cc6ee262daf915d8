// All that a World holds.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "core/archive.hpp"
#include "core/inside.hpp"
#include "core/jobs.hpp"
#include "corrie/world.hpp"
#include "spatial/index.hpp"
#include "voxel/vault.hpp"
#include "world/flavour_shapes.hpp"
#include "world/history.hpp"
#include "world/population.hpp"
#include "world/realms.hpp"
#include "world/schedule.hpp"
#include "world/stage_clock.hpp"

namespace corrie {

struct detail::WorldState {
  Population population;
  Realms realms;
  Schedule schedule;
  // Which springs, sinks and pumps share a name decides the future, but its spelling must not reach
  // the hash. So each name is swapped for a number.
  Page<std::map<std::string, std::size_t>> source_numbers;

  bool building = false;  // while a scene's commands that have no tick are given

  // These have no bearing on any result.
  Jobs jobs;
  std::shared_ptr<Vault> vault;  // with none, columns that are not resident stay in memory
  StageClock stage_clock;
  mutable SpaceCache spaces;
  FlavourShapes shapes;
  History history;
  OwnCommands own_commands;
  Page<Value> notes = make_page<Value>(Value::table());
  UnknownSections unknown;         // of the save that it was loaded from
  std::shared_ptr<Tracer> tracer;  // null unless a Trace follows it

  [[nodiscard]] std::uint64_t tick() const { return ticks_run(population.entities); }
};

using detail::WorldState;

inline WorldState& state_of(World& world) {
  return detail::Inside::state(world);
}
inline const WorldState& state_of(const World& world) {
  return detail::Inside::state(world);
}

}  // namespace corrie
