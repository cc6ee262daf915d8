#pragma once

#include "water/cycle.hpp"

namespace corrie {

// Finds the overfull spans of some tiles from which no pipes lead to enough room. What they cannot
// hold moves to the next span up, and at the top of the realm is buried.
void relieve(Cycle& cycle, const Setting& setting, const TileSet& near);

}  // namespace corrie
