// The page round a map: its title above, and its legend, scale bar and credit below.
#pragma once

#include <string>

#include "formats/map_painter.hpp"

namespace corrie {

struct SheetText {
  std::string title, facts, credit;  // UTF-8; any may be empty
};

Canvas draw_sheet(const PaintedMap& map, const SheetText& text);

}  // namespace corrie
