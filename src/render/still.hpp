// The light of a single picture, as against a frame of a film.
#pragma once

#include "corrie/render.hpp"

namespace corrie::view {

// A world begins at dawn, which shows it poorly. So at tick 0 a shot with no hour gets the
// afternoon.
void light_still(Shot& shot, const World& world);

}  // namespace corrie::view
