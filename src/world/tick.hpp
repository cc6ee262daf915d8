#pragma once

#include "world/state.hpp"

namespace corrie {

// It costs what is awake and due, and nothing for the rest.
void run_tick(World& world);

}  // namespace corrie
