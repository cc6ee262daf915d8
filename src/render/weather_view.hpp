// Cloud, rain and falling snow, from the water that is really in the air.
#pragma once

#include "render/relief.hpp"

namespace corrie::view {

class WeatherView {
 public:
  void add_to(draw::Frame& frame, const Viewing& viewing, const Relief& relief);

  struct Cover {
    TablePtr table;  // null under a clear sky
    int cell = 0;    // its side, in voxels
    ivec2 layer{0};  // the cells that have cloud lie between these heights
  };

 private:
  Cover cover_;
  Hash made_from_ = 0, shown_at_ = 0;
};

}  // namespace corrie::view
