// Where two pieces touch: one normal, and up to four points that span the area.
#pragma once

#include <array>

#include "physics/convex.hpp"

namespace corrie {

struct Patch {
  struct Point {
    Float3 on_b;
    float distance = 0;
  };

  Float3 normal;  // from a to b
  int count = 0;
  std::array<Point, 4> points;
  Float3 ahead;  // how far b has yet to move before they lie so

  [[nodiscard]] const Point& deepest() const {
    return *std::min_element(
        points.begin(), points.begin() + count,
        [](const Point& a, const Point& b) { return a.distance < b.distance; });
  }
};

// Clips against each other the faces that look along the normal, and keeps what is within the
// margin. There may be nothing.
Patch clip_faces(const Convex& a, const Convex& b, Float3 normal, float margin);

// The same along their best axis. Pieces that touch always give a point.
Patch patch_between(const Convex& a, const Convex& b, float margin);

// Adds the points of another patch that has the same normal.
void merge(Patch& patch, const Patch& other);

}  // namespace corrie
