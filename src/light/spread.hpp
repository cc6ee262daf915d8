// Spreads one kind of light, and takes it back, at the cost of the voxels that change.
#pragma once

#include <vector>

#include "light/levels.hpp"
#include "voxel/cursor.hpp"
#include "voxel/matter.hpp"
#include "voxel/terrain.hpp"

namespace corrie {

inline bool is_opaque(const Materials& materials, Word matter) {
  return mostly_solid(matter) && !materials[material_in(matter)].clear;
}

class LightSpread {
 public:
  LightSpread(LightLevels& levels, const Terrain& terrain, LightKind kind)
      : levels_(levels),
        materials_(terrain.materials()),
        matter_(terrain.matter()),
        residency_(terrain.residency()),
        kind_(kind) {}

  // The light that this voxel has is to spread from it.
  void offer(Int3 at) { bright_.push_back(at); }
  // The voxel may have begun to glow.
  void kindle(Int3 at);
  // The voxel has changed, so its light and all that came through it are in doubt.
  void doubt(Int3 at, int level_before);

  void run();

 private:
  struct Dimmed {
    Int3 at;
    int level;
  };

  void darken();
  void brighten();

  LightLevels& levels_;
  const Materials& materials_;
  GridCursor matter_;
  Page<Residency> residency_;
  LightKind kind_;
  std::vector<Dimmed> dimmed_;
  std::vector<Int3> bright_;
};

}  // namespace corrie
