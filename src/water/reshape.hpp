#pragma once

#include "water/cycle.hpp"

namespace corrie {

// Fits the water and air to terrain that has changed inside a box, at a cost in proportion to the
// tiles under it. Water stays where there is still room. The rest rises in its own column, or is
// pushed to the sides, or out on top; only with none of those is it buried, and counted as bound.
void reshape(Cycle& cycle, const Setting& setting, const Box& changed);

}  // namespace corrie
