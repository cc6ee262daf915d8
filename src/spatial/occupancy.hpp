// Counts a realm's entities by the cells that they belong to. It costs a sort of them.
#pragma once

#include <optional>
#include <vector>

#include "corrie/entities.hpp"
#include "corrie/space.hpp"

namespace corrie {

Occupancy occupancy_of(const Entities& entities, RealmIndex realm,
                       const std::optional<Bounds>& bounds, const SpatialGrid& grid);

// In order of their components' names.
std::vector<ArchetypeOccupancy> occupancy_of_archetypes(const Entities& entities, RealmIndex realm,
                                                        const std::optional<Bounds>& bounds,
                                                        const SpatialGrid& grid);

}  // namespace corrie
