#pragma once

#include "water/cycle.hpp"
#include "water/sky.hpp"

namespace corrie {

// One step of the air along one axis: vapour and cloud spread and follow the wind, vapour rises,
// and heat goes with them and is conducted. It covers the tiles of this round.
void drift(Cycle& cycle, const Setting& setting, const Sky& sky, Axis axis);

}  // namespace corrie
