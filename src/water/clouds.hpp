// How cloud comes to be, and how it turns into rain. Each is one step of the air, on one tile.
#pragma once

#include "water/cycle.hpp"
#include "water/sky.hpp"

namespace corrie {

// The climate's part: sun, fresh air, and the cloud of passing fronts.
Effect bring_weather(Tile& tile, const Setting& setting, const Sky& sky);

Effect condense(Tile& tile, const Sky& sky);

// Cloud that touches a surface drips from it. Elsewhere, what is too dense to hang begins to fall.
Effect shed(Tile& tile, const Setting& setting);

}  // namespace corrie
