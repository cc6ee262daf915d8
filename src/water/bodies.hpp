// Treats each body of water as a whole, which pipes alone cannot do in less than quadratic time.
//
// A body's drag is matched to its length, so that its slowest wave dies in a swing or two. Once it
// is nearly flat it is made exactly flat, and what stands above its outlet is handed over at once.
#pragma once

#include "water/cycle.hpp"

namespace corrie {

// Looks at the bodies that touch a stirred tile. It would leave any other as it is.
void settle_bodies(Cycle& cycle, const Setting& setting);

}  // namespace corrie
