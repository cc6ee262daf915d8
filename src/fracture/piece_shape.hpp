// From the voxels of a piece to what the simulation needs of them.
#pragma once

#include "fracture/piece_grid.hpp"
#include "physics/shape.hpp"

namespace corrie {

inline constexpr double least_breaking_speed = 3;  // m/s, however weak its material

struct PieceMass {
  std::int64_t voxels = 0, biomass = 0;
  double mass = 0;          // kg
  double volume = 0;        // m^3
  Double3 centre;           // in the grid, in voxels
  Matrix3<double> inertia;  // of a unit mass, about that, in m^2
  double strength = 0;      // Pa: the mean by volume
};

// A partial voxel counts as the slab that it is. The boxes have been checked.
PieceMass weigh(const PieceVoxels& voxels, const Materials& materials, double voxel_size);

Hash hash_of(const PieceVoxels& voxels, double voxel_size);

// Throws Error for boxes that make no sense.
ShapePtr shape_of(const PieceVoxels& voxels, const Materials& materials, double voxel_size);

}  // namespace corrie
