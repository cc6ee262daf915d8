// The liquid at one place, as a body in it feels it.
#pragma once

#include "water/cycle.hpp"

namespace corrie {

struct Current {
  double floor = 0, level = 0;  // metres; equal where it is dry
  double east = 0, south = 0;   // m/s, along x and z
};

// Of the span that holds a point, or else the first above it. Any point will do.
Current current_at(const Cycle& cycle, const Setting& setting, Vec3 point);

}  // namespace corrie
