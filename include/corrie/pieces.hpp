// Pieces: voxels that broke off the terrain, and move as rigid bodies. A piece is an entity with
// the components here and those of any body, so it is queried, pushed, teleported and destroyed
// like any other. Its voxels have the size and the materials of its realm's.
//
//   realm.query().each([&](const Piece& piece, const PieceVoxels& voxels, const Position& at,
//                          const Rotation& rotation) {
//     if (!meshes.contains(piece.shape)) meshes[piece.shape] = mesh_of(voxels.boxes);
//     draw(meshes[piece.shape], voxels.frame(at, rotation, realm.voxel_size()));
//   });
//
// A piece takes memory by the box, and not by the voxel. Whatever is made from its voxels, such as
// a mesh, is good for as long as its `shape` stays the same.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "corrie/describe.hpp"
#include "corrie/materials.hpp"
#include "corrie/movement.hpp"
#include "corrie/schema.hpp"

namespace corrie {

// Voxels that are all alike, from `low` up to, but not including, `high`.
struct VoxelBox {
  Spot low, high;
  MaterialId material = material::rock;
  Units solid = full_voxel;  // in each
  std::uint32_t own = 0;     // which of the piece's own values they have, from 1; 0 for none

  static auto describe() {
    return Record<VoxelBox>("voxel_box")
        .field("low", &VoxelBox::low)
        .field("high", &VoxelBox::high)
        .field("material", &VoxelBox::material, {1, Materials::capacity - 1})
        .field("solid", &VoxelBox::solid, {1, full_voxel})
        .field("own", &VoxelBox::own);
  }
};

// What `set_voxels` gave a voxel, as the layers of these names. A negative one is its material's.
struct VoxelValues {
  Units biomass = -1;
  std::int32_t flags = -1;
  float mass = -1, min_speed = -1, max_speed = -1, load_capacity = -1;

  static auto describe() {
    return Record<VoxelValues>("own_values")
        .field("biomass", &VoxelValues::biomass, {-1, full_voxel})
        .field("flags", &VoxelValues::flags, {-1, 511})
        .field("mass", &VoxelValues::mass, {.min = -1})
        .field("min_speed", &VoxelValues::min_speed, {.min = -1})
        .field("max_speed", &VoxelValues::max_speed, {.min = -1})
        .field("load_capacity", &VoxelValues::load_capacity, {.min = -1});
  }
};

// Takes a point of a piece's grid, in voxels, to the world, in metres.
struct PieceFrame {
  Vec3 origin;
  std::array<Vec3, 3> axes;  // each is one voxel long

  [[nodiscard]] Vec3 operator()(Vec3 point) const {
    return origin + axes[0] * point.x + axes[1] * point.y + axes[2] * point.z;
  }
};

// The grid of a piece. The entity's position is the centre of its bounds.
struct PieceVoxels {
  std::vector<VoxelBox> boxes;  // no two overlap
  std::vector<VoxelValues> own;
  bool rubble = false;  // it was crushed, and holds up no piece but other rubble

  [[nodiscard]] Box bounds() const;
  [[nodiscard]] PieceFrame frame(Vec3 position, Rotation rotation, double voxel_size) const;

  static auto describe() {
    return Record<PieceVoxels>("voxels")
        .field("boxes", &PieceVoxels::boxes)
        .field("own", &PieceVoxels::own)
        .field("rubble", &PieceVoxels::rubble);
  }
};

enum class Repose : std::uint8_t {
  moving,
  resting,
  stranded,  // resting, where it cannot settle
};
constexpr auto choices(Repose /*tag*/) {
  return std::array{"moving", "resting", "stranded"};
}

// The engine keeps this up to date, and sets the mass of the entity's RigidBody.
struct Piece {
  std::int64_t voxels = 0;
  std::int64_t shape = 0;    // a hash of its PieceVoxels
  std::int64_t biomass = 0;  // units
  double heat = initial_temperature;
  std::int64_t soaked = 0;  // units of water in its ground
  Repose repose = Repose::moving;
  double rested = 0;  // seconds, counted while it waits to settle
  Vec3 lift;          // the water's force on it when it came to rest, as a share of its weight

  static auto describe() {
    return Record<Piece>("piece")
        .field("voxels", &Piece::voxels)
        .field("shape", &Piece::shape)
        .field("biomass", &Piece::biomass)
        .field("heat", &Piece::heat, {0, 1000})
        .field("soaked", &Piece::soaked, {0, 1e15})
        .field("repose", &Piece::repose)
        .field("rested", &Piece::rested, {.min = 0})
        .field("lift", &Piece::lift);
  }
};

}  // namespace corrie
