#pragma once

#include "world/state.hpp"

namespace corrie {

// One tick of a world, whose state this is. It costs what is awake and due, and nothing for the
// rest.
void run_tick(const World& world, World::State& state);

}  // namespace corrie
