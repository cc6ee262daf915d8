#pragma once

#include "draw/frame.hpp"

namespace corrie::draw {

// A volume that repeats every eight bumps: three channels of gradient noise, and one of cells.
TablePtr make_noise();

}  // namespace corrie::draw
