// Where a mover can be, and the steps that it can take. Walking and path-finding share these rules.
// It goes stale when the terrain changes, and belongs to one thread.
#pragma once

#include <optional>

#include "corrie/movement.hpp"
#include "life/voxels.hpp"
#include "voxel/cursor.hpp"
#include "voxel/matter.hpp"
#include "water/touch.hpp"

namespace corrie {

struct Stride {
  Int3 to;        // the voxel that it takes
  Int3 rest;      // where it then comes to stand, which after a drop is lower
  double effort;  // in voxels of level walking
};

class Footing {
 public:
  Footing(const Setting& setting, const Cycle& water)
      : terrain_(&setting.terrain),
        matter_(setting.terrain.matter()),
        water_(water),
        simultaneous_(setting.constants.simultaneous_movement),
        plain_(!setting.terrain.has_own(Layer::flags)),
        whole_(!setting.terrain.has_outside() && !setting.terrain.residency()) {}

  [[nodiscard]] bool inside(Int3 at) const {
    return terrain_->bounds().contains(at) &&
           (whole_ || (!terrain_->outside(at.x, at.z) && is_resident(*terrain_, at)));
  }
  bool open(Int3 at) { return inside(at) && !mostly_solid(matter_[at]); }
  bool empty(Int3 at) { return inside(at) && matter_[at] == 0; }

  // From here on, the voxel is inside.
  bool grounded(Int3 at) { return !open(at - upward); }
  // Whether water covers its middle.
  bool wet(Int3 at) {
    const Wetness found = pool(at);
    return found.depth() > 0 && found.level > at.y * full_voxel + full_voxel / 2;
  }
  Wetness pool(Int3 at) { return water_.pool(at); }
  WaterCursor& water() { return water_; }
  double kelvin(Int3 at) { return water_.kelvin(at); }
  Word matter(Int3 at) { return matter_[at]; }
  const Material& material(Int3 at) { return terrain_->materials()[material_in(matter_[at])]; }
  VoxelFlags flags(Int3 at);
  // Whether things stay on what is under a grounded voxel, and do not slide off.
  bool stackable(Int3 at) { return at.y == 0 || flags(at - upward).stackable; }

  // One step toward a point of the compass, with any climb or drop.
  std::optional<Stride> stride(const Mover& mover, Int3 from, Int3 heading);
  // The open, grounded voxel that something put in this one would rise or fall to.
  std::optional<Int3> ground_near(Int3 at);
  // Whether a straight line joins the two voxels, or the two above them.
  bool in_view(Int3 from, Int3 to);

 private:
  bool is_ramp(Int3 from, Int3 heading);
  bool clear_between(Int3 from, Int3 to);

  const Terrain* terrain_;
  GridCursor matter_;
  WaterCursor water_;
  bool simultaneous_;
  bool plain_;  // no voxel has flags of its own
  bool whole_;  // no column is outside or absent
};

}  // namespace corrie
