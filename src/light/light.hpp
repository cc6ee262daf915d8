// The light of the sky and of lamps in part of a realm. The sky's falls straight down undimmed, and
// from there, as from a lamp, light loses a level for each voxel that it spreads through faces.
//
// It is a function of the terrain alone, and so a cache. Day and night scale the sky's light as it
// is read, and cost nothing. Any number of threads may read at once.
#pragma once

#include "corrie/constants.hpp"
#include "light/levels.hpp"
#include "voxel/terrain.hpp"

namespace corrie {

// How high the sun stands, from 0 to 1. Tick 0 is at sunrise, and a climate with no sun is dark.
double daylight(const Climate& climate, std::uint64_t tick, double tick_rate);

class Light {
 public:
  // Lights the columns under a box, which is not empty and lies within the terrain's bounds.
  Light(const Terrain& terrain, const Box& box);

  // To be called after the solid in a box has changed. It costs the voxels whose light may change.
  void update(const Terrain& terrain, const Box& edited);

  // The voxels that can be read: those that were asked for, at least.
  [[nodiscard]] const Box& known() const { return known_; }
  [[nodiscard]] int level(LightKind kind, Int3 at) const { return levels_.get(kind, at); }
  // From 0 to 1.
  [[nodiscard]] double brightness(Int3 at, double day) const {
    return std::max<double>(level(LightKind::sky, at) * day, level(LightKind::lamp, at)) /
           full_light;
  }
  [[nodiscard]] std::size_t memory() const { return levels_.memory(); }

 private:
  Box known_;
  LightLevels levels_;  // of those, and of all whose light could reach them
};

}  // namespace corrie
