// A piece's body follows its voxels, and its mass and its counts follow its body.
#include "fracture/piece_shape.hpp"
#include "voxel/terrain.hpp"
#include "world/bodies.hpp"

namespace corrie {

void Follower::follow_piece(Entity entity, bool reshaped) {
  const PieceVoxels& voxels = *entities_.get<PieceVoxels>(entity);
  const double side = terrain_.voxel_size();
  const BodyId id = bodies().find(entity);
  ShapePtr shape = id != nowhere ? bodies().physics.shapes[id] : nullptr;
  if (!shape || !shape->voxels || (reshaped && shape->voxels->source != hash_of(voxels, side))) {
    shape = shape_of(voxels, terrain_.materials(), side);
    reshaped = true;
  }
  const auto* const own = entities_.get<RigidBody>(entity);
  RigidBody rigid = own != nullptr ? *own : RigidBody();
  const bool weighs_otherwise = rigid.mass != shape->voxels->mass;
  rigid.mass = shape->voxels->mass;
  follow_body(entity, shape, &rigid);

  if (weighs_otherwise && own != nullptr) *entities_.write<RigidBody>(entity) = rigid;
  const auto* const piece = entities_.get<Piece>(entity);
  if (!reshaped || piece == nullptr) return;
  const PieceMass mass = weigh(voxels, terrain_.materials(), side);
  const auto name = static_cast<std::int64_t>(shape->voxels->source >> 11);  // it fits a double
  if (piece->voxels == mass.voxels && piece->biomass == mass.biomass && piece->shape == name)
    return;
  Piece& counted = *entities_.write<Piece>(entity);
  counted.voxels = mass.voxels;
  counted.biomass = mass.biomass;
  counted.shape = name;
}

}  // namespace corrie
