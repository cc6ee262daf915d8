// A look inside. The cut is made in a fork, so its faces are solid and daylight reaches the caves.
#pragma once

#include "corrie/world.hpp"

namespace corrie::editor {

struct CutPlane {
  int axis = 1;
  std::int32_t at = 0;   // voxels
  bool flipped = false;  // what is below it goes, and not what is above

  // The part of a realm that goes.
  [[nodiscard]] Box removed(const Box& realm) const;

  friend bool operator==(const CutPlane&, const CutPlane&) = default;
};

// It is good for drawing and picking, and not for running.
World cut_away(World world, RealmId realm, const CutPlane& plane);

}  // namespace corrie::editor
