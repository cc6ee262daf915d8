#pragma once

#include "water/cycle.hpp"
#include "water/sky.hpp"

namespace corrie {

// The slow dealings of a tile's liquid with the ground, the air and the sun, for the round of ticks
// that ends with this one: warming, evaporation, drying, soaking, freezing and thaw.
Effect weather_surface(Tile& tile, const Setting& setting, const Sky& sky);

// Counts the voxels of each node that stand above water.
void count_room(Tile& tile, const Setting& setting);

}  // namespace corrie
