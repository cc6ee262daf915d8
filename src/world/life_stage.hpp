// Grid movement and life, as a stage of the tick.
#pragma once

#include <span>

#include "world/state.hpp"

namespace corrie {

// Gives those of the realms that have any life every tick of it that they are owed. A divided
// realm's water runs between those ticks, so that it comes out as it would undivided. If anything
// fails the rest still runs, and then the first error is passed on.
void live_until(std::uint64_t tick, std::span<const RealmIndex> due, WorldState& state);

}  // namespace corrie
