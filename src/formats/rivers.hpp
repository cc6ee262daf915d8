// Rivers as smooth, tapering lines. Water moves between columns by their sides, so cell by cell a
// river is a ragged staircase. The slope of the water's surface gives the course of a line, and
// the world's own flow decides whether it is drawn, and how wide.
#pragma once

#include "formats/filters.hpp"
#include "formats/survey.hpp"

namespace corrie {

// How much of each pixel they cover, with `scale` pixels along a cell's side. Empty if none flows.
FloatPlane draw_rivers(const Survey& survey, int scale);

}  // namespace corrie
