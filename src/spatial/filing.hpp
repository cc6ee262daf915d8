// Keeps the GridCell of each entity in a realm whose grid has hysteresis or tiers.
#pragma once

#include <cstdint>
#include <span>

#include "core/hash.hpp"
#include "corrie/entities.hpp"
#include "spatial/lattice.hpp"

namespace corrie {

inline bool needs_filing(const SpatialGrid& grid) {
  return grid.hysteresis > 0 || !grid.tiers.empty();
}

// It looks only at the rows that changed after the world's clock showed `since`, unless a viewpoint
// has changed its cell. `outlook` is a cache by which it tells; zero is always safe.
void file_entities(Entities& entities, RealmIndex realm, const Lattice& lattice,
                   std::span<const double> tiers, std::uint64_t since, Hash& outlook);

}  // namespace corrie
