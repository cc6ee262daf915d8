// Plants, movers and tile effects on a map.
#pragma once

#include "formats/map_painter.hpp"

namespace corrie {

Wildlife survey_life(const RealmView& realm);

// Adds their keys too.
void paint_life(const Wildlife& life, double voxel_size, PaintedMap& map);

}  // namespace corrie
