#pragma once

#include "corrie/value.hpp"

namespace corrie {

// The scene of demo:pyramid: 1,240 crates, in fifteen levels.
Value pyramid_scene();

}  // namespace corrie
