#pragma once

#include "water/cycle.hpp"

namespace corrie {

// Whether anything could happen to water at the initial temperature, or that rain has warmed.
bool has_weather(const Setting& setting);

// From now on heat is conducted and water may change its phase. Until then a realm has no air.
void begin_weather(Cycle& cycle);

// One tick of all but the flow of liquid. It costs in proportion to the tiles in which something
// changes, which under sun or wind is all of them.
void step_weather(Cycle& cycle, const Setting& setting);

}  // namespace corrie
