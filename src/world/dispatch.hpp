// The way of every command: it is checked, perhaps waits for its tick, and goes to the part of the
// world that carries it out.
#pragma once

#include "world/state.hpp"

namespace corrie {

// Carries it out, or keeps it for its tick.
Outcome give(World& world, const Command& command);

// Carries out those that are due. Realms come and go, so each is checked again.
void land_commands(World& world);

}  // namespace corrie
