// The realm from above, for what is painted on the ground: snow, damp and streams.
#pragma once

#include "render/relief.hpp"

namespace corrie::view {

class GroundView {
 public:
  void add_to(draw::Frame& frame, const Viewing& viewing, const Relief& relief);

 private:
  TablePtr ground_, streams_;
  Hash ground_from_ = 0, streams_from_ = 0;
  std::uint64_t streams_tick_ = 0;
};

}  // namespace corrie::view
