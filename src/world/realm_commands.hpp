// The commands that open, change and close realms, and the passage of entities between them.
#pragma once

#include <optional>

#include "world/state.hpp"

namespace corrie {

// Throws Error for what is wrong in itself, and for a spawn or a teleport that a realm which exists
// now would not let in. It passes over every other kind of command.
void check_realm_command(const Realms& realms, const Command& command);

// Of a command that has been checked, and is not a teleport. An Error changes nothing.
Outcome carry_out(const Action& action, RealmIndex index, WorldState& state);

// Throws Error unless the realm would let an entity in, at that position.
void check_entry(const RealmSlot& slot, std::optional<Vec3> position);
// A teleport is this, and then a wake of the realm that was entered.
void relocate(Entities& entities, Entity entity, RealmIndex to, std::optional<Vec3> position);

// These are for between ticks.
void wake(WorldState& state, RealmIndex index);
// Puts a realm to sleep, if it is time.
void settle(WorldState& state, RealmIndex index);
// Removes the closing realms that are empty.
void remove_closed(WorldState& state);

}  // namespace corrie
