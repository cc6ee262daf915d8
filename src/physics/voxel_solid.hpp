// What the simulation needs to know of a body that is made of voxels. Places are in metres, in the
// collider's frame.
#pragma once

#include <vector>

#include "core/hash.hpp"
#include "physics/linear.hpp"

namespace corrie {

class Reader;
class Value;

struct VoxelSolid {
  // A share of its volume, on which water acts as it would on a box of that size.
  struct Buoy {
    Float3 centre, size;
    float volume = 0;
  };

  Hash source = 0;            // of all that it was made from
  std::vector<Extent> boxes;  // together they are the solid, and they may overlap
  std::vector<Buoy> buoys;
  float side = 1;  // of a voxel
  float mass = 1;
  Float3 centre;
  Mat3 inertia;              // of a unit mass, about that
  float breaking_speed = 0;  // a blow that changes its speed by more shatters it

  [[nodiscard]] Value save() const;
  static VoxelSolid load(const Reader& keys);
};

}  // namespace corrie
