// When a world's realms stream: as a tick begins, and for a command that needs absent columns.
// If one of these throws, the realm is as it was.
#pragma once

#include <span>

#include "world/state.hpp"

namespace corrie {

// Brings the columns round the viewpoints, in those of the realms that stream.
void follow_observers(WorldState& state, std::span<const RealmIndex> realms);
// Whether that has anything to do.
bool observers_have_moved(const WorldState& state, RealmIndex index);

// Realm::perform(), in any realm. A box that is vast is done a square at a time.
void perform_on_land(WorldState& state, RealmIndex index, const Action& action);

// Carries out another command, with all the columns under its region resident.
Outcome with_columns(WorldState& state, RealmIndex index, const Schedule::Entry& entry,
                     FunctionRef<Outcome()> work);

}  // namespace corrie
