// The meshes of a realm's terrain and water.
#pragma once

#include "render/relief.hpp"

namespace corrie::view {

class TerrainView {
 public:
  // Returns how many chunks of terrain had to be meshed.
  std::size_t add_to(draw::Frame& frame, const Viewing& viewing, const Relief& relief);

 private:
  void add_water(draw::Frame& frame, const Viewing& viewing, const Relief& relief, Hash placing);

  ChunkCache<std::array<BatchPtr, 2>> solid_;
  ChunkCache<BatchPtr> water_;
};

}  // namespace corrie::view
