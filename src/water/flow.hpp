#pragma once

#include "water/cycle.hpp"

namespace corrie {

// One step of the liquid. It costs in proportion to the tiles whose water moves, and nothing when
// all is still. Water travels at most one column, except through flooded caves and within a lake.
void flow(Cycle& cycle, const Setting& setting);

}  // namespace corrie
