// How a piece at rest becomes terrain again.
#pragma once

#include <optional>

#include "fracture/piece_grid.hpp"
#include "physics/linear.hpp"

namespace corrie {

class Terrain;

inline constexpr std::int64_t max_settling_voxels = 1 << 23;

// What to write to the terrain. Every voxel of the piece gets a cell of its own, and nothing that
// was there is lost. The cells whose centres lie in the piece are filled first, so that a wall
// stays tight at any angle. There is nothing if the piece does not lie wholly within the terrain.
std::optional<VoxelRuns> settled(const PieceGrid& piece, const PieceFrame& frame,
                                 const Terrain& terrain);

// Finds the cell, of a realm or of a piece in it, that holds the centre of a cell of the other.
class CellMap {
 public:
  CellMap(const PieceFrame& frame, double voxel_size);

  [[nodiscard]] Int3 in_realm(Int3 of_piece) const;
  [[nodiscard]] Int3 in_piece(Int3 of_realm) const;
  // Holds every cell of the piece that may lie in a box of the realm's.
  [[nodiscard]] Box in_piece(const Box& of_realm) const;

 private:
  Matrix3<double> turn_;
  Double3 origin_;
};

}  // namespace corrie
