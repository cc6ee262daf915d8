// The look of cloud from above. Where it lies and how thick it is come from the world. Its billows
// are finer than the air's cells, and are decoration.
#pragma once

#include "formats/canvas.hpp"
#include "formats/filters.hpp"

namespace corrie {

class CloudCover {
 public:
  // From the metres of water over each cell, for a map with `scale` pixels along a cell's side.
  CloudCover(const FloatPlane& water, int scale, float voxel_size);

  // If so, nothing else may be asked.
  [[nodiscard]] bool is_clear() const { return thickness_.values.empty(); }

  // Never so opaque that the land is lost.
  [[nodiscard]] float opacity(int x, int y) const;
  [[nodiscard]] Colour colour(int x, int y) const;
  // How much it darkens the ground at a pixel.
  [[nodiscard]] float shadow(int x, int y) const;

 private:
  FloatPlane thickness_;  // of each pixel; about 1 in the thickest cloud
  FloatPlane shadow_;
};

}  // namespace corrie
