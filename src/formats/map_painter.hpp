// Paints a survey as a map: shaded ground, then snow, water, life and cloud. Every colour that
// stands for a quantity is fitted to the survey, and comes back as a key for the legend.
#pragma once

#include <string>
#include <vector>

#include "formats/canvas.hpp"
#include "formats/survey.hpp"

namespace corrie {

inline constexpr Colour paper = {250, 248, 243};

// A bar of colours, with the values at its two ends. One colour is a plain swatch.
struct MapKey {
  std::string name;
  std::vector<Colour> colours;
  std::string low, high;
  bool tapers = false;  // a line that widens, in place of the bar
};

struct PaintedMap {
  Canvas image;
  double pixel_size = 1;     // metres
  std::vector<MapKey> keys;  // of what the image shows, and no more
};

PaintedMap paint_map(const Survey& survey);

}  // namespace corrie
