#pragma once

#include "corrie/world.hpp"
#include "row.hpp"

namespace corrie::bench {

// A save after a small edit, against a full save of the same world.
Row saving(World world);

}  // namespace corrie::bench
