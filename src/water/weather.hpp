#pragma once

#include "water/cycle.hpp"

namespace corrie {

// From now on heat is conducted and water may change its phase. Until then a realm has no air.
void begin_weather(Cycle& cycle);

// One tick of all but the flow of liquid. It costs in proportion to the tiles in which something
// changes, which under sun or wind is all of them.
void step_weather(Cycle& cycle, const Setting& setting);

}  // namespace corrie
