// The terrain as bodies feel it. The voxels near a body are read as a few large boxes, when they
// are needed, and nothing is kept. Coordinates are in metres from a nearby origin.
#pragma once

#include <optional>
#include <vector>

#include "physics/convex.hpp"

namespace corrie {

class Terrain;

class Blocks {
 public:
  Blocks(const Terrain& terrain, Vec3 origin) : terrain_(&terrain), origin_(origin) {}

  // They cover all the solid in the region, and do not overlap.
  void boxes_in(const Extent& region, std::vector<Extent>& out) const;
  [[nodiscard]] bool solid_at(Float3 point) const;
  // Whether one of those boxes has more solid against the face on that side, near the point.
  [[nodiscard]] bool covered(const Extent& box, int axis, bool high, Float3 near) const;
  // From the origin.
  [[nodiscard]] std::optional<Impact> cast_ray(Float3 direction, float most) const;

 private:
  const Terrain* terrain_;
  Vec3 origin_;
};

Extent extent_of(const Terrain& terrain);
// Whether part of the world lies over or under a column of chunks that is not resident. The terrain
// may be null.
bool meets_absent(const Terrain* terrain, const Extent& region);

}  // namespace corrie
