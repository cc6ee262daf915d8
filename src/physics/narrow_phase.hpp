// Finds where a shape touches another, or the terrain, or will within one step.
#pragma once

#include <vector>

#include "physics/blocks.hpp"
#include "physics/box_axes.hpp"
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

// Moves a fast piece to where it hits, if it does, and takes the patch there.
Patch patch_ahead(const Convex& a, Convex& b, const Approach& approach);
// Such a patch, with the piece back where it is now.
Patch as_it_lies(Patch patch, Float3 moved);

// A patch on one of the terrain's boxes, or another in its place if it came from a seam.
Patch off_seams(const Blocks& blocks, const Extent& box, const Convex& b, const Patch& patch,
                float margin);

// Calls visit(i, j) for the pieces of a and of b that may meet.
template <class Visit>
void for_each_near_pair(const Shape& a, const Approach& b, const Visit& visit) {
  const Extent of_a = a.extent.swept(-b.motion).grown(b.margin).in(b.frame.inverse());
  b.shape->for_each_piece(
      [&](const Extent& box) { return box.meets(of_a); },
      [&](std::uint32_t j) {
        const Extent region =
            b.shape->pieces[j].in(b.frame).extent().swept(b.motion).grown(b.margin);
        a.for_each_piece([&](const Extent& box) { return box.meets(region); },
                         [&](std::uint32_t i) { visit(i, j); });
      });
}

// Holds only room to work in, so one serves for many pairs.
class NarrowPhase {
 public:
  // The result is good until the next call.
  const std::vector<Patch>& collide(const Shape& a, const Approach& b);
  const std::vector<Patch>& collide(const Blocks& a, const Approach& b);

 private:
  void keep(Patch patch, Float3 moved);
  void gather(const Patch& found, Float3 moved);
  void collide_voxels(const Shape& a, const Approach& b);
  void collide_voxels(const Blocks& a, const Approach& b);

  std::vector<Patch> patches_;
  std::vector<Extent> boxes_;
  std::vector<BoxMeeting> meetings_;
};

}  // namespace corrie
