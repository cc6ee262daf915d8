// The pieces of one realm, as entities: how they are made, split and put back. After each call the
// bodies agree with the entities.
#pragma once

#include <vector>

#include "world/bodies.hpp"
#include "world/breakage.hpp"
#include "world/state.hpp"

namespace corrie {

class PieceYard {
 public:
  PieceYard(WorldState& state, RealmIndex index);

  void add(const std::vector<Fragment>& fragments, Deferred& later);
  void dig(const Region& region);
  void shatter(const Blow& blow);
  // Returns whether it could.
  bool settle(Entity entity);
  // Throws every body that is near away from it.
  void blast(const Explode& explosion);

 private:
  [[nodiscard]] PieceFrame frame_of(Entity entity) const;
  [[nodiscard]] PieceGrid grid_of(Entity entity) const;
  [[nodiscard]] std::vector<BodyId> bodies_in(const Extent& region) const;
  void spawn(PieceVoxels voxels, const Piece& piece, const Placement& placement);
  void replace(Entity entity, const std::vector<PieceGrid>& parts);
  void uproot(const std::vector<Fragment>& fragments, Deferred& later);

  WorldState& state_;
  RealmIndex index_;
  Entities& entities_;
  Realm& realm_;
  double side_;  // of a voxel
};

}  // namespace corrie
