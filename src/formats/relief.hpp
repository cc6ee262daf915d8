// How light falls on the ground of a map. The sun stands in the north-west, as readers of maps
// expect: from anywhere else, valleys look like ridges.
#pragma once

#include "formats/canvas.hpp"
#include "formats/filters.hpp"

namespace corrie {

class Relief {
 public:
  // One height a pixel, measured in pixels. Gentle land is exaggerated until its shapes show.
  explicit Relief(FloatPlane heights);

  // A surface of that colour, under a warm sun and a cool sky. Open level ground keeps its colour.
  [[nodiscard]] Colour lit(Colour surface, int x, int y) const;

 private:
  FloatPlane sun_, sky_;  // both are 1 on open level ground
};

// Rise over run.
float slope_at(const FloatPlane& heights, int x, int y);

}  // namespace corrie
