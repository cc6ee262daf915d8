// One step of a tile's liquid, in place.
#pragma once

#include <array>
#include <span>

#include "water/liquid.hpp"

namespace corrie {

// A copy of the columns along one side of a tile, for the tile on that side to read while this one
// is being written.
struct Rim {
  std::array<Units, chunk_side> floor{}, level{};
  std::array<float, chunk_side> warmth{};
  std::array<Drag, chunk_side> drag{};
};
using Rims = std::array<Rim, 4>;

struct FlowStep {
  Layout layout;
  Units brim;  // no pipe raises a level above it
  bool warm;   // false while no liquid holds any heat
  const Rims& own;
  std::array<const Rim*, 4> facing;  // null where the side is closed
};

// Moves water and heat through the dense pipes, and returns whether any moved. What left through
// each side is added to `left`.
bool flow_dense(const FlowStep& step, Liquid& liquid, std::array<Parcel, 4>& left);

}  // namespace corrie
