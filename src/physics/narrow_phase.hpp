// Finds where a shape touches another, or the terrain, or will within one step.
#pragma once

#include <vector>

#include "physics/blocks.hpp"
#include "physics/patch.hpp"
#include "physics/shape.hpp"

namespace corrie {

// The second of two shapes, in the frame of the first.
struct Approach {
  const Shape* shape = nullptr;
  Frame frame;
  float margin = 0;  // points that are further apart are left out
  // If it is fast, how far it will move. Its patches are then those of the moment of impact, with
  // their distances as they are now, so that the solver stops it there.
  Float3 motion;
};

// Holds only room to work in, so one serves for many pairs.
class NarrowPhase {
 public:
  // The result is good until the next call.
  const std::vector<Patch>& collide(const Shape& a, const Approach& b);
  const std::vector<Patch>& collide(const Blocks& a, const Approach& b);

 private:
  void keep(Patch patch, Float3 moved);

  std::vector<Patch> patches_;
  std::vector<Extent> boxes_;
};

}  // namespace corrie
