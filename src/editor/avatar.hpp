// Walking as a character and driving a vehicle, by the same commands as any other edit.
#pragma once

#include "corrie/window.hpp"
#include "corrie/world.hpp"
#include "editor/change.hpp"

namespace corrie::editor {

// The one that is chosen if it will do, or else the realm's first. Null if there is none.
Entity find_avatar(const World& world, RealmId realm, Entity chosen, bool vehicle);
// Spawns one over that ground, of a size that suits the realm's voxels.
Change make_avatar(const RealmView& realm, Vec3 ground, const OrbitCamera& camera, bool vehicle);

struct Controls {
  double forward = 0, right = 0;  // from -1 to 1
  bool jump = false;              // or the brake
  bool hurry = false;
};

// What to set on it. A character goes by the camera's bearing.
Value steering_for(const World& world, Entity avatar, const Controls& controls,
                   const OrbitCamera& camera);

}  // namespace corrie::editor
