// How a world came to be as it is: snapshots, and the log of all that followed the first of them.
// It is no part of the state, and affects no result.
//
// It begins with the first tick, so building a world logs nothing. A change that is not a command
// cannot be logged, so after one it begins again. When the log is full, it begins at a later
// snapshot.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "core/function_ref.hpp"
#include "corrie/world.hpp"
#include "world/log.hpp"

namespace corrie {

// Raised by any release in which the same commands can lead to another state, which is whenever a
// golden hash changes.
inline constexpr std::int64_t current_rules = 1;

struct History {
  // Set while a command or a tick is under way. A copy of the world is in neither.
  struct Busy {
    bool set = false;

    Busy() = default;
    Busy(const Busy& /*other*/) {}
    Busy& operator=(const Busy& /*other*/) { return *this; }
    ~Busy() = default;
  };

  HistoryOptions options;
  Log log;
  std::vector<std::string> systems;  // as last logged
  // In order of time. Each has the log as far as its own moment, and no snapshots.
  std::vector<std::shared_ptr<const World>> snapshots;
  std::int64_t rules = current_rules;  // by which the ticks after this moment were run
  Busy busy;
};

// Whether the history has begun, and accounts for the world as it is now.
bool has_history(const World& world);

// Each does the work, and logs it.
Outcome record_command(World& world, const Command& command, FunctionRef<Outcome()> work);
void record_tick(World& world, FunctionRef<void()> work);

void take_snapshot(World& world);

// What a replay compares. Logs hold hashes in this order, so new parts go last. The first is the
// hash of everything, and so is to blame only when no other differs.
inline constexpr std::array state_parts = {"the realms' catalogue, clocks or constants",
                                           "the terrain",
                                           "the water",
                                           "the entities",
                                           "the flavours",
                                           "the commands that wait"};

// As it goes in the log: the hash of each part, cut to 32 bits.
Value check_of(const World& world);

}  // namespace corrie
