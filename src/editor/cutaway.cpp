#include "editor/cutaway.hpp"

#include "editor/vectors.hpp"
#include "world/state.hpp"

namespace corrie::editor {

Box CutPlane::removed(const Box& realm) const {
  Box box = realm;
  Int3& side = flipped ? box.high : box.low;
  (axis == 0 ? side.x : axis == 1 ? side.y : side.z) = at;
  return box.clipped(realm);
}

World cut_away(World world, RealmId realm, const CutPlane& plane) {
  WorldState& state = state_of(world);
  Realm& land = state.realms.write(realm.index).realm.write();
  const Box removed = plane.removed(land.terrain().bounds());
  const auto remove = [&](const Box& box) {
    if (box.empty()) return;
    land.perform(Drain{box}, state.jobs, true);
    land.perform(Fill{box, "air"}, state.jobs, true);
  };
  if (land.streaming() == nullptr) {
    remove(removed);
  } else {
    for (const StackKey key : land.terrain().occupied()) remove(key.clip(removed));
  }

  const double level = plane.at * land.terrain().voxel_size();
  std::vector<Entity> gone;
  world.realm(realm).query().each([&](Entity entity, const Position& position) {
    if ((dot(position, axis_of(plane.axis)) < level) == plane.flipped) gone.push_back(entity);
  });
  for (const Entity entity : gone) world.entities().destroy(entity);
  return world;
}

}  // namespace corrie::editor
