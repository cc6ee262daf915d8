// All the entities of a realm at once. Each costs what that realm holds.
#pragma once

#include <vector>

#include "corrie/entities.hpp"

namespace corrie {

// In the order of a walk.
std::vector<Entity> entities_in(const Entities& entities, RealmIndex realm);

void destroy_all(Entities& entities, RealmIndex realm);

// Fills an empty realm with copies, and returns them. They are walked in the order of their
// originals, refer to each other where those do, and have no names.
std::vector<Entity> copy_all(Entities& entities, RealmIndex from, RealmIndex to);

}  // namespace corrie
