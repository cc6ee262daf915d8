#pragma once

#include "corrie/value.hpp"

namespace corrie {

// The scene of demo:pyramid: 1,240 crates, in fifteen levels.
Value pyramid_scene();

// demo:bridge: the piers are blown, the deck falls in the river, and a lake rises behind it.
Value bridge_scene();
// demo:dam: a wall is blown, and the lake behind it carries its logs down the valley.
Value dam_scene();

}  // namespace corrie
