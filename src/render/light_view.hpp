// The light layer, as a sparse volume that every shader samples. Only chunks that have shade or
// lamplight get a brick, so open land costs nothing, and no mesh depends on the light.
#pragma once

#include "render/relief.hpp"

namespace corrie::view {

class LightView {
 public:
  struct Brick {
    int level;  // which chunk, from the floor
    std::vector<Bytes4> texels;
  };

  void add_to(draw::Frame& frame, const Viewing& viewing, const Relief& relief);

 private:
  ChunkCache<std::vector<Brick>> bricks_;
  TablePtr pages_, atlas_;
  Hash made_from_ = 0;
};

}  // namespace corrie::view
