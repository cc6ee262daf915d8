// The look of liquid water from above: lakes and wide rivers by their depth, narrow ones as lines.
#pragma once

#include "formats/canvas.hpp"
#include "formats/filters.hpp"
#include "formats/survey.hpp"

namespace corrie {

class WaterCover {
 public:
  // For a map with `scale` pixels along a cell's side. In blocks, it has no lines.
  WaterCover(const Survey& survey, int scale, bool in_blocks);

  [[nodiscard]] bool has_rivers() const { return !lines_.values.empty(); }
  [[nodiscard]] bool has_lakes() const { return std::ranges::max(lakes_.values) > 0.1F; }
  [[nodiscard]] float deepest() const { return deepest_; }  // metres, but for a few cells

  [[nodiscard]] float opacity(int x, int y) const { return std::max(lakes_(x, y), line(x, y)); }
  [[nodiscard]] Colour colour(int x, int y) const;

  static Colour river_colour();
  static Colour lake_colour(float share_of_deepest);

 private:
  [[nodiscard]] float line(int x, int y) const { return has_rivers() ? lines_(x, y) : 0; }

  FloatPlane lines_, lakes_;  // how much of each pixel they cover
  FloatPlane depth_;
  float deepest_;
};

}  // namespace corrie
