#pragma once

#include "water/cycle.hpp"
#include "water/sky.hpp"

namespace corrie {

// One step of the air for the drops of this round's tiles. They gather speed, and land as snow on
// frozen ground, or else with a splash. Their fall ends as heat, which is booked as added.
void fall(Cycle& cycle, const Setting& setting, const Sky& sky);

}  // namespace corrie
