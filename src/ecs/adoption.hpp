// For a mirror, whose entities were given their ids elsewhere.
#pragma once

#include <span>

#include "corrie/entities.hpp"

namespace corrie {

// Spawns it in realm 0, under that very id. Throws Error if a living entity has the same index.
void adopt(Entities& entities, Entity entity, std::span<const Entities::Part> parts = {});

}  // namespace corrie
