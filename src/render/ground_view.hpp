// The realm from above, for what is painted on the ground: snow, damp and streams.
#pragma once

#include "render/relief.hpp"

namespace corrie::view {

class GroundView {
 public:
  using Texels = std::vector<std::array<std::uint16_t, 4>>;  // of one chunk, row by row

  void add_to(draw::Frame& frame, const Viewing& viewing, const Relief& relief);

 private:
  ChunkCache<Texels> chunks_;
  TablePtr ground_, streams_;
  Hash ground_from_ = 0, streams_from_ = 0;
  std::uint64_t streams_tick_ = 0;
};

}  // namespace corrie::view
