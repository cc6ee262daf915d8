// Pieces on a map: each as it lies, seen from above.
#pragma once

#include "formats/map_painter.hpp"

namespace corrie {

std::vector<PieceFace> survey_pieces(const RealmView& realm);

// Over the ground and the water, which hide what lies under them.
void paint_pieces(const Survey& survey, PaintedMap& map);

}  // namespace corrie
